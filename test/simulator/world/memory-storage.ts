import { posix } from "node:path";
import { present } from "../../../platform/assert.ts";
import type { StagedPart } from "../../../platform/protocol/task.ts";
import { stagingGone } from "../../../storage/errors.ts";
import type { Entry, FileVersion, Storage } from "../../../storage/storage.ts";

interface File {
  content: string;
  sizeBytes: number;
  version: string;
}

/** Folders and files, with the rules of a volume: a file is written only into a folder that exists. */
export class FileTree {
  readonly #files = new Map<string, File>();
  readonly #folders = new Map([["/", new Set<string>()]]);
  #versions = 0;

  stat(path: string): Entry | undefined {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const file = this.#files.get(path);
    if (file) return { path, name, kind: "file", sizeBytes: file.sizeBytes, version: file.version };
    return this.#folders.has(path) ? { path, name, kind: "folder", sizeBytes: 0, version: "" } : undefined;
  }

  list(folder: string): Entry[] {
    return [...(this.#folders.get(folder) ?? [])].flatMap((path) => this.stat(path) ?? []);
  }

  read(path: string): string | undefined {
    return this.#files.get(path)?.content;
  }

  /** An input has a size, and no bytes. */
  write(path: string, content: string, sizeBytes: number = content.length): void {
    this.#put(path, { content, sizeBytes, version: String(++this.#versions) });
  }

  move(from: string, to: string): void {
    this.#put(to, present(this.#files.get(from), "the file to move"));
    this.remove(from);
  }

  makeFolder(path: string): void {
    if (this.#folders.has(path)) return;
    this.makeFolder(posix.dirname(path));
    this.#folders.get(posix.dirname(path))?.add(path);
    this.#folders.set(path, new Set());
  }

  remove(path: string): void {
    for (const child of this.#folders.get(path) ?? []) this.remove(child);
    this.#folders.delete(path);
    this.#files.delete(path);
    this.#folders.get(posix.dirname(path))?.delete(path);
  }

  #put(path: string, file: File): void {
    const folder = this.#folders.get(posix.dirname(path));
    if (!folder) throw new Error(`there is no folder for ${path}`);
    folder.add(path);
    this.#files.set(path, file);
  }
}

/** Makes a call take time, before and after its effect. Its caller may die at either moment. */
export type Delay = <Result>(act: () => Result) => Promise<Result>;

export interface StorageHooks {
  /** Returns what is to be stored of a file's content. */
  onWrite(path: string, content: string): string;
}

export function storageOver(tree: FileTree, delay: Delay, { onWrite }: StorageHooks): Storage {
  const write = (path: string, content: string | Uint8Array): void =>
    tree.write(path, onWrite(path, String(content)));
  const canPublish = (output: string, { handle, name, version }: StagedPart): boolean =>
    (tree.stat(`${output}/${handle}`) ?? tree.stat(`${output}/${name}`))?.version === version;
  const publish = (output: string, part: StagedPart): void => {
    if (tree.stat(`${output}/${part.handle}`))
      tree.move(`${output}/${part.handle}`, `${output}/${part.name}`);
    else if (!canPublish(output, part)) throw stagingGone(output);
  };
  const withdraw = ({ path, version }: FileVersion, staging: string): void => {
    if (tree.stat(path)?.version === version && tree.stat(staging)) tree.remove(path);
  };
  const stage = (output: string, staging: string, name: string, content: string): StagedPart => {
    if (!tree.stat(posix.dirname(staging))) throw stagingGone(output);
    tree.write(staging, content);
    const { sizeBytes, version } = present(tree.stat(staging), "a staged part");
    return { name, sizeBytes, version, handle: posix.relative(output, staging) };
  };
  return {
    stat: (path) => delay(() => tree.stat(path)),
    list: (folder) => delay(() => tree.list(folder)),
    canonical: (path) => delay(() => path),
    open: () => Promise.reject(new Error("simulated inputs have no bytes")),
    read: (path) =>
      delay(() => tree.read(path)).then((text) => (text === undefined ? undefined : Buffer.from(text))),
    write: (path, content) => delay(() => write(path, content)),
    create: (path, content) =>
      delay(() => {
        const isFree = !tree.stat(path);
        if (isFree) write(path, content);
        return isFree;
      }),
    makeFolder: (path) => delay(() => tree.makeFolder(path)),
    remove: (path) => delay(() => tree.remove(path)),
    removeIfEmpty: (folder) => delay(() => void (tree.list(folder).length === 0 && tree.remove(folder))),
    stage: async (output, staging, name) => {
      let content = "";
      const append = (bytes: Uint8Array): void => {
        content += String(bytes);
      };
      return { write: append, close: () => delay(() => stage(output, staging, name, content)) };
    },
    canPublish: (output, part) => delay(() => canPublish(output, part)),
    publish: async (output, parts, onStep) => {
      for (const part of parts) await delay(() => publish(output, part)).then(onStep);
    },
    withdraw: (file, staging) => delay(() => withdraw(file, staging)),
  };
}
