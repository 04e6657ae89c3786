/** Workers put their results into the checkpoint by themselves. This is what the job makes of their progress. */
import type { Job } from "../state/job.ts";
import { isUploading, type Pod, type Stage, type Task } from "../state/model.ts";

export function hearUploads({ tally }: Job, { said }: Pod): void {
  if (said?.uploads?.problem === undefined) return;
  // Only the first cause, since each names another file, and each new warning is an Event.
  tally.uploadProblem ??= said.uploads.problem;
}

/** An upload that ended after the commit would be lost to the next job, or be left behind in the checkpoint. */
export function awaitsUploads({ pods }: Job): boolean {
  return pods.all.some(isUploading);
}

/** Whether the checkpoint has all that the pod holds. */
export function isAllStored(pod: Pod): boolean {
  if (isUploading(pod)) return false;
  if (pod.outputs.size > 0 && pod.said?.uploads?.problem !== undefined) return false;
  return [...pod.outputs.values()].every((tasks) =>
    [...tasks].every(({ storedAs }) => storedAs !== undefined),
  );
}

/** Whether some task that runs, or is about to, reads what the pod holds. */
export function isBeingRead({ outputs }: Pod): boolean {
  return [...outputs].some(
    ([stage, tasks]) =>
      stage.wideReaders.some((reader) => isReadingWhole(reader, stage)) ||
      [...tasks].some(({ readers }) => readers?.some(isReading)),
  );
}

function isReading({ isWanted, storedAs, stage }: Task): boolean {
  return isWanted && storedAs === undefined && stage.lookup === "done";
}

function isReadingWhole(reader: Stage, source: Stage): boolean {
  if (reader.lookup !== "done" || reader.count.wanted === 0) return false;
  if (reader.shuffles !== source) return true;
  return reader.queue.size > 0 || [...reader.running].some(({ isShuffling }) => isShuffling);
}
