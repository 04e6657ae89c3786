/** What jobs have left beside the parts of the outputs at a path. It runs wherever the storage can be reached. */

import { posix } from "node:path";
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { commitsOf } from "../../appmaster/output/commit-record.ts";
import { isSettled } from "../../appmaster/output/finish-commit.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { readStored } from "../../appmaster/output/stored.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { OWNER_FILE, ownerSchema } from "../../platform/owner.ts";
import { RESULTS_FOLDER } from "../../platform/protocol/result-names.ts";
import { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import { type Entry, isHidden, joinPath, type Storage } from "../../storage/storage.ts";

const JOB_UID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const SENT_FILES = /^sent-[0-9a-f]{8}$/;

export const leftoverSchema = z.object({
  /** `sent` is what `submit` sent along. `foreign` is not ours: Hadoop and Spark have a `_temporary` too. */
  kind: z.enum(["staging", "sent", "history", "checkpoint", "foreign"]),
  output: z.string(),
  /** The folder's name, which for staging and history is the job's uid. */
  id: z.string(),
  path: z.string(),
  owner: ownerSchema.optional(),
  /** Of history or a checkpoint, when it last grew. Of sent files, when the sending began. */
  writtenAtMs: z.number().optional(),
  /** Of a checkpoint. */
  sizeBytes: z.number().optional(),
  /** Set for the staging of the job that decided the output's latest commit. */
  commit: z.enum(["unfinished", "whole"]).optional(),
});
export type Leftover = z.infer<typeof leftoverSchema>;

/** `path` is an output, or a folder with outputs below it. History is looked at only on request. */
export async function survey(storage: Storage, path: string, withHistory: boolean): Promise<Leftover[]> {
  if ((await storage.stat(path))?.kind !== "folder") {
    const advice = "Name an output, or a folder of outputs. For a volume of the cluster, add --claim.";
    throw new JobError("InvalidInput", `There is no folder ${path}. ${advice}`);
  }
  const leftovers: Leftover[] = [];
  for await (const output of outputsAt(storage, path)) {
    leftovers.push(...(await stagingIn(output)));
    for (const folder of [output.file(OUTPUT_NAMES.checkpoint), output.path])
      leftovers.push(...(await checkpointIn(output, folder)));
    if (withHistory) leftovers.push(...(await historyIn(output)));
  }
  return leftovers;
}

/** Only the latest can be unfinished, since a job finishes that one before it decides its own. */
export async function latestCommit(
  output: Output,
): Promise<{ jobUid: string; state: Leftover["commit"] } | undefined> {
  for await (const record of commitsOf(output))
    return { jobUid: record.jobUid, state: (await isSettled(output, record)) ? "whole" : "unfinished" };
  return undefined;
}

async function* outputsAt(storage: Storage, path: string): AsyncGenerator<Output> {
  const entries = await sortedList(storage, path);
  // A folder that `checkpoint.path` names has nothing else of a job's.
  const bookkeeping: string[] = [...Object.values(OUTPUT_NAMES), RESULTS_FOLDER];
  const kept = entries.filter(({ name }) => bookkeeping.includes(name));
  const areOwn = await mapAtOnce(
    kept,
    async (entry) => entry.kind !== "folder" || isOwnFolder(storage, path, entry),
  );
  if (kept.length > 0 && areOwn.every(Boolean)) yield new Output(storage, path);
  for (const entry of entries) {
    if (!isHidden(entry.name) && (await isOwnFolder(storage, path, entry)))
      yield* outputsAt(storage, entry.path);
  }
}

async function stagingIn(output: Output): Promise<Leftover[]> {
  const { storage, allStaging } = output;
  const entries = await sortedList(storage, allStaging);
  const latest = entries.length > 0 ? await latestCommit(output) : undefined;
  return mapAtOnce(entries, async (entry): Promise<Leftover> => {
    const { name: id, path } = entry;
    const place = { output: output.path, id, path };
    const isOurs =
      (JOB_UID.test(id) || SENT_FILES.test(id)) && (await isOwnFolder(storage, allStaging, entry));
    if (!isOurs) return { ...place, kind: "foreign" };
    const ownerPath = joinPath(path, OWNER_FILE);
    // An owner that cannot be read is one that is not known, and then the folder stays.
    const owner = await readStored(storage, ownerPath, ownerSchema).catch(() => undefined);
    const commit = latest?.jobUid === id ? latest.state : undefined;
    if (JOB_UID.test(id)) return { ...place, kind: "staging", owner, commit };
    return { ...place, kind: "sent", owner, writtenAtMs: (await storage.stat(ownerPath))?.modifiedAtMs };
  });
}

async function checkpointIn({ storage, path: output }: Output, folder: string): Promise<Leftover[]> {
  const files = await new CheckpointFolder(storage, folder).files();
  if (files.length === 0) return [];
  const writtenAtMs = files.reduce((latest, { modifiedAtMs = 0 }) => Math.max(latest, modifiedAtMs), 0);
  const sizeBytes = files.reduce((sum, file) => sum + file.sizeBytes, 0);
  return [
    {
      kind: "checkpoint",
      output,
      id: RESULTS_FOLDER,
      path: joinPath(folder, RESULTS_FOLDER),
      writtenAtMs,
      sizeBytes,
    },
  ];
}

async function historyIn(output: Output): Promise<Leftover[]> {
  const { storage } = output;
  const folder = output.file(OUTPUT_NAMES.history);
  return mapAtOnce(await sortedList(storage, folder), async (entry): Promise<Leftover> => {
    const place = { output: output.path, id: entry.name, path: entry.path };
    const isOurs = JOB_UID.test(entry.name) && (await isOwnFolder(storage, folder, entry));
    if (!isOurs) return { ...place, kind: "foreign" };
    return { ...place, kind: "history", writtenAtMs: await lastWriteIn(storage, entry) };
  });
}

async function lastWriteIn(storage: Storage, folder: Entry): Promise<number> {
  let latestMs = folder.modifiedAtMs ?? 0;
  for (const entry of await storage.list(folder.path)) {
    const isFolder = await isOwnFolder(storage, folder.path, entry);
    latestMs = Math.max(latestMs, isFolder ? await lastWriteIn(storage, entry) : (entry.modifiedAtMs ?? 0));
  }
  return latestMs;
}

/** A link is never followed, since it may lead to files that the user did not name. */
async function isOwnFolder(storage: Storage, parent: string, entry: Entry): Promise<boolean> {
  if (entry.kind !== "folder") return false;
  try {
    return (
      posix.relative(await storage.canonical(parent), await storage.canonical(entry.path)) === entry.name
    );
  } catch (error) {
    // A job that ends takes its staging away, perhaps just after it was listed.
    if (await storage.stat(entry.path)) throw error;
    return true;
  }
}

async function sortedList(storage: Storage, folder: string): Promise<Entry[]> {
  return (await storage.list(folder)).sort((a, b) => (a.name < b.name ? -1 : 1));
}
