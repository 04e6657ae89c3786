/** How a job moves between the queue, suspension and its end. */
import type { JobFailure } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { ROLES } from "../../api/names.ts";
import { isFinished, type JobStatus } from "../../api/status.ts";
import type { Draft } from "./draft.ts";
import type { Turn } from "./model.ts";
import { waitFor } from "./waiting.ts";

export function isCommitting(status: JobStatus): boolean {
  return status.runtime?.commitEpoch !== undefined;
}

export function queue(draft: Draft): void {
  const { status, facts } = draft;
  if (status.phase === "Suspended") {
    draft.setCondition("Suspended", false, "Resumed", "The job was resumed.");
    draft.tell("Normal", "Resumed", "The job was resumed.");
  }
  if (facts.turn.is === "wait") {
    status.phase = "Queued";
    waitFor(draft, { kind: "Turn", message: facts.turn.message });
    return;
  }
  const runtime = status.runtime ?? { version: 1, image: facts.image, epoch: 0, losses: 0 };
  status.runtime = { ...runtime, epoch: runtime.epoch + 1, podUid: undefined };
  status.phase = "Starting";
  status.startTime ??= draft.now;
  draft.tell("Normal", "Started", "The job has its turn.");
}

export function requeue(draft: Draft, { message, shortage, rests }: Extract<Turn, { is: "yield" }>): void {
  const { status } = draft;
  status.phase = "Queued";
  if (status.runtime) status.runtime.requeue = { time: draft.now, for: shortage, rests };
  draft.tell("Normal", "Requeued", message);
  waitFor(draft, { kind: "Turn", message });
}

export function suspend(draft: Draft): void {
  const { status } = draft;
  if (status.phase === "Suspended") return;
  status.phase = "Suspended";
  status.message = "The job is suspended. Set spec.suspend to false to go on.";
  status.startTime = undefined;
  stopWaiting(status);
  draft.setCondition("Suspended", true, "Suspended", status.message);
  draft.tell("Normal", "Suspended", status.message);
}

/** Returns whether the job has failed by it. */
export function enforceDeadline(draft: Draft): boolean {
  const seconds = draft.facts.job.spec.activeDeadlineSeconds;
  const { startTime } = draft.status;
  if (seconds === undefined || !startTime || !draft.isDue(Date.parse(startTime) + 1000 * seconds))
    return false;
  const message = `The job was active for longer than its activeDeadlineSeconds of ${seconds}.`;
  fail(draft, { reason: "DeadlineExceeded", message });
  return true;
}

export function succeed(draft: Draft): void {
  const message = `The output is in ${draft.facts.job.spec.output.path}.`;
  finish(draft, "Succeeded", message);
  draft.setCondition("Complete", true, "Committed", message);
  draft.tell("Normal", "Succeeded", message);
}

export function fail(draft: Draft, { reason, message }: JobFailure): void {
  finish(draft, "Failed", message);
  draft.setCondition("Failed", true, reason, message);
  draft.tell("Warning", reason, message);
}

function finish({ status, now }: Draft, phase: "Succeeded" | "Failed", message: string): void {
  status.phase = phase;
  status.message = clip(message);
  status.completionTime = now;
  stopWaiting(status);
}

export function stopWaiting(status: JobStatus): void {
  status.waiting = undefined;
  if (status.runtime) status.runtime = { ...status.runtime, stalledSince: undefined, requeue: undefined };
}

/** A job that is not active has no pods, and a finished one goes when its time to live is up. */
export function cleanUp(draft: Draft): void {
  const { status, decision, facts } = draft;
  for (const role of ROLES) status[role] &&= { ...status[role], running: 0 };
  decision.create = [];
  decision.remove = [];
  draft.remove(facts.pods);
  if (!isFinished(status.phase)) return;
  const failed = status.conditions?.find(({ type }) => type === "Failed");
  decision.notice = { state: "over", failure: failed && { reason: failed.reason, message: failed.message } };
  const seconds = facts.job.spec.ttlSecondsAfterFinished;
  if (seconds === undefined) return;
  decision.deleteJob = draft.isDue(Date.parse(status.completionTime ?? draft.now) + 1000 * seconds);
}
