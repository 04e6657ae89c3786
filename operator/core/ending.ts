/** How a job ends, and what is done about a job that is not active. */

import type { JobFailure } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { ROLES } from "../../api/names.ts";
import { isCommitting, isFinished, type JobStatus, type StepStatus } from "../../api/status.ts";
import type { Draft } from "./draft.ts";
import type { Facts } from "./model.ts";

const AWAITED_REVIEW_MS = 1000;

export function succeed(draft: Draft): void {
  const message = `The output is in ${draft.facts.job.spec.output.path}.`;
  finish(draft, "Succeeded", message);
  draft.setCondition("Complete", true, "Committed", message);
  draft.tell("Normal", "Succeeded", message);
}

/** A job that had leave to commit may have left its output half changed, unless its AppMaster knows better. */
export function fail(draft: Draft, failure: JobFailure, hasNoCommit = false): void {
  const { reason } = failure;
  const isInDoubt = isCommitting(draft.status) && !hasNoCommit;
  const message = isInDoubt ? `${failure.message}\n${adviceOnCommit(draft.facts)}` : failure.message;
  finish(draft, "Failed", message);
  draft.setCondition("Failed", true, reason, message);
  draft.tell("Warning", reason, message);
}

function adviceOnCommit({ job, policy }: Facts): string {
  const target = policy.machine ? job.spec.output.path : `${job.name} -n ${job.namespace}`;
  return `Its commit may be unfinished. To finish it, run: mapreduce finish ${target}`;
}

function finish(draft: Draft, phase: "Succeeded" | "Failed", message: string): void {
  const { status, now } = draft;
  status.phase = phase;
  status.message = clip(message);
  status.completionTime = now;
  stopRunningStep(status, { phase, completionTime: now });
  draft.stopWaiting();
}

export function failureIn({ conditions }: JobStatus): JobFailure | undefined {
  const failed = conditions?.find(({ type }) => type === "Failed");
  return failed && { reason: failed.reason, message: failed.message };
}

/** A job that is not active has no pods, and a finished one goes when its time to live is up. */
export function cleanUp(draft: Draft): void {
  const { status, decision, facts } = draft;
  for (const role of ROLES) status[role] &&= { ...status[role], running: 0 };
  stopRunningStep(status, { phase: "Pending" });
  decision.create = [];
  decision.remove = [];
  draft.remove(facts.pods);
  if (!isFinished(status.phase)) return;
  decision.notice = { state: "over", failure: failureIn(status) };
  const seconds = facts.job.spec.ttlSecondsAfterFinished;
  if (seconds === undefined) return;
  if (!draft.isDue(Date.parse(status.completionTime ?? draft.now) + 1000 * seconds)) return;
  // Whoever awaits the job's end can see it only once it is stored.
  decision.deleteJob = isFinished(facts.job.status.phase) && !facts.isAwaited;
  if (!decision.deleteJob) draft.isDue(facts.nowMs + AWAITED_REVIEW_MS);
}

function stopRunningStep(status: JobStatus, change: Partial<StepStatus>): void {
  status.steps &&= status.steps.map((step) => (step.phase === "Running" ? { ...step, ...change } : step));
}
