/** The files of one entry of `spec.input`, and what was left out of them. */
import { posix } from "node:path";
import { JobError } from "../../api/job-error.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { foldersBelow, isPartitionFolder } from "../../platform/partitions.ts";
import { type FileBudget, findFiles } from "../../storage/find-files.ts";
import { type Entry, joinPath, type Storage } from "../../storage/storage.ts";
import { type Signs, signsAmong } from "./input-folder.ts";
import { isStillCopying, kindOfName } from "./input-names.ts";
import type { Surroundings } from "./input-surroundings.ts";

/** What an entry's warnings are made from. */
export interface EntryNotes {
  input: InputSpec;
  holds: "files" | "noFile" | "noMatch";
  /** A hidden folder counts as one, since it is not opened. */
  hiddenNames: number;
  /** The name of one `name=value` folder below the path, read or not. */
  partitionFolder: string | undefined;
  stillCopying: string[];
  failedOutputs: string[];
}

export async function listEntry(
  storage: Storage,
  input: InputSpec,
  surroundings: Surroundings,
  budget?: FileBudget,
): Promise<{ files: Entry[]; notes: EntryNotes }> {
  // Sets, because a glob may come upon one name by several ways.
  const hidden = new Set<string>();
  const copying = new Set<string>();
  const listed = new Map<string, Signs>();
  let hiddenPartition: string | undefined;
  const admits = (entry: Entry): boolean => {
    const kind = kindOfName(entry, input);
    if (kind === "stillCopying") copying.add(entry.path);
    if (kind === "hidden" || kind === "hiddenPartition") hidden.add(entry.path);
    if (kind === "hiddenPartition") hiddenPartition ??= entry.name;
    return kind === "input";
  };
  const onFolder = (path: string, children: readonly Entry[]): void => {
    listed.set(joinPath(path), signsAmong(children));
  };
  const found = await findFiles(storage, input.path, {
    subfolders: input.subfolders,
    admits,
    onFolder,
    budget,
  });
  const files = found ?? [];
  refuseStillCopying(files);
  const samples = oneOfEachFolder(files);
  const failedOutputs = await surroundings.check(storage, {
    samples,
    listed,
    isForOtherFiles: isForOtherFiles(input.path),
  });
  const holdsNone = found ? "noFile" : "noMatch";
  const notes: EntryNotes = {
    input,
    holds: files.length > 0 ? "files" : holdsNone,
    hiddenNames: hidden.size,
    partitionFolder: partitionFolderAmong(samples, input) ?? hiddenPartition,
    stillCopying: [...copying].sort(),
    failedOutputs,
  };
  return { files, notes };
}

function isForOtherFiles(path: string): boolean {
  const last = posix.basename(path);
  return last.includes("*") && !/^(\*+$|part)/.test(last);
}

/** Listing leaves such files out, so this one was named outright, perhaps by a shell's glob. */
function refuseStillCopying(files: readonly Entry[]): void {
  const file = files.find(isStillCopying);
  if (!file) return;
  const message = `${file.path} is still being copied by hadoop fs -put. Wait for that, or name its folder to leave it out.`;
  throw new JobError("InvalidInput", message);
}

/** Sorted files of one folder mostly follow one another. */
function oneOfEachFolder(files: readonly Entry[]): Entry[] {
  let previous: string | undefined;
  return files.filter(({ path }) => {
    const folder = path.slice(0, path.lastIndexOf("/"));
    const isNew = folder !== previous;
    previous = folder;
    return isNew;
  });
}

function partitionFolderAmong(files: readonly Entry[], input: InputSpec): string | undefined {
  for (const { path } of files) {
    const folder = path.includes("=") ? foldersBelow(input.path, path).find(isPartitionFolder) : undefined;
    if (folder !== undefined) return folder;
  }
  return undefined;
}
