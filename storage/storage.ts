import type { StagedPart } from "../platform/protocol/task.ts";

export interface Entry {
  path: string;
  name: string;
  /** `other` is what cannot be read as a file: a broken link, a loop of links, a pipe or a device. */
  kind: "file" | "folder" | "other";
  sizeBytes: number;
  /** Changes whenever the content does. */
  version: string;
  /** On a volume, where a program can give other content the same size and time. No program can set this. */
  stamp?: string;
  /** Only for showing. A folder of an object store has none. */
  modifiedAtMs?: number;
}

export type FileVersion = Pick<Entry, "path" | "version">;
/** A file as planning saw it. Its size is trusted over whatever a later reply says or leaves out. */
export type PlannedFile = Pick<Entry, "path" | "version" | "sizeBytes">;

/** A range of a file's bytes, and the machines that hold it. */
export interface BlockLocation {
  start: number;
  end: number;
  hosts: string[];
}

/** One version of one file, read from front to back. */
export interface Source {
  /** Fills as much of `target` as is at hand, and returns how much. 0 is the end of the file. */
  read(target: Uint8Array): Promise<number>;
  /** Throws if the file changed while it was read. */
  close(): Promise<void>;
}

export interface WriteOptions {
  /** Its reader checks it and can do without it, so a loss of power may damage it. A volume then waits for no disk. */
  isExpendable?: boolean;
}

/** A file on its way into an output. No reader sees it before it is published. */
export interface Sink {
  /** Synchronous, because `emit` is. The bytes may be reused as soon as it returns. */
  write(bytes: Uint8Array): void;
  /**
   * Makes the file durable. That may take long, so it tells of each step forward.
   * If it throws an Outage, it may be called again.
   */
  close(onProgress?: (sentBytes: number) => void): Promise<StagedPart>;
}

/**
 * All that a job needs of the place that holds its input or its output. Paths are absolute. Each call may be
 * repeated after a failure, whether or not it took effect.
 */
export interface Storage {
  stat(path: string): Promise<Entry | undefined>;
  /** A folder's children, in no order. A missing folder has none. */
  list(folder: string): Promise<Entry[]>;
  /** Only where a file's bytes lie on machines that can also run its maps. */
  locate?(path: string): Promise<BlockLocation[]>;
  /** The one name of a file that links give several. */
  canonical(path: string): Promise<string>;
  /** Throws a JobError if the file no longer has this version. */
  open(file: PlannedFile, position: number): Promise<Source>;

  /** A small file's content, if the file exists. */
  read(path: string): Promise<Buffer | undefined>;
  /** Writes a small file whole or not at all, into a folder that exists. The bytes may then be reused. */
  write(path: string, content: string | Uint8Array, options?: WriteOptions): Promise<void>;
  /** As `write`, but only if the name is free. Of several callers, at most one gets true. */
  create(path: string, content: string): Promise<boolean>;
  makeFolder(path: string): Promise<void>;
  /** Removes a file, or a folder with all that is in it. A missing one is no error. */
  remove(path: string): Promise<void>;
  removeIfEmpty(folder: string): Promise<void>;

  /**
   * Starts a part of `output`, whose name may have folders in it. Its traces lie at `staging`, a new name in a
   * folder that `makeFolder` made. If that folder is gone, this or the sink's `close` fails.
   */
  stage(output: string, staging: string, name: string): Promise<Sink>;
  /** Whether a part is still staged or already published. */
  canPublish(output: string, part: StagedPart): Promise<boolean>;
  /**
   * Makes parts visible, each whole, in place of any file of the same name. It can be repeated.
   * Many parts may take long, so it tells of each step forward.
   */
  publish(output: string, parts: readonly StagedPart[], onStep?: () => void): Promise<void>;
  /** Removes one version of a file. It does nothing if the file has another, or once `staging` is gone. */
  withdraw(file: FileVersion, staging: string): Promise<void>;
}

/** For a file of the input, `input` is the number of its entry in `spec.input`. */
export type StorageResolver = (path: string, input?: number) => Storage;

export function joinPath(folder: string, ...names: (string | number)[]): string {
  return [folder.replace(/\/+$/, ""), ...names].join("/");
}

/** The folders that lead to a relative path: `a` and `a/b` for `a/b/c`. */
export function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

export function isHidden(name: string): boolean {
  return name.startsWith("_") || name.startsWith(".");
}

/** The `s3://bucket` of `s3://bucket/key`. It is empty for a path on a volume. */
export function rootOf(path: string): string {
  return /^[a-z][a-z0-9+.-]*:\/\/[^/]*/i.exec(path)?.[0] ?? "";
}

/** The `s3` of `s3://bucket/key`. A path on a volume has none. */
export function schemeOf(path: string): string | undefined {
  return /^([a-z][a-z0-9+.-]*):\/\//i.exec(path)?.[1];
}
