import { posix } from "node:path";
import type { S3Spec } from "../../api/spec/s3.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { bufferingSink } from "../remote/buffered-part.ts";
import {
  type Entry,
  type FileVersion,
  joinPath,
  type PlannedFile,
  type Sink,
  type Source,
  type Storage,
} from "../storage.ts";
import { addressOf, asFolder } from "./address.ts";
import { Connection } from "./connection.ts";
import { Denied, oddReply } from "./failures.ts";
import { entryOf, Objects } from "./objects.ts";
import { Uploads } from "./uploads.ts";

/** A server that speaks S3. It must list what was just written, and honour `If-None-Match` on a PUT. */
export class S3Storage implements Storage {
  readonly #objects: Objects;
  readonly #uploads: Uploads;

  constructor(settings: S3Spec = {}) {
    const connection = new Connection(settings);
    this.#objects = new Objects(connection);
    this.#uploads = new Uploads(connection, this.#objects);
  }

  async stat(path: string): Promise<Entry | undefined> {
    const isBucket = addressOf(path).Key === "";
    const file = isBucket || path.endsWith("/") ? undefined : await this.#fileAt(path);
    if (file) return file;
    const below = await this.#objects.firstPage(asFolder(path), { maxKeys: 1 });
    return isBucket || below.length > 0 ? { ...entryOf(asFolder(path)), path } : undefined;
  }

  async list(folder: string): Promise<Entry[]> {
    const prefix = asFolder(folder);
    const children: Entry[] = [];
    for await (const entries of this.#objects.pages(prefix, { isShallow: true })) {
      for (const entry of entries) {
        // Between two slashes is a folder that no path can name.
        if (entry.path === `${prefix}/`) children.push({ ...entry, name: "", kind: "other" });
        else if (entry.path !== prefix) children.push({ ...entry, path: joinPath(entry.path) });
      }
    }
    return children;
  }

  /** Without the server, which may have several names. */
  async canonical(path: string): Promise<string> {
    const { Bucket, Key } = addressOf(path);
    return `s3://${Bucket}/${Key}`;
  }

  open(file: PlannedFile, position: number): Promise<Source> {
    return this.#objects.download(file, position);
  }

  read(path: string): Promise<Buffer | undefined> {
    return this.#objects.get(path);
  }

  async write(path: string, content: string | Uint8Array): Promise<void> {
    await this.#requireFolderOf(path);
    await this.#objects.put(path, content);
  }

  async create(path: string, content: string): Promise<boolean> {
    await this.#requireFolderOf(path);
    return this.#objects.put(path, content, { IfNoneMatch: "*" });
  }

  async makeFolder(path: string): Promise<void> {
    if (addressOf(path).Key !== "") await this.#objects.put(asFolder(path), "");
  }

  async remove(path: string): Promise<void> {
    // Until a listing is empty, because an attempt may still be adding to the folder.
    for (;;) {
      const entries = await this.#objects.firstPage(asFolder(path));
      if (entries.length === 0) break;
      await mapAtOnce(entries, (entry) => this.#uploads.remove(entry.path));
    }
    // In a bucket with versions, deleting what is not there leaves a trace.
    if (addressOf(path).Key !== "" && (await this.#fileAt(path))) await this.#objects.delete(path);
  }

  async removeIfEmpty(folder: string): Promise<void> {
    const entries = await this.#objects.firstPage(asFolder(folder), { maxKeys: 2 });
    if (entries.length === 1 && entries[0]?.path === asFolder(folder))
      await this.#objects.delete(asFolder(folder));
  }

  async stage(output: string, staging: string, name: string): Promise<Sink> {
    return bufferingSink(this.#uploads.uploadOf(output, staging, name));
  }

  canPublish(output: string, part: StagedPart): Promise<boolean> {
    return this.#uploads.canPublish(output, part);
  }

  async publish(output: string, parts: readonly StagedPart[]): Promise<void> {
    await mapAtOnce(parts, (part) => this.#uploads.publish(output, part));
  }

  /** S3 cannot tie a DELETE to another key. So the staging is checked just before, and the version by the server. */
  async withdraw({ path, version }: FileVersion, staging: string): Promise<void> {
    if ((await this.#objects.head(path))?.ETag !== version) return;
    if (await this.#uploads.isStanding(staging)) await this.#objects.delete(path, version);
  }

  /** A policy for `folder/*` forbids even asking whether `folder` is a file. That alone must not stop a job. */
  async #fileAt(path: string): Promise<Entry | undefined> {
    try {
      const head = await this.#objects.head(path);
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

  async #listed(path: string): Promise<Entry | undefined> {
    return (await this.#objects.firstPage(path, { maxKeys: 1 })).find((entry) => entry.path === path);
  }

  /** S3 would not mind, but a late writer must not bring back staging that was removed. */
  async #requireFolderOf(path: string): Promise<void> {
    const folder = posix.dirname(path);
    if (!(await this.#objects.isMarked(folder)) && !(await this.stat(asFolder(folder))))
      throw new Error(`Cannot write ${path}: there is no folder ${folder}.`);
  }
}
