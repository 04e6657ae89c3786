import { randomUUID } from "node:crypto";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { stagingGone } from "../../storage/errors.ts";
import { joinPath } from "../../storage/storage.ts";
import type { CommitRecord } from "./commit-record.ts";
import { MARKER, type Output } from "./layout.ts";
import { vacatedFolders } from "./part-names.ts";

/**
 * Carries out a recorded commit. Anyone may call this, at any time and as often as they like: an AppMaster
 * that takes over, one that was cut off, `mapreduce finish`, or the next job that writes to the output.
 */
export async function finishCommit(output: Output, record: CommitRecord): Promise<void> {
  await publishCommit(output, record);
  await clearStaging(output, record);
}

/** After this, the output is whole. */
export async function publishCommit(output: Output, record: CommitRecord): Promise<void> {
  if (await isSettled(output, record)) return;
  await swapParts(output, record).catch(async (error: unknown) => {
    // Someone else has finished it meanwhile, and taken the staging away.
    if (!(await isSettled(output, record))) throw error;
  });
}

export async function clearStaging(output: Output, record: CommitRecord): Promise<void> {
  const { storage } = output;
  const staging = output.staging(record.jobUid);
  // A loser may since have planned afresh, so its staging goes only as part of an unfinished commit.
  for (const loser of record.losers)
    if (await storage.stat(staging)) await storage.remove(output.staging(loser));
  // The job's own staging goes last, since it is the sign that this is not finished.
  await storage.remove(staging);
  await storage.removeIfEmpty(output.allStaging);
}

export async function canFinish(output: Output, parts: CommitRecord["parts"]): Promise<boolean> {
  return (await mapAtOnce(parts, (part) => output.storage.canPublish(output.path, part))).every(Boolean);
}

/**
 * A caller may sleep between any two steps, and wake after a later commit. So each change to the output goes
 * through this commit's staging, which is gone before a later one begins.
 */
async function swapParts(output: Output, record: CommitRecord): Promise<void> {
  const { storage } = output;
  const staging = output.staging(record.jobUid);
  const isPossible = await canFinish(output, record.parts);
  const oldMarker = await storage.stat(output.marker);
  if (await isSettled(output, record)) return;
  if (!isPossible) throw stagingGone(output.path);

  if (oldMarker) await storage.withdraw(oldMarker, staging);
  await storage.publish(output.path, record.parts);
  const winners = new Set(record.parts.map(({ name }) => name));
  await mapAtOnce(
    record.replaces.filter(({ name }) => !winners.has(name)),
    ({ name, version }) => storage.withdraw({ path: output.file(name), version }, staging),
  );
  const replaced = record.replaces.map(({ name }) => name);
  for (const folder of vacatedFolders(replaced, [...winners]))
    await storage.removeIfEmpty(output.file(folder));
  const marker = await storage.stage(output.path, joinPath(staging, `marker-${randomUUID()}`), MARKER);
  marker.write(Buffer.from(markerText(record)));
  await storage.publish(output.path, [await marker.close()]);
}

export async function isSettled(output: Output, record: Pick<CommitRecord, "number">): Promise<boolean> {
  if (await output.storage.stat(output.commit(record.number + 1))) return true;
  return (await output.storage.read(output.marker))?.toString() === markerText(record);
}

function markerText({ number }: Pick<CommitRecord, "number">): string {
  return `${JSON.stringify({ version: 1, commit: number })}\n`;
}
