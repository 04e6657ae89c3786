/** Requests about whole objects. An object's version is its generation. */
import { randomUUID } from "node:crypto";
import * as z from "zod";
import { present } from "../../platform/assert.ts";
import { inputChanged } from "../errors.ts";
import { type CopyingObjects, PART_ID } from "../objects/copied-parts.ts";
import { asFolder, entryAt, type Listing } from "../objects/objects.ts";
import { startOfRange } from "../objects/range.ts";
import { type BufferedPart, chunksOf } from "../remote/buffered-part.ts";
import { Download, NOTHING_LEFT } from "../remote/download.ts";
import type { Content } from "../remote/http.ts";
import { type Entry, type PlannedFile, rootOf, type Source } from "../storage.ts";
import { addressOf, type Call, type JsonApi } from "./api.ts";

const MISSING = 404;
const CONDITION_FAILED = 412;
const RANGE_PAST_END = 416;
/** The generation of an object that does not exist. */
const ABSENT = 0;

const objectSchema = z.object({
  name: z.string(),
  size: z.coerce.number().default(0),
  generation: z.string(),
  updated: z.string(),
  metadata: z.record(z.string(), z.string()).optional(),
});
type StoredObject = z.infer<typeof objectSchema>;

const listingSchema = z.object({
  kind: z.literal("storage#objects"),
  items: z.array(objectSchema).default([]),
  prefixes: z.array(z.string()).default([]),
  nextPageToken: z.string().optional(),
});
const rewriteSchema = z.object({ done: z.boolean().default(false), rewriteToken: z.string().optional() });

interface NewObject {
  content: Content;
  sizeBytes: number;
  metadata?: Record<string, string>;
  ifAbsent?: boolean;
}

export class GcsObjects implements CopyingObjects {
  readonly #api: JsonApi;

  constructor(api: JsonApi) {
    this.#api = api;
  }

  canonical(path: string): string {
    const { bucket, name } = addressOf(path);
    return `gs://${bucket}/${name}`;
  }

  async fileAt(path: string): Promise<Entry | undefined> {
    const object = await this.#objectAt(path);
    return object && entryOf(path, object);
  }

  async versionOf(path: string): Promise<string | undefined> {
    return (await this.#objectAt(path))?.generation;
  }

  /** Only if it is absent, since one name may be written just once a second. */
  async mark(folder: string): Promise<void> {
    await this.put(asFolder(folder), "", { ifAbsent: true });
  }

  async isMarked(folder: string): Promise<boolean> {
    return addressOf(folder).name !== "" && (await this.#objectAt(asFolder(folder))) !== undefined;
  }

  get(path: string): Promise<Buffer | undefined> {
    return this.#api.read({ ...reading(path), query: { alt: "media" } });
  }

  async download(file: PlannedFile, position: number): Promise<Source> {
    const { path, version, sizeBytes } = file;
    if (position >= sizeBytes) {
      if ((await this.versionOf(path)) !== version) throw inputChanged(path);
      return NOTHING_LEFT;
    }
    const body = await this.#api.send({
      ...reading(path),
      query: { alt: "media", ifGenerationMatch: version },
      // Otherwise the server unpacks an object that was stored with a Content-Encoding, and ignores the range.
      headers: { range: `bytes=${position}-`, "accept-encoding": "gzip" },
      except: [MISSING, CONDITION_FAILED, RANGE_PAST_END],
    });
    if (!body) throw inputChanged(path);
    const {
      "content-range": contentRange,
      "content-length": length,
      "x-goog-generation": sent,
    } = body.headers;
    const reply = { contentRange, contentLength: length === undefined ? undefined : Number(length) };
    return Download.checked(file, position, body, () => {
      if (sent !== undefined && sent !== version) throw inputChanged(path);
      return startOfRange(file, position, reply);
    });
  }

  put(path: string, content: string | Uint8Array, { ifAbsent } = { ifAbsent: false }): Promise<boolean> {
    const bytes = Buffer.from(content);
    return this.#insert(path, { content: [bytes], sizeBytes: bytes.length, ifAbsent });
  }

  async delete(path: string, ifGenerationMatch?: string): Promise<void> {
    const except = [MISSING, CONDITION_FAILED];
    await this.#api.read({
      ...reading(path),
      intent: "remove",
      method: "DELETE",
      query: { ifGenerationMatch },
      except,
    });
  }

  async *pages(path: string, { isShallow, maxKeys }: Listing = {}): AsyncGenerator<Entry[]> {
    const { bucket, name: prefix } = addressOf(path);
    const pathOf = (name: string): string => `${rootOf(path)}/${name}`;
    const call = { intent: "list", path, method: "GET", resource: `/storage/v1/b/${bucket}/o` } as const;
    let pageToken: string | undefined;
    do {
      const query = { prefix, delimiter: isShallow ? "/" : undefined, maxResults: maxKeys, pageToken };
      const page = present(await this.#api.ask({ ...call, query }, listingSchema), "a listing");
      yield [
        ...page.items.map((object) => entryOf(pathOf(object.name), object)),
        ...page.prefixes.map((name) => entryAt(pathOf(name))),
      ];
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  async upload(
    path: string,
    partId: string,
    part: BufferedPart,
    onProgress: (sentBytes: number) => void,
  ): Promise<void> {
    const content = chunksOf(part, onProgress);
    await this.#insert(path, { content, sizeBytes: part.sizeBytes, metadata: { [PART_ID]: partId } });
  }

  async partIdOf(path: string): Promise<string | undefined> {
    return (await this.#objectAt(path))?.metadata?.[PART_ID];
  }

  /** A large object may take several calls, and appears with the last. */
  async copy(from: string, to: string): Promise<boolean> {
    const resource = `/storage/v1${resourceOf(from)}/rewriteTo${resourceOf(to)}`;
    const call = {
      intent: "write",
      path: to,
      method: "POST",
      resource,
      headers: { "content-length": 0 },
      except: [MISSING],
    } as const;
    for (let rewriteToken: string | undefined; ; ) {
      const reply = await this.#api.ask({ ...call, query: { rewriteToken } }, rewriteSchema);
      if (!reply || reply.done) return reply !== undefined;
      rewriteToken = reply.rewriteToken;
    }
  }

  #objectAt(path: string): Promise<StoredObject | undefined> {
    return this.#api.ask(reading(path), objectSchema);
  }

  /** One request carries the object's description, and then its bytes. */
  async #insert(path: string, { content, sizeBytes, metadata, ifAbsent }: NewObject): Promise<boolean> {
    const { bucket, name } = addressOf(path);
    const boundary = randomUUID();
    const start = (type: string): string => `--${boundary}\r\ncontent-type: ${type}\r\n\r\n`;
    const description = JSON.stringify({ name, metadata });
    const head = Buffer.from(
      `${start("application/json; charset=UTF-8")}${description}\r\n${start("application/octet-stream")}`,
    );
    const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
    const call: Call = {
      intent: "write",
      path,
      method: "POST",
      resource: `/upload/storage/v1/b/${bucket}/o`,
      query: { uploadType: "multipart", ifGenerationMatch: ifAbsent ? ABSENT : undefined },
      headers: {
        "content-type": `multipart/related; boundary=${boundary}`,
        "content-length": head.length + sizeBytes + tail.length,
      },
      content: inTurn([head], content, [tail]),
      except: [CONDITION_FAILED],
    };
    return (await this.#api.ask(call, objectSchema)) !== undefined;
  }
}

function* inTurn(...contents: Content[]): Content {
  for (const content of contents) yield* content;
}

function reading(path: string): Call {
  return {
    intent: "read",
    path,
    method: "GET",
    resource: `/storage/v1${resourceOf(path)}`,
    except: [MISSING],
  };
}

function resourceOf(path: string): string {
  const { bucket, name } = addressOf(path);
  return `/b/${bucket}/o/${encodeURIComponent(name)}`;
}

function entryOf(path: string, { size, generation, updated }: StoredObject): Entry {
  return entryAt(path, { sizeBytes: size, version: generation, modifiedAtMs: Date.parse(updated) });
}
