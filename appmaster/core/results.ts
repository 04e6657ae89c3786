/** Which attempt's result stands for each task, and what follows when one changes or is lost. */

import { LIMITS } from "../../api/limits.ts";
import { ABANDONED_DIGEST, toggleInDigest } from "../../platform/digest.ts";
import type { AttemptRef, TaskResult } from "../../platform/protocol/task.ts";
import { chargeLoss, kill } from "./attempts.ts";
import type { Job } from "./job.ts";
import type { Result, Task, Worker } from "./model.ts";

/** Takes a result for a task that is not done. A journal's comes without a worker to serve its output. */
export function acceptResult(
  job: Job,
  task: Task,
  ref: AttemptRef,
  given: TaskResult,
  worker?: Worker,
): void {
  for (const observation of given.observations) job.observations.add(observation);
  const { digest, parts, finding } = given;
  const counters = job.counters.pack(given.counters);
  setResult(job, task, { attemptId: ref.id, digest, parts, counters, finding });
  checkTotals(job, given);
  if (task.role === "reduce" || job.setup.reducers === 0) {
    markDone(job, task);
    if (reopenIfStale(job, task) && worker)
      chargeLoss(job, task, "it read a map output that was since replaced");
  } else if (worker) {
    task.holder = worker;
    worker.outputs.add(task);
    job.catalog.push({
      state: "ready",
      map: task.index,
      attempt: ref.id,
      digest,
      slot: worker.slot,
      url: worker.url,
    });
    markDone(job, task);
  }
}

/** Limits that no attempt passes alone. */
function checkTotals(job: Job, { badRecord }: TaskResult): void {
  const { counters, setup } = job;
  if (counters.userCounters > LIMITS.userCounters) {
    const message = `The job has more than ${LIMITS.userCounters} counters. To count by key, emit the key.`;
    job.fail({ reason: "LimitExceeded", message });
  }
  if (setup.badRecords && counters.of("BAD_RECORDS") > setup.badRecords.max) {
    const { max, path } = setup.badRecords;
    const message = `More than map.maxBadRecords (${max}) records are bad, and are saved in ${path}. The last: ${badRecord}`;
    job.fail({ reason: "TaskFailed", message });
  }
}

/** Gives up a map under `maxFailedTasks`. Reducers take it to be empty. */
export function abandon(job: Job, task: Task): void {
  job.abandonedMaps++;
  setResult(job, task, { attemptId: undefined, digest: ABANDONED_DIGEST, parts: [], counters: [] });
  job.catalog.push({ state: "abandoned", map: task.index });
  markDone(job, task);
}

export function loseOutput(job: Job, task: Task): void {
  task.holder?.outputs.delete(task);
  task.holder = undefined;
  task.lostAtMs = job.nowMs;
  job.tasks.map.setDone(task, false);
  job.catalog.push({ state: "lost", map: task.index });
}

function markDone(job: Job, task: Task): void {
  job.tasks[task.role].setDone(task, true);
  for (const loser of task.attempts) kill(job, loser, "its task is done");
  if (task.role === "reduce" || !job.tasks.map.isComplete) return;
  // The last map is on the critical path, so reducers hear of it at once.
  for (const attempt of job.shuffling) {
    attempt.baseline = { atMs: job.nowMs, fraction: attempt.fraction };
    job.touched.add(attempt.worker);
  }
}

function setResult(job: Job, task: Task, result: Result): void {
  const old = task.result;
  task.result = result;
  job.counters.add(result.counters, 1);
  if (old) job.counters.add(old.counters, -1);
  else job.tasks[task.role].withResult++;
  if (task.role === "reduce" || old?.digest === result.digest) return;

  job.inputDigest = toggleInDigest(job.inputDigest, task.index, result.digest);
  if (old) {
    job.inputDigest = toggleInDigest(job.inputDigest, task.index, old.digest);
    const readers = [...job.tasks.reduce.running].filter(({ startedAtMs }) => startedAtMs <= task.lostAtMs);
    for (const reader of readers)
      kill(job, reader, `map task ${task.index} ran again and gave another output`);
  }
  if (job.hasAllMapResults) for (const reducer of job.tasks.reduce.tasks) reopenIfStale(job, reducer);
}

/** A reducer that read other map outputs than the current ones would lose or double their records. */
function reopenIfStale(job: Job, task: Task): boolean {
  const { result } = task;
  if (task.role === "map" || !result || !job.hasAllMapResults || result.digest === job.inputDigest)
    return false;
  job.counters.add(result.counters, -1);
  job.tasks.reduce.withResult--;
  job.tasks.reduce.setDone(task, false);
  task.result = undefined;
  job.note(`reduce task ${task.index} runs again: a map output that it read has changed`, task);
  return true;
}
