/** Files as `hadoop fs` sees them, on any storage. */
import { findMatches } from "../../storage/find-files.ts";
import type { Entry, Storage } from "../../storage/storage.ts";
import { type Content, readWhole, writeWhole } from "../../storage/whole-files.ts";
import { absolutePath, absolutePattern } from "../job/localize.ts";
import { storagesOf } from "../storage.ts";
import type { FileSystem } from "./streaming/file-system.ts";
import { Properties } from "./streaming/properties.ts";
import { placeOf } from "./streaming/s3.ts";

/** Those of the one command that this process runs. */
let properties = new Properties([], {});

/** So that `fs` reaches the same S3 server as a job with these properties does. */
export function useProperties(given: Properties): void {
  properties = given;
}

export function storageFor(path: string): Storage {
  return storagesOf([], placeOf(path, properties))(path);
}

/** In Hadoop's words, which tools match. */
export function problem(given: string, what: string): Error {
  return new Error(`\`${given}': ${what}`);
}

export function missing(given: string): Error {
  return problem(given, "No such file or directory");
}

export function pathIn(fileSystem: FileSystem, given: string): string {
  return absolutePath(process.cwd(), fileSystem.path(given));
}

export async function matching(fileSystem: FileSystem, given: string, mayBeNone = false): Promise<Entry[]> {
  const pattern = absolutePattern(process.cwd(), fileSystem.pattern(given));
  const named = await stat(pathIn(fileSystem, given));
  const found = named ? [named] : await findMatches(storageFor(pattern), pattern);
  if (found.length === 0 && !mayBeNone) throw missing(given);
  return inOrder([...new Map(found.map((entry) => [entry.path, entry])).values()]);
}

export function stat(path: string): Promise<Entry | undefined> {
  return storageFor(path).stat(path);
}

export async function childrenOf({ path }: Entry): Promise<Entry[]> {
  return inOrder(await storageFor(path).list(path));
}

/** All that is below a folder, each folder before its content. */
export async function* below(folder: Entry): AsyncGenerator<Entry> {
  for (const child of await childrenOf(folder)) {
    yield child;
    if (child.kind === "folder") yield* below(child);
  }
}

export async function* contentOf(...files: Entry[]): AsyncGenerator<Uint8Array> {
  for (const file of files) {
    if (file.kind !== "file")
      throw problem(file.path, file.kind === "folder" ? "Is a directory" : "Not a file");
    yield* readWhole(storageFor(file.path), file);
  }
}

export function writeFile(path: string, content: Content): Promise<void> {
  return writeWhole(storageFor(path), path, content);
}

function inOrder(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
}
