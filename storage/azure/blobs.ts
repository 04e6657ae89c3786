/** Requests about whole blobs. As in Azure's own tools, a folder's mark is a blob of its name, without the slash. */
import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { BlobGetPropertiesResponse, BlobItem } from "@azure/storage-blob";
import { sleep, systemClock } from "../../platform/clock.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { inputChanged } from "../errors.ts";
import { CHUNKS_AT_ONCE, chunkSlots, MIN_CHUNK_BYTES, SMALL_PART_BYTES } from "../objects/chunks.ts";
import { type CopyingObjects, PART_ID } from "../objects/copied-parts.ts";
import { asFolder, entryAt, type Listing } from "../objects/objects.ts";
import { startOfRange } from "../objects/range.ts";
import { Outage } from "../outage/outage.ts";
import type { BufferedPart } from "../remote/buffered-part.ts";
import { Download, NOTHING_LEFT } from "../remote/download.ts";
import { type Entry, joinPath, type PlannedFile, rootOf, type Source } from "../storage.ts";
import { type Account, addressOf, except } from "./account.ts";

const MISSING = "BlobNotFound";
const TAKEN = ["BlobAlreadyExists", "ConditionNotMet"];
const IF_ABSENT = { ifNoneMatch: "*" };
const MAX_BLOCKS = 50_000;
const COPY_POLL_MS = 200;

export class Blobs implements CopyingObjects {
  readonly #account: Account;

  constructor(account: Account) {
    this.#account = account;
  }

  canonical(path: string): string {
    const { container, name } = addressOf(path);
    return `az://${container}/${name}`;
  }

  async fileAt(path: string): Promise<Entry | undefined> {
    const properties = await this.#propertiesOf(path);
    return properties && !isMark(properties) ? entryOf(path, properties) : undefined;
  }

  async versionOf(path: string): Promise<string | undefined> {
    return (await this.fileAt(path))?.version;
  }

  async mark(folder: string): Promise<void> {
    // The condition spares a file that has the folder's name.
    const settings = { metadata: { hdi_isfolder: "true" }, conditions: IF_ABSENT };
    await this.#account.ask({ intent: "write", path: joinPath(folder) }, (container, name, options) =>
      container
        .getBlockBlobClient(name)
        .upload("", 0, { ...options, ...settings })
        .catch(except(...TAKEN)),
    );
  }

  async isMarked(folder: string): Promise<boolean> {
    return addressOf(folder).name !== "" && isMark((await this.#propertiesOf(joinPath(folder))) ?? {});
  }

  get(path: string): Promise<Buffer | undefined> {
    return this.#account.ask({ intent: "read", path }, async (container, name, options) => {
      const answer = await container
        .getBlobClient(name)
        .download(0, undefined, options)
        .catch(except(MISSING));
      return (
        answer &&
        buffer(answer.readableStreamBody as Readable).catch(() => {
          throw new Outage(`Cannot read ${path}: the connection broke. Check the network.`);
        })
      );
    });
  }

  async download(file: PlannedFile, position: number): Promise<Source> {
    const { path, version, sizeBytes } = file;
    if (position >= sizeBytes) {
      if ((await this.versionOf(path)) !== version) throw inputChanged(path);
      return NOTHING_LEFT;
    }
    const conditions = { ifMatch: `"${version}"` };
    const answer = await this.#account.ask({ intent: "read", path }, (container, name, options) =>
      container
        .getBlobClient(name)
        .download(position, undefined, { ...options, conditions })
        .catch(except(MISSING, "ConditionNotMet", "InvalidRange")),
    );
    if (!answer) throw inputChanged(path);
    // The library wraps the response, and closing the download waits for the response's socket.
    const { readableStreamBody: response } = answer._response as { readableStreamBody?: IncomingMessage };
    const body = Object.defineProperty(answer.readableStreamBody as Readable, "socket", {
      get: () => response?.socket,
    });
    return Download.checked(file, position, body, () => startOfRange(file, position, answer));
  }

  put(path: string, content: string | Uint8Array, { ifAbsent } = { ifAbsent: false }): Promise<boolean> {
    const conditions = ifAbsent ? IF_ABSENT : {};
    return this.#account.ask({ intent: "write", path }, async (container, name, options) => {
      const blob = container.getBlockBlobClient(name);
      const written = blob.upload(content, Buffer.byteLength(content), { ...options, conditions });
      return Boolean(await written.catch(except(...TAKEN)));
    });
  }

  async delete(path: string, version?: string): Promise<void> {
    const isOfMark = path.endsWith("/") && (await this.isMarked(path));
    const conditions = version === undefined ? {} : { ifMatch: `"${version}"` };
    // With a hierarchical namespace, a mark goes only after all below it. The caller then comes again.
    const harmless = except(MISSING, "ConditionNotMet", "DirectoryIsNotEmpty");
    await this.#account.ask(
      { intent: "remove", path: isOfMark ? joinPath(path) : path },
      (container, name, options) => container.deleteBlob(name, { ...options, conditions }).catch(harmless),
    );
  }

  async *pages(prefix: string, { isShallow, maxKeys }: Listing = {}): AsyncGenerator<Entry[]> {
    const pathOf = (name: string): string => `${rootOf(prefix)}/${name}`;
    let continuationToken: string | undefined;
    do {
      const page = await this.#account.ask(
        { intent: "list", path: prefix },
        async (container, name, options) => {
          const request = { ...options, prefix: name, includeMetadata: true };
          const blobs = isShallow
            ? container.listBlobsByHierarchy("/", request)
            : container.listBlobsFlat(request);
          return (await blobs.byPage({ continuationToken, maxPageSize: maxKeys }).next()).value as Page;
        },
      );
      const { blobItems, blobPrefixes = [] } = page.segment;
      yield [
        ...blobItems.map((blob) =>
          entryOf(pathOf(isMark(blob) ? asFolder(blob.name) : blob.name), blob.properties),
        ),
        ...blobPrefixes.map(({ name }) => entryAt(pathOf(name))),
      ];
      continuationToken = page.continuationToken;
    } while (continuationToken);
    if (!isShallow && (await this.isMarked(prefix))) yield [entryAt(prefix)];
  }

  async upload(
    path: string,
    partId: string,
    part: BufferedPart,
    onProgress: (sentBytes: number) => void,
  ): Promise<void> {
    const purpose = { intent: "write", path } as const;
    const metadata = { [PART_ID]: partId };
    const { sizeBytes } = part;
    if (sizeBytes <= SMALL_PART_BYTES) {
      await this.#account.ask(purpose, (container, name, options) =>
        container
          .getBlockBlobClient(name)
          .upload(part.read(0, sizeBytes), sizeBytes, { ...options, metadata }),
      );
      return;
    }
    const blockBytes = Math.max(MIN_CHUNK_BYTES, Math.ceil(sizeBytes / MAX_BLOCKS));
    let sentBytes = 0;
    const send = async (index: number): Promise<string> => {
      // All of a blob's ids must have one length.
      const id = btoa(String(index).padStart(6, "0"));
      const block = part.read(index * blockBytes, blockBytes);
      await this.#account.ask(purpose, (container, name, options) =>
        container.getBlockBlobClient(name).stageBlock(id, block, block.length, options),
      );
      sentBytes += block.length;
      onProgress(sentBytes);
      return id;
    };
    const indexes = [...Array(Math.ceil(sizeBytes / blockBytes)).keys()];
    const ids = await mapAtOnce(indexes, (index) => chunkSlots(send, index), CHUNKS_AT_ONCE);
    await this.#account.ask(purpose, (container, name, options) =>
      container.getBlockBlobClient(name).commitBlockList(ids, { ...options, metadata }),
    );
  }

  async partIdOf(path: string): Promise<string | undefined> {
    const { metadata, copyStatus = "success" } = (await this.#propertiesOf(path)) ?? {};
    return copyStatus === "success" ? metadata?.[PART_ID] : undefined;
  }

  /** Within one account a copy is mostly done when the answer comes, but Azure does not promise that. */
  async copy(from: string, to: string): Promise<boolean> {
    const begun = await this.#account.ask({ intent: "write", path: to }, (container, name, options) =>
      container
        .getBlobClient(name)
        .beginCopyFromURL(container.getBlobClient(addressOf(from).name).url, options)
        .catch(except(MISSING, "CannotVerifyCopySource")),
    );
    let status = begun?.isDone() ? "success" : begun && "pending";
    while (status === "pending") {
      await sleep(systemClock, COPY_POLL_MS);
      status = (await this.#propertiesOf(to))?.copyStatus;
    }
    if (status === "success") return true;
    if (await this.fileAt(from))
      throw new Outage(`Cannot write ${to}: Azure did not finish its copy of the staged part.`);
    return false;
  }

  #propertiesOf(path: string): Promise<BlobGetPropertiesResponse | undefined> {
    return this.#account.ask({ intent: "read", path }, (container, name, options) =>
      container.getBlobClient(name).getProperties(options).catch(except(MISSING)),
    );
  }
}

interface Page {
  segment: { blobItems: BlobItem[]; blobPrefixes?: { name: string }[] };
  continuationToken?: string;
}

function isMark({ metadata }: Pick<BlobItem, "metadata">): boolean {
  return metadata?.hdi_isfolder === "true";
}

/** Only a listing gives an ETag without its quotes. */
function entryOf(
  path: string,
  { contentLength, etag, lastModified }: { contentLength?: number; etag?: string; lastModified?: Date },
): Entry {
  return entryAt(path, {
    sizeBytes: contentLength,
    version: etag?.replaceAll('"', ""),
    modifiedAtMs: lastModified?.getTime(),
  });
}
