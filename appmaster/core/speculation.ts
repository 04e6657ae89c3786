/** Which stragglers get a backup attempt. */
import { ROLES, type Role } from "../../api/names.ts";
import type { Job } from "./job.ts";
import type { Attempt } from "./model.ts";

const MIN_DONE_SHARE = 0.05;
const MIN_AGE_MS = 5000;
/** A backup must promise to be this much quicker, or noise alone would double the last wave. */
const SLOWNESS = 1.5;
const MIN_BACKUPS_AT_ONCE = 10;
const MAX_BACKUPS_PER_TASK = 2;

export function speculate(job: Job): void {
  for (const role of ROLES) {
    if (!maySpeculate(job, role)) continue;
    const set = job.tasks[role];
    const running = [...set.running];
    const doubled = running.filter(({ task }) => task.attempts.length > 1).length / 2;
    const room = Math.max(MIN_BACKUPS_AT_ONCE, running.length / 10) - doubled;
    const stragglers = running
      .filter((attempt) => isStraggler(job, attempt))
      .sort((a, b) => a.fraction - b.fraction);
    for (const { task, ref } of stragglers.slice(0, Math.max(room, 0))) {
      task.backups++;
      set.enqueue(task);
      job.note(`${ref.id} is slow, and gets a backup`, ref);
    }
  }
}

function maySpeculate(job: Job, role: Role): boolean {
  const { queued, done, total, pace } = job.tasks[role];
  const hasPeers = pace.bytes > 0 && done >= MIN_DONE_SHARE * total;
  // A reducer that waits for maps is not slow.
  const isFair = role === "map" || job.tasks.map.isComplete;
  return job.setup.policy[role].speculative && queued === 0 && hasPeers && isFair;
}

function isStraggler(job: Job, { task, baseline, fraction }: Attempt): boolean {
  const elapsedMs = job.nowMs - baseline.atMs;
  if (task.attempts.length > 1 || task.backups >= MAX_BACKUPS_PER_TASK || elapsedMs < MIN_AGE_MS)
    return false;
  const { pace } = job.tasks[task.role];
  const usualMs = (pace.millis / pace.bytes) * task.sizeBytes;
  const gained = fraction - baseline.fraction;
  // One that shows no progress, or all of it, can be judged only by its age.
  const remainingMs = gained > 0 && fraction < 0.99 ? (elapsedMs * (1 - fraction)) / gained : elapsedMs;
  return remainingMs > SLOWNESS * usualMs || elapsedMs > 2 * SLOWNESS * usualMs;
}
