/** Which idle worker gets which task. */
import type { Role } from "../../api/names.ts";
import { launch } from "./attempts.ts";
import type { Job } from "./job.ts";
import type { Task, Worker } from "./model.ts";

export function assignTasks(job: Job): void {
  const interchangeable = job.view?.interchangeable ?? false;
  fillLocally(job);
  fill(job, "map", job.idle.map);
  if (interchangeable) fill(job, "map", job.idle.reduce);
  fill(job, "reduce", job.idle.reduce);
  // A reducer would sit on the map pod, and wait for the very maps that it keeps from running.
  if (interchangeable && job.waiting("map") === 0) fill(job, "reduce", job.idle.map);
}

/** First, so that no worker takes a map from a free one that has its data. A map that runs again is more urgent. */
function fillLocally(job: Job): void {
  if (!job.locality.isKnown) return;
  for (const worker of job.idle.map) {
    if (job.demand("map") === 0 || job.tasks.map.first(() => true)?.launches !== 0) return;
    const task = job.locality.nextOn(worker.node);
    if (task) launch(job, worker, task);
  }
}

function fill(job: Job, role: Role, idle: ReadonlySet<Worker>): void {
  for (const worker of idle) {
    if (job.demand(role) === 0) return;
    const task = job.tasks[role].first((candidate) => suits(job, candidate, worker));
    if (task) launch(job, worker, task);
  }
}

/**
 * A retry or a backup goes to another node if a worker there is free. A task's last attempt even waits for one
 * that is busy, so that a bad node alone cannot fail a job; but not for a reducer that waits for maps.
 */
function suits(job: Job, task: Task, worker: Worker): boolean {
  if (!wasTriedOn(task, worker.node)) return true;
  const isLastTry =
    task.failures.length === job.setup.policy[task.role].maxAttempts - 1 && task.attempts.length === 0;
  for (const other of job.workers.values()) {
    const isAble = other.isReady && (other.role === task.role || job.view?.interchangeable);
    const freesUp = !other.attempt || (isLastTry && !job.shuffling.has(other.attempt));
    if (isAble && freesUp && !wasTriedOn(task, other.node)) return false;
  }
  return true;
}

function wasTriedOn(task: Task, node: string): boolean {
  return (
    task.failures.some((failure) => failure.node === node) ||
    task.attempts.some(({ worker }) => worker.node === node)
  );
}
