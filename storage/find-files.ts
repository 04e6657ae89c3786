import { GLOBSTAR, Minimatch, type ParseReturnFiltered } from "minimatch";
import { JobError } from "../api/job-error.ts";
import { LIMITS } from "../api/limits.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { type Entry, isHidden, joinPath, type Storage } from "./storage.ts";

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

  const files = new Map<string, Entry>();
  for (const match of matches) await collect(storage, match, files, subfolders);
  return [...files.values()]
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
  const { set } = new Minimatch(pattern, { noext: true, nonegate: true, nocomment: true, platform: "linux" });
  const matches: Entry[][] = [];
  for (const steps of set)
    matches.push(
      await match(
        storage,
        "/",
        steps.filter((step) => step !== ""),
      ),
    );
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

async function collect(
  storage: Storage,
  entry: Entry,
  files: Map<string, Entry>,
  subfolders: Subfolders,
): Promise<void> {
  if (entry.kind === "folder") {
    for (const child of await visibleChildren(storage, entry.path)) {
      if (child.kind !== "folder" || subfolders === "read") await collect(storage, child, files, subfolders);
      else if (subfolders === "refuse") throw notAFile(child);
    }
    return;
  }
  if (entry.kind === "other") {
    const what = "a broken link, a pipe, a device or a name that is not UTF-8";
    throw new JobError("InvalidInput", `${entry.path} is ${what}. Remove it, or leave it out with a glob.`);
  }
  if (files.set(entry.path, entry).size > LIMITS.inputFiles) throw tooManyFiles();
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
