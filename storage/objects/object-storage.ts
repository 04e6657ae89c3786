import { posix } from "node:path";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { bufferingSink } from "../remote/buffered-part.ts";
import {
  type Entry,
  type FileVersion,
  joinPath,
  type PlannedFile,
  rootOf,
  type Sink,
  type Source,
  type Storage,
} from "../storage.ts";
import { asFolder, entryAt, firstPage, isStanding, type Objects, type PartStaging } from "./objects.ts";

/** Files and folders on an object store. It must list what was just written, and have an exclusive create. */
export class ObjectStorage implements Storage {
  readonly #objects: Objects;
  readonly #parts: PartStaging;

  constructor(objects: Objects, parts: PartStaging) {
    this.#objects = objects;
    this.#parts = parts;
  }

  async stat(path: string): Promise<Entry | undefined> {
    const file = isBucket(path) || path.endsWith("/") ? undefined : await this.#objects.fileAt(path);
    if (file) return file;
    const below = await firstPage(this.#objects, asFolder(path), { maxKeys: 1 });
    return isBucket(path) || below.length > 0 ? { ...entryAt(asFolder(path)), path } : undefined;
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
    // Azure lists a folder once for its mark, and once for what lies in it.
    return [...new Map(children.map((entry) => [`${entry.kind} ${entry.path}`, entry])).values()];
  }

  async canonical(path: string): Promise<string> {
    return this.#objects.canonical(path);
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
    return this.#objects.put(path, content, { ifAbsent: true });
  }

  async makeFolder(path: string): Promise<void> {
    if (!isBucket(path)) await this.#objects.mark(path);
  }

  async remove(path: string): Promise<void> {
    // Until a listing is empty, because an attempt may still be adding to the folder.
    for (;;) {
      const entries = await firstPage(this.#objects, asFolder(path));
      if (entries.length === 0) break;
      await mapAtOnce(entries, (entry) => this.#parts.remove(entry.path));
    }
    // In a bucket with versions, deleting what is not there leaves a trace.
    if (!isBucket(path) && (await this.#objects.fileAt(path))) await this.#objects.delete(path);
  }

  async removeIfEmpty(folder: string): Promise<void> {
    const entries = await firstPage(this.#objects, asFolder(folder), { maxKeys: 2 });
    if (entries.length === 1 && entries[0]?.path === asFolder(folder))
      await this.#objects.delete(asFolder(folder));
  }

  async stage(output: string, staging: string, name: string): Promise<Sink> {
    return bufferingSink(this.#parts.uploadOf(output, staging, name));
  }

  canPublish(output: string, part: StagedPart): Promise<boolean> {
    return this.#parts.canPublish(output, part);
  }

  async publish(output: string, parts: readonly StagedPart[], onStep?: () => void): Promise<void> {
    await mapAtOnce(parts, (part) => this.#parts.publish(output, part).then(onStep));
  }

  /** No store can tie a DELETE to another key. So the staging is checked just before, and the version by the server. */
  async withdraw({ path, version }: FileVersion, staging: string): Promise<void> {
    if ((await this.#objects.versionOf(path)) !== version) return;
    if (await isStanding(this.#objects, staging)) await this.#objects.delete(path, version);
  }

  /** The store would not mind, but a late writer must not bring back staging that was removed. */
  async #requireFolderOf(path: string): Promise<void> {
    const folder = posix.dirname(path);
    if (!(await this.#objects.isMarked(folder)) && !(await this.stat(asFolder(folder))))
      throw new Error(`Cannot write ${path}: there is no folder ${folder}.`);
  }
}

function isBucket(path: string): boolean {
  return path === rootOf(path) || path === `${rootOf(path)}/`;
}
