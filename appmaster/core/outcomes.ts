/** An attempt's outcome can be heard three ways: from its worker, from a journal, and again after a failover. */

import type { AttemptRecord } from "../../api/report.ts";
import type { Outcome } from "../../platform/protocol/task.ts";
import { countLaunch, detach } from "./attempts.ts";
import type { JournalEntry } from "./events.ts";
import { placingOf } from "./history.ts";
import type { Job } from "./job.ts";
import type { Attempt, Task, Worker } from "./model.ts";
import { acceptResult } from "./results.ts";
import { acceptFailure } from "./retries.ts";

export function replay(job: Job, entry: JournalEntry): void {
  if ("killed" in entry) {
    replayKill(job, entry.killed);
    return;
  }
  const { outcome, node, durationMs, placing } = entry;
  const task = taskOf(job, outcome);
  if (!task || isKnown(task, outcome)) return;
  job.history.add(outcome, node, placing);
  countLaunch(job, task, outcome.attempt, node);
  job.tasks[task.role].attemptCounts.millis += durationMs;
  if ("result" in outcome) job.tasks[task.role].durations.add(durationMs);
  if ("failure" in outcome) {
    if (!task.isDone) acceptFailure(job, task, outcome.attempt, node, outcome.failure);
  } else if (!task.isDone || task.role === "reduce") {
    // A reducer's later result was accepted because its earlier one had gone stale.
    acceptResult(job, task, outcome.attempt, outcome.result);
  }
}

function replayKill(job: Job, killed: AttemptRecord): void {
  const { tasks, attemptCounts } = job.tasks[killed.role];
  const task = tasks[killed.task];
  if (!task) return;
  job.history.ended.set(killed.id, killed);
  countLaunch(job, task, killed, killed.node);
  attemptCounts.killed++;
  attemptCounts.millis += killed.endMs - killed.startMs;
}

export function hearOutcome(job: Job, worker: Worker, outcome: Outcome): void {
  const task = taskOf(job, outcome);
  const attempt = worker.attempt?.ref.id === outcome.attempt.id ? worker.attempt : undefined;
  const placing = placingOf(job, worker, attempt);
  if (attempt) endAttempt(job, attempt, "result" in outcome);
  // Until a worker is ready, it speaks of a predecessor's attempts. After that, any other was killed.
  if (!task || task.isDone || (!attempt && worker.isReady)) return;

  const isNew = !isKnown(task, outcome);
  if (isNew) {
    const durationMs = attempt ? job.nowMs - attempt.startedAtMs : 0;
    const kept = job.history.add(outcome, worker.node, placing);
    job.effects.push({ type: "journal", entry: { outcome: kept, node: worker.node, durationMs, placing } });
    if ("result" in outcome) job.tasks[task.role].durations.add(durationMs);
    if (!attempt) countLaunch(job, task, outcome.attempt, worker.node);
  }
  if ("result" in outcome) acceptResult(job, task, outcome.attempt, outcome.result, worker);
  else if (isNew) acceptFailure(job, task, outcome.attempt, worker.node, outcome.failure);
}

function endAttempt(job: Job, attempt: Attempt, succeeded: boolean): void {
  const set = job.tasks[attempt.task.role];
  set.attemptCounts.millis += job.nowMs - attempt.startedAtMs;
  if (succeeded) {
    set.pace.millis += job.nowMs - attempt.baseline.atMs;
    set.pace.bytes += attempt.task.sizeBytes;
  }
  detach(job, attempt);
}

function taskOf(job: Job, { attempt }: Outcome): Task | undefined {
  return job.tasks[attempt.role].tasks[attempt.index];
}

function isKnown(task: Task, { attempt }: Outcome): boolean {
  return (
    task.result?.attemptId === attempt.id || task.failures.some(({ attemptId }) => attemptId === attempt.id)
  );
}
