/** What the object stores have in common. They have no folders, so a path that ends in a slash stands for one. */
import { posix } from "node:path";
import type { StagedPart } from "../../platform/protocol/task.ts";
import type { Upload } from "../remote/buffered-part.ts";
import type { Entry, PlannedFile, Source } from "../storage.ts";

export type Intent = "read" | "list" | "write" | "remove";

export interface Listing {
  /** Only what lies right in the folder, with its subfolders in place of their keys. */
  isShallow?: boolean;
  maxKeys?: number;
}

/** One store's requests about whole objects, in terms of paths. */
export interface Objects {
  canonical(path: string): string;
  fileAt(path: string): Promise<Entry | undefined>;
  versionOf(path: string): Promise<string | undefined>;
  /** Gives a folder an empty object of its own, which keeps it while it has no other. */
  mark(folder: string): Promise<void>;
  /** That is quicker to learn than whether it has any object below it. */
  isMarked(folder: string): Promise<boolean>;
  get(path: string): Promise<Buffer | undefined>;
  download(file: PlannedFile, position: number): Promise<Source>;
  /** Returns false if `ifAbsent` kept it from writing. */
  put(path: string, content: string | Uint8Array, condition?: { ifAbsent: boolean }): Promise<boolean>;
  delete(path: string, version?: string): Promise<void>;
  /** The objects whose paths start with a prefix, and a folder's mark among them. A page may be empty. */
  pages(prefix: string, listing?: Listing): AsyncGenerator<Entry[]>;
}

/** How one store keeps parts from view until they are published. */
export interface PartStaging {
  uploadOf(output: string, staging: string, name: string): Upload;
  canPublish(output: string, part: StagedPart): Promise<boolean>;
  publish(output: string, part: StagedPart): Promise<void>;
  /** Removes an object, and any staged part that it stands for. */
  remove(path: string): Promise<void>;
}

/** The one object that a staged part leaves in its staging. */
export const TRACE = ".mapreduce-upload";

export function asFolder(path: string): string {
  return path.replace(/\/*$/, "/");
}

export function entryAt(
  path: string,
  { sizeBytes = 0, version = "", modifiedAtMs }: Partial<Entry> = {},
): Entry {
  const kind = path.endsWith("/") ? "folder" : "file";
  return { path, name: posix.basename(path), kind, sizeBytes, version, modifiedAtMs };
}

export async function firstPage(objects: Objects, prefix: string, listing?: Listing): Promise<Entry[]> {
  for await (const page of objects.pages(prefix, listing)) if (page.length > 0) return page;
  return [];
}

/** Whether a folder has not been removed. Traces do not count, since a late attempt writes one all the same. */
export async function isStanding(objects: Objects, folder: string): Promise<boolean> {
  if (await objects.isMarked(folder)) return true;
  for await (const entries of objects.pages(asFolder(folder), { maxKeys: 20 }))
    if (entries.some(({ name }) => name !== TRACE)) return true;
  return false;
}
