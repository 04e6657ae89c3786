import type { JobFailure } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import type { Purpose } from "../../../api/report.ts";
import type { AttemptRef, TaskFailure } from "../../../platform/protocol/task.ts";
import { backoffMs } from "../../../platform/retry.ts";
import type { Job } from "../state/job.ts";
import { describeTask, type Stage, type Task } from "../state/model.ts";
import { isAbandoned } from "./outputs.ts";
import { abandon } from "./results.ts";

const LONGEST_RETRY_WAIT_MS = 60_000;

const DOING: Record<Purpose, string> = {
  exports: "loading the module's steps",
  splits: "asking the module's inputFormat for its splits",
  lines: "counting lines for linesPerSplit",
  quotes: "following the quotes of the CSV files that are split",
  columns: "looking for the columns that parquet.columns lists",
  keys: "sampling the map's keys for sort.total",
  output: "writing the loop's result to the output",
};

/** What a stage does, unless it is simply its step's maps or reducers. */
export function purposeOf({ spec: { place } }: Stage): string | undefined {
  return place.kind === "map" || place.kind === "reduce" ? undefined : DOING[place.kind];
}

/** Whether some of a stage's tasks are held back after a failure, and not for want of a slot. */
export function awaitsRetry({ nowMs }: Job, stage: Stage): boolean {
  return nowMs < stage.retryAtMs;
}

/** Counts a failed attempt against its task and its node, and decides whether the job goes on. */
export function acceptFailure(
  job: Job,
  task: Task,
  ref: AttemptRef,
  node: string,
  failure: TaskFailure,
): void {
  const { stage } = task;
  task.failures = [...task.failures, { attemptId: ref.id, node }];
  // What failed the attempt, such as a service that it calls, may need time to recover.
  const backoff = { firstMs: job.setup.pace.retryMs, longestMs: LONGEST_RETRY_WAIT_MS };
  task.retryAtMs = job.nowMs + backoffMs(backoff, task.failures.length);
  stage.retryAtMs = Math.max(stage.retryAtMs, task.retryAtMs);
  stage.failedAttempts++;
  job.tally.roles[ref.role].failed++;
  job.pods.blocklist.blame(node, task);
  job.graph.isStale = true;
  job.tally.lastFailure = clip(`Attempt ${ref.number} of ${describeTask(task)} failed: ${failure.message}`);
  job.note(job.tally.lastFailure, task, ref.id);

  if (failure.fatal !== undefined)
    failJob(job, stage, { reason: failure.fatal, message: fatalMessage(task, failure) });
  else if (mayRetry(task, failure) || isAbandoned(task)) return;
  else if (stage.count.abandoned < stage.spec.maxFailedTasks) abandon(job, task);
  else failJob(job, stage, { reason: "TaskFailed", message: spentMessage(task, failure) });
}

function mayRetry(task: Task, { isPermanent }: TaskFailure): boolean {
  return !isPermanent && task.failures.length < task.stage.spec.maxAttempts;
}

function fatalMessage(task: Task, { message }: TaskFailure): string {
  return task.stage.spec.place.step === undefined ? message : `In ${describeTask(task)}: ${message}`;
}

function spentMessage(task: Task, { message }: TaskFailure): string {
  const count = task.failures.length;
  const times = count === 1 ? "failed" : `failed ${count} times, the last time with`;
  const beyond = task.stage.spec.maxFailedTasks > 0 ? "\nThat is one more than map.maxFailedTasks." : "";
  return `The ${describeTask(task)} ${times}: ${message}${beyond}`;
}

function failJob(job: Job, stage: Stage, { reason, message }: JobFailure): void {
  const purpose = purposeOf(stage);
  job.fail({ reason, message: purpose === undefined ? message : `While ${purpose}: ${message}` });
}
