/** A job whose storage is away. Its programs try for ever, and only this deadline ends their wait. */
import { clip, WATCHED_OUTAGE_SECONDS } from "../../api/limits.ts";
import type { JobState } from "../../platform/protocol/control.ts";
import type { StorageWait } from "../../platform/storage-wait.ts";
import type { Draft } from "./draft.ts";
import { fail } from "./ending.ts";

export function waitForStorage(draft: Draft, { stage }: JobState, { cause, waitedMs }: StorageWait): void {
  const { status } = draft;
  const seconds = deadlineOf(draft, stage);
  if (waitedMs >= 1000 * seconds) {
    const message = `The job gave up after waiting ${seconds} s for its storage. ${cause}`;
    fail(draft, { reason: "StorageFailed", message });
    return;
  }
  const told = `The job waits for its storage. ${cause} The job fails if this lasts ${seconds} s.`;
  // The words stay as they are, since each task has its own and each change costs a write of the status.
  if (status.waiting?.for === "Storage") return;
  draft.stopWaiting();
  draft.tell("Warning", "WaitingForStorage", told);
  status.waiting = { for: "Storage", since: draft.now };
  status.message = clip(told);
}

/** On one machine, a job that has no plan yet loses nothing by failing, and a wrong address is the likely cause. */
function deadlineOf({ facts: { policy }, runtime }: Draft, stage: JobState["stage"]): number {
  const { storageSeconds } = policy.deadlines;
  const hasNothingToLose = policy.machine !== undefined && stage === "planning" && runtime.epoch === 1;
  return hasNothingToLose ? Math.min(storageSeconds, WATCHED_OUTAGE_SECONDS) : storageSeconds;
}
