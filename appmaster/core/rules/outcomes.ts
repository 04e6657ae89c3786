/** An attempt's outcome can be heard three ways: from its worker, from a journal, and again after a failover. */

import { clip } from "../../../api/limits.ts";
import type { Outcome } from "../../../platform/protocol/task.ts";
import type { JournalEntry } from "../events.ts";
import type { Ending } from "../state/history.ts";
import type { Job } from "../state/job.ts";
import type { Attempt, Pod, Task } from "../state/model.ts";
import { chargeLoss, countLaunch, detach, endingOf, isPlanning, kill } from "./attempts.ts";
import { isAbandoned } from "./outputs.ts";
import { acceptResult, isOfCurrentInputs } from "./results.ts";
import { acceptFailure } from "./retries.ts";
import { forgetStored } from "./reuse.ts";

const STALE = "it read an output that was since replaced";

/** Of an attempt that this AppMaster knows to be running. */
export function hearOutcome(job: Job, attempt: Attempt, outcome: Outcome): void {
  const { task, pod } = attempt;
  const loss = lossIn(task, outcome);
  if (loss !== undefined) {
    attempt.log = outcome.log;
    kill(job, attempt, loss);
    if (isFailedRestore(outcome)) forgetStored(job, task);
    else chargeLoss(job, task, loss);
    return;
  }
  const ending = endingOf(job, attempt);
  if (hasRun(outcome)) addToPace(task, job.nowMs - attempt.baseline.atMs);
  detach(job, attempt);
  record(job, outcome, ending, job.nowMs - attempt.startedAtMs);
  apply(job, task, outcome, pod.node, pod);
}

/** Of a predecessor's attempt, as its pod tells of it. It may be in the journal already. */
export function inheritOutcome(job: Job, task: Task, pod: Pod, outcome: Outcome): void {
  if (!isWorthInheriting(task, outcome)) return;
  if (!isKnown(task, outcome)) {
    const atMs = job.sinceStart(job.nowMs);
    const placing = { pod: pod.name, startMs: atMs, endMs: atMs };
    countLaunch(job, task, outcome.attempt, pod.node);
    record(job, outcome, { stage: task.stage, node: pod.node, placing }, 0);
  }
  apply(job, task, outcome, pod.node, pod);
}

/** Journals of AppMasters that lived at the same time may repeat or contradict each other. */
export function replayOutcome(job: Job, entry: Extract<JournalEntry, { type: "ended" }>): void {
  const { outcome, node, placing, durationMs } = entry;
  const task = job.graph.taskOf(outcome.attempt);
  if (!task || isKnown(task, outcome) || isAbandoned(task)) return;
  if ("result" in outcome && !isOfCurrentInputs(task, outcome.result)) return;
  if (hasRun(outcome) && durationMs > 0) addToPace(task, durationMs - (placing.waitedMs ?? 0));
  countLaunch(job, task, outcome.attempt, node);
  count(job, outcome, { stage: task.stage, node, placing }, durationMs);
  apply(job, task, outcome, node, undefined);
}

/** Why an outcome counts for nothing, through no fault of its task. */
function lossIn(task: Task, outcome: Outcome): string | undefined {
  if ("result" in outcome) return isOfCurrentInputs(task, outcome.result) ? undefined : STALE;
  const { isOutage, message } = outcome.failure;
  if (isOutage) return clip(`the storage went away while it wrote (${message})`);
  return isFailedRestore(outcome) ? clip(`its stored result cannot be used (${message})`) : undefined;
}

function isFailedRestore(outcome: Outcome): boolean {
  return "failure" in outcome && outcome.attempt.isRestore === true && !outcome.failure.isOutage;
}

/** Whether it did its task's work, and so tells how long that takes. */
function hasRun(outcome: Outcome): boolean {
  return "result" in outcome && !outcome.attempt.isRestore;
}

function addToPace({ stage: { pace }, spec }: Task, workedMs: number): void {
  pace.millis += workedMs;
  pace.bytes += spec.sizeBytes;
}

/** A task that has a result gains only from finding that same output again. */
function isWorthInheriting(task: Task, outcome: Outcome): boolean {
  if (lossIn(task, outcome) !== undefined) return false;
  if ("failure" in outcome) return task.result === undefined && !isKnown(task, outcome);
  if (task.result === undefined) return true;
  const isUnfound = task.holder === undefined && !isAbandoned(task);
  return isUnfound && outcome.isHeld === true && outcome.result.digest === task.result.digest;
}

function isKnown({ result, failures }: Task, { attempt }: Outcome): boolean {
  return result?.attemptId === attempt.id || failures.some(({ attemptId }) => attemptId === attempt.id);
}

function record(job: Job, outcome: Outcome, ending: Ending, durationMs: number): void {
  const kept = count(job, outcome, ending, durationMs);
  job.journal({ type: "ended", outcome: kept, node: ending.node, durationMs, placing: ending.placing });
}

function count({ tally }: Job, outcome: Outcome, ending: Ending, durationMs: number): Outcome {
  const role = tally.roles[outcome.attempt.role];
  if (!isPlanning(ending.stage) && !outcome.attempt.isRestore) {
    role.millis += durationMs;
    if ("result" in outcome) role.durations.add(durationMs);
  }
  return tally.history.addOutcome(outcome, ending);
}

function apply(job: Job, task: Task, outcome: Outcome, node: string, pod: Pod | undefined): void {
  if ("failure" in outcome) {
    acceptFailure(job, task, outcome.attempt, node, outcome.failure);
    return;
  }
  acceptResult(job, task, outcome.attempt, outcome.result, outcome.isHeld ? pod : undefined);
  // For a journal's sake: other results count as they are found, but one with files stands only once it is restored.
  if (outcome.attempt.isRestore && outcome.result.parts.length > 0) job.reuse.setSpared(task, true);
}
