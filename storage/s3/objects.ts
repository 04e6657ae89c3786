/** Requests about whole objects, in terms of paths. */
import { posix } from "node:path";
import type { Readable } from "node:stream";
import type { HeadObjectOutput, ListObjectsV2Output } from "@aws-sdk/client-s3";
import { inputChanged } from "../errors.ts";
import { Download, NOTHING_LEFT } from "../remote/download.ts";
import type { Entry, PlannedFile, Source } from "../storage.ts";
import { addressOf, asFolder } from "./address.ts";
import type { Connection } from "./connection.ts";
import { except, statusOf } from "./failures.ts";
import { checkListing, startOfBody } from "./replies.ts";

/** The version is another, or the file has become too short for the range. */
const CHANGED_STATUSES: (number | undefined)[] = [412, 416];

interface Listing {
  /** Only what lies right in the folder, with its subfolders in place of their keys. */
  isShallow?: boolean;
  maxKeys?: number;
}

export class Objects {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  head(path: string): Promise<HeadObjectOutput | undefined> {
    const address = addressOf(path);
    return this.#connection.ask("read", path, (client, sdk) =>
      client.send(new sdk.HeadObjectCommand(address)).catch(async (error: unknown) => {
        if (statusOf(error) === 404) return undefined;
        // The answer to a HEAD has no body, so only another request can learn the cause.
        if (statusOf(error) !== undefined) {
          const { Body } = await client.send(new sdk.GetObjectCommand(address));
          (Body as Readable).destroy();
        }
        throw error;
      }),
    );
  }

  /** Whether a folder has an object of its own. That is quicker to learn than whether it has any below it. */
  async isMarked(folder: string): Promise<boolean> {
    return addressOf(folder).Key !== "" && (await this.head(asFolder(folder))) !== undefined;
  }

  get(path: string): Promise<Buffer | undefined> {
    return this.#connection.ask("read", path, async (client, sdk) => {
      const answer = await client.send(new sdk.GetObjectCommand(addressOf(path))).catch(except("NoSuchKey"));
      return answer?.Body && Buffer.from(await answer.Body.transformToByteArray());
    });
  }

  async download(file: PlannedFile, position: number): Promise<Source> {
    const { path, version, sizeBytes } = file;
    if (position >= sizeBytes) {
      if ((await this.head(path))?.ETag !== version) throw inputChanged(path);
      return NOTHING_LEFT;
    }
    const request = { ...addressOf(path), IfMatch: version, Range: `bytes=${position}-` };
    const answer = await this.#connection.ask("read", path, (client, sdk) =>
      client.send(new sdk.GetObjectCommand(request)).catch((error: Error) => {
        throw CHANGED_STATUSES.includes(statusOf(error)) || error.name === "NoSuchKey"
          ? inputChanged(path)
          : error;
      }),
    );
    const body = answer.Body as Readable;
    try {
      return new Download(file, position, {
        body,
        start: startOfBody(file, position, statusOf(answer), answer),
      });
    } catch (error) {
      body.destroy();
      throw error;
    }
  }

  /** Returns false if `IfNoneMatch` kept it from writing. */
  put(path: string, content: string | Uint8Array, condition: { IfNoneMatch?: "*" } = {}): Promise<boolean> {
    const request = {
      ...addressOf(path),
      Body: content,
      ContentLength: Buffer.byteLength(content),
      ...condition,
    };
    return this.#connection.ask("write", path, async (client, sdk) =>
      Boolean(await client.send(new sdk.PutObjectCommand(request)).catch(except("PreconditionFailed"))),
    );
  }

  async delete(path: string, version?: string): Promise<void> {
    await this.#connection.ask("remove", path, (client, sdk) => {
      const send = (IfMatch?: string): Promise<unknown> =>
        client.send(new sdk.DeleteObjectCommand({ ...addressOf(path), IfMatch }));
      // Some servers refuse the condition, and the caller has just seen the version.
      return send(version)
        .catch((error: unknown) => (statusOf(error) === 501 ? send() : Promise.reject(error)))
        .catch(except("PreconditionFailed", "NoSuchKey"));
    });
  }

  /** The keys that start with a prefix. A server may send an empty page before others, so those are left out. */
  async *pages(prefix: string, { isShallow, maxKeys }: Listing = {}): AsyncGenerator<Entry[]> {
    const { Bucket, Key } = addressOf(prefix);
    const request = {
      Bucket,
      Prefix: Key,
      Delimiter: isShallow ? "/" : undefined,
      MaxKeys: maxKeys,
      // XML cannot carry every character that a key can.
      EncodingType: "url",
    } as const;
    let ContinuationToken: string | undefined;
    do {
      const answer = await this.#connection.ask("list", prefix, (client, sdk) =>
        client.send(new sdk.ListObjectsV2Command({ ...request, ContinuationToken })),
      );
      checkListing(prefix, answer);
      ContinuationToken = answer.IsTruncated ? answer.NextContinuationToken : undefined;
      const entries = entriesOf(answer, prefix.slice(0, prefix.length - Key.length));
      if (entries.length > 0) yield entries;
    } while (ContinuationToken);
  }

  async firstPage(prefix: string, listing?: Listing): Promise<Entry[]> {
    for await (const page of this.pages(prefix, listing)) return page;
    return [];
  }
}

function entriesOf(
  { Contents = [], CommonPrefixes = [], EncodingType }: ListObjectsV2Output,
  root: string,
): Entry[] {
  const pathOf = (key = ""): string =>
    root + (EncodingType ? decodeURIComponent(key.replaceAll("+", " ")) : key);
  return [
    ...Contents.map(({ Key, Size, ...rest }) => entryOf(pathOf(Key), { ContentLength: Size, ...rest })),
    ...CommonPrefixes.map(({ Prefix }) => entryOf(pathOf(Prefix))),
  ];
}

/** A path that ends in a slash is a folder's. */
export function entryOf(
  path: string,
  {
    ContentLength = 0,
    ETag = "",
    LastModified,
  }: Pick<HeadObjectOutput, "ContentLength" | "ETag" | "LastModified"> = {},
): Entry {
  const kind = path.endsWith("/") ? "folder" : "file";
  const modifiedAtMs = LastModified?.getTime();
  return { path, name: posix.basename(path), kind, sizeBytes: ContentLength, version: ETag, modifiedAtMs };
}
