/** Requests about whole objects, in terms of paths. */
import type { Readable } from "node:stream";
import type { HeadObjectOutput, ListObjectsV2Output } from "@aws-sdk/client-s3";
import { inputChanged } from "../errors.ts";
import { asFolder, entryAt, firstPage, type Listing, type Objects } from "../objects/objects.ts";
import { Download, NOTHING_LEFT } from "../remote/download.ts";
import type { Entry, PlannedFile, Source } from "../storage.ts";
import { addressOf } from "./address.ts";
import type { Connection } from "./connection.ts";
import { Denied, except, oddReply, statusOf } from "./failures.ts";
import { checkListing, startOfBody } from "./replies.ts";

/** The version is another, or the file has become too short for the range. */
const CHANGED_STATUSES: (number | undefined)[] = [412, 416];

export class S3Objects implements Objects {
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

  /** Without the server, which may have several names. */
  canonical(path: string): string {
    const { Bucket, Key } = addressOf(path);
    return `s3://${Bucket}/${Key}`;
  }

  /** A policy for `folder/*` forbids even asking whether `folder` is a file. That alone must not stop a job. */
  async fileAt(path: string): Promise<Entry | undefined> {
    try {
      const head = await this.head(path);
      if (!head || head.ContentLength !== undefined) return head && entryOf(path, head);
      // Some servers leave the length out, and the file must not pass for an empty one.
      const listed = await this.#listed(path);
      if (!listed) throw oddReply("read", path, "has no size for it");
      return listed;
    } catch (error) {
      if (!(error instanceof Denied)) throw error;
      return this.#listed(path).catch((again: unknown) =>
        again instanceof Denied ? undefined : Promise.reject(again),
      );
    }
  }

  async versionOf(path: string): Promise<string | undefined> {
    return (await this.head(path))?.ETag;
  }

  async mark(folder: string): Promise<void> {
    await this.put(asFolder(folder), "");
  }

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
    return Download.checked(file, position, body, () =>
      startOfBody(file, position, statusOf(answer), answer),
    );
  }

  put(path: string, content: string | Uint8Array, { ifAbsent } = { ifAbsent: false }): Promise<boolean> {
    const request = {
      ...addressOf(path),
      Body: content,
      ContentLength: Buffer.byteLength(content),
      IfNoneMatch: ifAbsent ? "*" : undefined,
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
      yield entriesOf(answer, prefix.slice(0, prefix.length - Key.length));
    } while (ContinuationToken);
  }

  async #listed(path: string): Promise<Entry | undefined> {
    return (await firstPage(this, path, { maxKeys: 1 })).find((entry) => entry.path === path);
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
    ...CommonPrefixes.map(({ Prefix }) => entryAt(pathOf(Prefix))),
  ];
}

function entryOf(
  path: string,
  { ContentLength, ETag, LastModified }: Pick<HeadObjectOutput, "ContentLength" | "ETag" | "LastModified">,
): Entry {
  return entryAt(path, { sizeBytes: ContentLength, version: ETag, modifiedAtMs: LastModified?.getTime() });
}
