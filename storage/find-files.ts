import { GLOBSTAR, Minimatch, type ParseReturnFiltered } from "minimatch";
import { JobError } from "../api/job-error.ts";
import { LIMITS } from "../api/limits.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { mapAtOnce } from "../platform/concurrency.ts";
import { type Entry, isHidden, joinPath, rootOf, type Storage, schemeOf } from "./storage.ts";

type Subfolders = NonNullable<InputSpec["subfolders"]>;

/**
 * The files that a file name, a folder or a glob stands for, in the byte order of their paths. Undefined if
 * it matches nothing; an empty folder is a match.
 */
export async function findFiles(
  storage: Storage,
  pattern: string,
  subfolders: Subfolders = "read",
): Promise<Entry[] | undefined> {
  const matches = await findMatches(storage, pattern);
  if (matches.length === 0) return undefined;

  return (await collect(storage, matches, subfolders))
    .map((file) => ({ file, order: Buffer.from(file.path) }))
    .sort((a, b) => a.order.compare(b.order))
    .map(({ file }) => file);
}

/** The files and folders themselves. A name that exists is never taken for a glob, whatever characters it has. */
export async function findMatches(storage: Storage, pattern: string): Promise<Entry[]> {
  const named = await storage.stat(pattern);
  return named ? [named] : expand(storage, pattern);
}

async function expand(storage: Storage, pattern: string): Promise<Entry[]> {
  const root = rootOf(pattern);
  const options = { noext: true, nonegate: true, nocomment: true, platform: "linux" } as const;
  const matches: Entry[][] = [];
  for (const steps of new Minimatch(pattern.slice(root.length), options).set) {
    const named = steps.filter((step) => step !== "");
    matches.push(await match(storage, `${root}/`, named));
  }
  return matches.flat();
}

/** Follows a glob one step at a time, so that only the folders which can match are listed. */
async function match(storage: Storage, at: string | Entry, steps: ParseReturnFiltered[]): Promise<Entry[]> {
  const path = typeof at === "string" ? at : at.path;
  const [step, ...rest] = steps;
  if (step === undefined) {
    const entry = typeof at === "string" ? await storage.stat(at) : at;
    return entry ? [entry] : [];
  }
  if (typeof at !== "string" && at.kind !== "folder") return [];
  if (typeof step === "string") return match(storage, joinPath(path, step), rest);

  const found = step === GLOBSTAR ? [await match(storage, at, rest)] : [];
  for (const child of await visibleChildren(storage, path)) {
    if (step === GLOBSTAR) found.push(await match(storage, child, steps));
    else if (step.test(child.name)) found.push(await match(storage, child, rest));
  }
  return found.flat();
}

/** Level by level, so that many folders of a server can be listed at once. */
async function collect(storage: Storage, matches: Entry[], subfolders: Subfolders): Promise<Entry[]> {
  const files = new Map<string, Entry>();
  let folders: Entry[] = [];
  const take = (entry: Entry): void => {
    if (entry.kind === "other") throw unreadable(entry);
    if (entry.kind === "folder") folders.push(entry);
    else if (files.set(entry.path, entry).size > LIMITS.inputFiles) throw tooManyFiles();
  };
  const open = async ({ path }: Entry): Promise<void> => {
    for (const child of await visibleChildren(storage, path)) {
      if (child.kind !== "folder" || subfolders === "read") take(child);
      else if (subfolders === "refuse") throw notAFile(child);
    }
  };
  for (const entry of matches) take(entry);
  while (folders.length > 0) {
    const level = folders;
    folders = [];
    await mapAtOnce(level, open);
  }
  return [...files.values()];
}

function unreadable({ path }: Entry): JobError {
  const what = schemeOf(path)
    ? "a link, or a folder without a name"
    : "a broken link, a pipe, a device or a name that is not UTF-8";
  return new JobError("InvalidInput", `${path} is ${what}. Remove it, or leave it out with a glob.`);
}

function notAFile({ path }: Entry): JobError {
  const advice =
    "Set the input's subfolders to read or skip (mapreduce.input.fileinputformat.input.dir.recursive=true).";
  return new JobError("InvalidInput", `Not a file: ${path} is a folder inside the input. ${advice}`);
}

export function tooManyFiles(): JobError {
  const message = `The input has more than ${LIMITS.inputFiles} files. Join them, or run several jobs.`;
  return new JobError("LimitExceeded", message);
}

async function visibleChildren(storage: Storage, folder: string): Promise<Entry[]> {
  return (await storage.list(folder)).filter((child) => !isHidden(child.name));
}
