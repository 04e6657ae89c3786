/**
 * Which files a job wrote. A table and each of its partitions may be outputs in their own right, as after a backfill, so
 * the commit that knows of a part may be of a folder above an output, or of one inside it.
 */
import { posix } from "node:path";
import { Outage } from "../../storage/outage/outage.ts";
import { type Entry, joinPath } from "../../storage/storage.ts";
import { commitsOf } from "./commit-record.ts";
import { canFinish, finishCommit } from "./finish-commit.ts";
import { Output } from "./layout.ts";
import { looksLikePart } from "./part-names.ts";
import { possibleOutputsOf } from "./whole.ts";

/** Finishes the latest commit if its job died in the middle of it, and returns its number. */
export async function settleLatestCommit(output: Output): Promise<number> {
  for await (const latest of commitsOf(output)) {
    const isUnfinished = (await output.storage.stat(output.staging(latest.jobUid))) !== undefined;
    if (isUnfinished && (await canFinish(output, latest.parts))) await finishCommit(output, latest);
    return latest.number;
  }
  return 0;
}

/** The outputs that hold this one, each with its latest commit finished. */
export async function outputsAbove({ storage, path }: Output): Promise<Output[]> {
  const found: Output[] = [];
  for (const folder of possibleOutputsOf(joinPath(path)).reverse()) {
    const above = new Output(storage, folder);
    // A writer often has no right to list the folders above its own, and those are then no concern of its.
    const hasCommits = await storage.list(above.commits).then(
      (entries) => entries.length > 0,
      (error: unknown) => (error instanceof Outage ? Promise.reject(error) : false),
    );
    if (hasCommits && (await settleLatestCommit(above)) > 0) found.push(above);
  }
  return found;
}

/** By name and size, and not by version, so that an output can be copied or restored and still be a job's. */
export async function notWrittenTo(outputs: readonly Output[], files: readonly Entry[]): Promise<Entry[]> {
  const unclaimed = new Map(files.map((file) => [posix.normalize(file.path), file]));
  for (const output of outputs) if (unclaimed.size > 0) await claim(output, unclaimed);
  return [...unclaimed.values()];
}

/** Removes from `unclaimed` the files that an output's commits name. */
async function claim(output: Output, unclaimed: Map<string, Entry>): Promise<void> {
  for await (const { parts, isPartial } of commitsOf(output)) {
    for (const { name, sizeBytes } of parts) {
      const path = posix.normalize(output.file(name));
      if (unclaimed.get(path)?.sizeBytes === sizeBytes) unclaimed.delete(path);
    }
    // A whole commit has removed all that earlier ones wrote. What looks like a part is still looked for.
    const mayBeOlder = isPartial ? unclaimed.size > 0 : [...unclaimed.keys()].some(looksLikePart);
    if (!mayBeOlder) return;
  }
}
