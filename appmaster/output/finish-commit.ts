import { stagingGone } from "../../storage/errors.ts";
import type { CommitRecord } from "./commit-record.ts";
import type { Output } from "./layout.ts";

/**
 * Carries out a recorded commit. Anyone may call this, at any time and as often as they like: an AppMaster
 * that takes over, one that was cut off, or the next job that writes to the output.
 */
export async function finishCommit(output: Output, record: CommitRecord): Promise<void> {
  if (!(await isSettled(output, record))) await swapParts(output, record);
  // The job's own staging goes last, since it is the sign that this is not finished.
  for (const jobUid of [...record.losers, record.jobUid]) await output.storage.remove(output.staging(jobUid));
  await output.storage.removeIfEmpty(output.allStaging);
}

export async function canFinish(output: Output, parts: CommitRecord["parts"]): Promise<boolean> {
  for (const part of parts) if (!(await output.storage.canPublish(output.path, part))) return false;
  return true;
}

/** A caller may have been asleep between any two steps, so it looks again before each one that could do harm. */
async function swapParts(output: Output, record: CommitRecord): Promise<void> {
  const { storage } = output;
  const isPossible = await canFinish(output, record.parts);
  const hasOldMarker = (await storage.stat(output.marker)) !== undefined;
  if (await isSettled(output, record)) return;
  if (!isPossible) throw stagingGone(output.path);

  if (hasOldMarker) await storage.remove(output.marker);
  await storage.publish(output.path, record.parts);
  const winners = new Set(record.parts.map(({ name }) => name));
  for (const { name, version } of record.replaces) {
    if (winners.has(name) || (await storage.stat(output.file(name)))?.version !== version) continue;
    await storage.remove(output.file(name));
  }
  if (!(await isSettled(output, record))) await storage.write(output.marker, markerText(record));
}

async function isSettled(output: Output, record: CommitRecord): Promise<boolean> {
  if (await output.storage.stat(output.commit(record.number + 1))) return true;
  return (await output.storage.read(output.marker))?.toString() === markerText(record);
}

function markerText({ number }: CommitRecord): string {
  return `${JSON.stringify({ version: 1, commit: number })}\n`;
}
