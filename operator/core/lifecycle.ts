/** How a job moves between the queue, its start and suspension. */
import type { Draft } from "./draft.ts";
import { fail } from "./ending.ts";
import type { Admission } from "./model.ts";
import { waitFor } from "./waiting.ts";

export function startOrQueue(draft: Draft): void {
  const { status, facts } = draft;
  noteResumption(draft);
  if (facts.admission.is === "wait") {
    status.phase = "Queued";
    waitFor(draft, { kind: "Turn", message: facts.admission.message });
    return;
  }
  const { image, isEncrypted } = facts.policy;
  const runtime = status.runtime ?? {
    version: 1,
    image,
    epoch: 0,
    losses: 0,
    ...(isEncrypted && { encrypted: true }),
  };
  status.runtime = { ...runtime, epoch: runtime.epoch + 1, podUid: undefined };
  status.phase = "Starting";
  status.startTime ??= draft.now;
  draft.tell("Normal", "Started", "The job has its turn.");
}

export function noteResumption(draft: Draft): void {
  if (draft.status.phase !== "Suspended") return;
  draft.setCondition("Suspended", false, "Resumed", "The job was resumed.");
  draft.tell("Normal", "Resumed", "The job was resumed.");
}

export function requeue(
  draft: Draft,
  { message, shortage, rests }: Extract<Admission, { is: "yield" }>,
): void {
  draft.status.phase = "Queued";
  draft.runtime.requeue = { time: draft.now, for: shortage, rests };
  draft.tell("Normal", "Requeued", message);
  waitFor(draft, { kind: "Turn", message });
}

export function suspend(draft: Draft): void {
  const { status } = draft;
  if (status.phase === "Suspended") return;
  status.phase = "Suspended";
  status.message = "The job is suspended. Set spec.suspend to false to go on.";
  status.startTime = undefined;
  draft.stopWaiting();
  draft.setCondition("Suspended", true, "Suspended", status.message);
  draft.tell("Normal", "Suspended", status.message);
}

export function enforceDeadline(draft: Draft): void {
  const seconds = draft.facts.job.spec.activeDeadlineSeconds;
  const { startTime } = draft.status;
  if (seconds === undefined || startTime === undefined) return;
  if (!draft.isDue(Date.parse(startTime) + 1000 * seconds)) return;
  const message = `The job was active for longer than its activeDeadlineSeconds of ${seconds}.`;
  fail(draft, { reason: "DeadlineExceeded", message });
}
