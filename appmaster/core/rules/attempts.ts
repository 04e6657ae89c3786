/** How an attempt starts and ends, whatever came of it. */
import type { AttemptRef } from "../../../platform/protocol/task.ts";
import { attemptId } from "../../../platform/task-names.ts";
import type { Placing } from "../events.ts";
import type { Ending, Kill } from "../state/history.ts";
import type { Job } from "../state/job.ts";
import { machineOf } from "../state/locality.ts";
import { type Attempt, describeTask, type Pod, type Stage, type Task } from "../state/model.ts";

/** Far above bad luck, so that it ends only a job that cannot keep its pods. */
export const MAX_TASK_LOSSES = 20;

export function launch(job: Job, pod: Pod, task: Task): void {
  const { stage, index, launches: number } = task;
  const id = attemptId(stage.id, index, job.setup.epoch, number);
  const ref: AttemptRef = {
    id,
    group: stage.group.id,
    stage: stage.id,
    role: stage.spec.role,
    index,
    number,
  };
  if (task.storedAs !== undefined) ref.isRestore = true;
  attach(job, pod, task, ref, job.nowMs);
}

/** Gives an attempt a slot of the pod: a new attempt, or a predecessor's that runs there already. */
export function attach(job: Job, pod: Pod, task: Task, ref: AttemptRef, startedAtMs: number): Attempt {
  const { stage } = task;
  const attempt: Attempt = {
    ref,
    task,
    pod,
    startedAtMs,
    isBackup: task.attempts.length > 0,
    hasStarted: false,
    isShuffling: stage.shuffles !== undefined && !ref.isRestore,
    fraction: 0,
    baseline: { atMs: job.nowMs, fraction: 0 },
    unreachable: [],
    intake: undefined,
    log: undefined,
  };
  job.tally.history.forget(stage, ref);
  countLaunch(job, task, ref, pod.node);
  task.attempts = [...task.attempts, attempt];
  stage.queue.delete(task);
  for (const set of setsOf(job, attempt)) set.add(attempt);
  job.pods.refresh(pod);
  return attempt;
}

/** Frees the slot, and queues the task again if nothing else will finish it. */
export function detach(job: Job, attempt: Attempt): void {
  const { task, pod } = attempt;
  task.attempts = task.attempts.filter((other) => other !== attempt);
  for (const set of setsOf(job, attempt)) set.delete(attempt);
  if (task.isWanted && task.attempts.length === 0) task.stage.queue.add(task);
  pod.idleSinceMs = job.nowMs;
  job.pods.refresh(pod);
}

/** Ends an attempt through no fault of its task, so it uses up none of the task's attempts. */
export function kill(job: Job, attempt: Attempt, cause: string): void {
  const { ref, task } = attempt;
  const ending = endingOf(job, attempt);
  job.note(`killed ${ref.id}: ${cause}`, task, ref.id);
  const log = countKill(job, ref, ending, { cause, log: attempt.log });
  job.journal({ type: "killed", attempt: ref, node: ending.node, cause, placing: ending.placing, log });
  detach(job, attempt);
  job.graph.isStale ||= task.isQueued;
}

/** Planning tasks and restores are left out, so that the counter is that of the job's own maps. */
export function countLaunch(
  { tally }: Job,
  task: Task,
  { number, isRestore }: AttemptRef,
  node: string,
): void {
  task.launches = Math.max(task.launches, number + 1);
  if (isPlanning(task.stage) || isRestore) return;
  tally.roles[task.stage.spec.role].launched++;
  const { hosts = [] } = task.spec;
  if (hosts.length === 0) return;
  const isLocal = hosts.some((host) => machineOf(host) === machineOf(node));
  tally.localLaunches = (tally.localLaunches ?? 0) + Number(isLocal);
}

/** Returns the attempt's log, if there is room for it. */
export function countKill({ tally }: Job, ref: AttemptRef, ending: Ending, kill: Kill): string | undefined {
  const log = tally.history.addKill(ref, ending, kill);
  if (ref.isRestore) return log;
  tally.roles[ref.role].killed++;
  tally.roles[ref.role].millis += ending.placing.endMs - ending.placing.startMs;
  return log;
}

export function chargeLoss(job: Job, task: Task, cause: string): void {
  if (++task.losses <= MAX_TASK_LOSSES) return;
  const message = `The work of ${describeTask(task)} was lost ${task.losses} times, the last time because ${cause}. Check the nodes, and the network between pods.`;
  job.fail({ reason: "TooManyLosses", message });
}

/** A reducer that can do nothing until more maps are done. */
export function isBlocked({ isShuffling, task }: Attempt): boolean {
  return isShuffling && task.stage.shuffles?.count.wanted !== 0;
}

export function isPlanning({ spec }: Stage): boolean {
  return spec.output === "answer";
}

/** Where and when an attempt has run so far. */
export function endingOf(job: Job, attempt: Attempt): Ending {
  const { pod, task } = attempt;
  const startMs = job.sinceStart(attempt.startedAtMs);
  const workFromMs = job.sinceStart(isBlocked(attempt) ? job.nowMs : attempt.baseline.atMs);
  const hasWaited = task.stage.shuffles !== undefined && workFromMs > startMs;
  const placing: Placing = {
    pod: pod.name,
    startMs,
    endMs: job.sinceStart(job.nowMs),
    waitedMs: hasWaited ? workFromMs - startMs : undefined,
    percent: Math.floor(100 * attempt.fraction),
    isBackup: attempt.isBackup || undefined,
  };
  return { stage: task.stage, node: pod.node, placing };
}

function setsOf({ graph }: Job, { task, pod, ref }: Attempt): Set<Attempt>[] {
  return [task.stage.running, pod.attempts, graph.running[ref.role]];
}
