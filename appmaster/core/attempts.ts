/** How an attempt starts and ends, whatever came of it. */
import type { AttemptRef } from "../../platform/protocol/task.ts";
import { recordSoFar } from "./history.ts";
import type { Job } from "./job.ts";
import { type Attempt, describeTask, type Task, type Worker } from "./model.ts";

/** Far above bad luck, so that it ends only a job that cannot keep its pods. */
export const MAX_TASK_LOSSES = 20;

export function launch(job: Job, worker: Worker, task: Task): void {
  const { role, index, launches: number } = task;
  const { attemptPrefix = "", epoch } = job.setup;
  const id = `${attemptPrefix}${role}-${index}-${epoch}-${number}`;
  attach(job, worker, task, { id, role, index, number }, job.nowMs);
}

/** Makes an attempt the worker's: a new one, or a predecessor's that it is running already. */
export function attach(job: Job, worker: Worker, task: Task, ref: AttemptRef, startedAtMs: number): Attempt {
  const set = job.tasks[task.role];
  const baseline = { atMs: job.nowMs, fraction: 0 };
  const isBackup = task.attempts.length > 0;
  job.history.ended.delete(ref.id);
  const attempt: Attempt = {
    ref,
    task,
    worker,
    startedAtMs,
    isBackup,
    hasStarted: false,
    fraction: 0,
    baseline,
    unreachable: [],
  };
  countLaunch(job, task, ref, worker.node);
  task.attempts.push(attempt);
  set.dequeue(task);
  set.running.add(attempt);
  if (task.role === "reduce") job.shuffling.add(attempt);
  worker.attempt = attempt;
  job.idle[worker.role].delete(worker);
  job.touched.add(worker);
  return attempt;
}

export function countLaunch(job: Job, task: Task, ref: Pick<AttemptRef, "number">, node: string): void {
  task.launches = Math.max(task.launches, ref.number + 1);
  job.tasks[task.role].attemptCounts.launched++;
  job.locality.countLaunch(task, node);
}

/** Frees the worker, and queues the task again if nothing else will finish it. */
export function detach(job: Job, attempt: Attempt): void {
  const { task, worker } = attempt;
  const set = job.tasks[task.role];
  task.attempts = task.attempts.filter((other) => other !== attempt);
  set.running.delete(attempt);
  job.shuffling.delete(attempt);
  if (!task.isDone && task.attempts.length === 0) set.enqueue(task);
  worker.attempt = undefined;
  worker.idleSinceMs = job.nowMs;
  if (worker.isReady) job.idle[worker.role].add(worker);
  job.touched.add(worker);
}

/** Ends an attempt through no fault of its task, so it uses up none of the task's attempts. */
export function kill(job: Job, attempt: Attempt, why: string): void {
  const counts = job.tasks[attempt.task.role].attemptCounts;
  counts.killed++;
  counts.millis += job.nowMs - attempt.startedAtMs;
  job.note(`killed ${attempt.ref.id}: ${why}`, attempt.ref);
  const killed = { ...recordSoFar(job, attempt, "killed"), cause: why };
  job.history.ended.set(killed.id, killed);
  job.effects.push({ type: "journal", entry: { killed } });
  detach(job, attempt);
}

export function chargeLoss(job: Job, task: Task, why: string): void {
  if (++task.losses <= MAX_TASK_LOSSES) return;
  const message = `The work of ${describeTask(task)} was lost ${task.losses} times, the last time because ${why}. Check the nodes, and the network between pods.`;
  job.fail({ reason: "TooManyLosses", message });
}
