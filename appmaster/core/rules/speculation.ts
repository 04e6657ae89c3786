/** Which stragglers get a backup attempt. Only those of the head can, since a reducer that waits for maps is not slow. */
import type { Job } from "../state/job.ts";
import type { Attempt, Stage } from "../state/model.ts";

const MIN_DONE_SHARE = 0.05;
const MIN_AGE_MS = 5000;
/** A backup must promise to be this much quicker, or noise alone would double the last wave. */
const SLOWNESS = 1.5;
const MIN_BACKUPS_AT_ONCE = 10;
const MAX_BACKUPS_PER_TASK = 2;

export function speculate(job: Job): void {
  const stage = job.graph.head;
  if (!stage || !maySpeculate(stage)) return;
  const running = [...stage.running];
  const doubled = running.filter(({ task }) => task.attempts.length > 1).length / 2;
  const room = Math.max(MIN_BACKUPS_AT_ONCE, running.length / 10) - doubled;
  const stragglers = running.filter((attempt) => isStraggler(attempt, job.nowMs));
  stragglers.sort((a, b) => a.fraction - b.fraction);
  for (const { task, ref } of stragglers.slice(0, Math.max(room, 0))) {
    task.backups++;
    stage.queue.add(task);
    job.graph.isStale = true;
    job.note(`${ref.id} is slow, and gets a backup`, task, ref.id);
  }
}

function maySpeculate({ spec, queue, count, tasks, pace }: Stage): boolean {
  const hasPeers = pace.bytes > 0 && count.withResult >= MIN_DONE_SHARE * tasks.length;
  return spec.speculative && queue.size === 0 && hasPeers;
}

function isStraggler({ task, baseline, fraction }: Attempt, nowMs: number): boolean {
  const elapsedMs = nowMs - baseline.atMs;
  if (task.attempts.length > 1 || task.backups >= MAX_BACKUPS_PER_TASK || elapsedMs < MIN_AGE_MS)
    return false;
  const { pace } = task.stage;
  const usualMs = (pace.millis / pace.bytes) * task.spec.sizeBytes;
  const gained = fraction - baseline.fraction;
  // One that shows no progress, or all of it, can be judged only by its age.
  const remainingMs = gained > 0 && fraction < 0.99 ? (elapsedMs * (1 - fraction)) / gained : elapsedMs;
  return remainingMs > SLOWNESS * usualMs || elapsedMs > 2 * SLOWNESS * usualMs;
}
