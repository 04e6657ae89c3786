/** Which free slot gets which task. */
import type { Pool } from "../../../platform/pools.ts";
import type { Job } from "../state/job.ts";
import { Locality, machineOf } from "../state/locality.ts";
import type { Pod, Stage, Task } from "../state/model.ts";
import { freeSlots, takesWork } from "../state/pod-set.ts";
import { hasItsInputs } from "./assignments.ts";
import { launch } from "./attempts.ts";
import { demandOf, runnableStages } from "./demand.ts";

export function assignTasks(job: Job): void {
  const [head, follower] = runnableStages(job);
  if (head) assignStage(job, head, poolsOfHead(job, head, job.graph.follower));
  if (!head || !follower) return;
  // A reducer would sit on a map pod, and wait for the very maps that it keeps from running.
  const mayBorrow = head.queue.size === 0;
  assignStage(job, follower, mayBorrow ? job.pods.poolsFor(follower) : [follower.spec.pool]);
}

/** Reduce pods that hold maps' outputs could not give their places to reducers of another shape. */
function poolsOfHead({ pods }: Job, head: Stage, follower: Stage | undefined): Pool[] {
  const { pool } = head.spec;
  const needsTheirPlaces = follower !== undefined && follower.spec.pool.shape !== pool.shape;
  return needsTheirPlaces && pods.hasWorking(pool) ? [pool] : pods.poolsFor(head);
}

/** A task's data lies on the pod that made its part, or on the machines that store its blocks. */
export function localityOf(stage: Stage): Locality<Task> {
  const placesOf = ({ source, spec }: Task): string[] =>
    source?.holder ? [podPlace(source.holder)] : (spec.hosts ?? []).map(machineOf);
  stage.locality ??= new Locality(stage.tasks, placesOf);
  return stage.locality;
}

function assignStage(job: Job, stage: Stage, pools: readonly Pool[]): void {
  if (demandOf(job, stage) === 0) return;
  const locality = localityOf(stage);
  const local = (pod: Pod): Task | undefined =>
    locality.untriedAt(podPlace(pod)).at(-1) ?? locality.untriedAt(machineOf(pod.node)).at(-1);
  // Local tasks go first, so that no pod takes one from a free pod that has its data. A task that runs again is more urgent.
  const isDue = (task: Task): boolean => task.retryAtMs <= job.nowMs;
  const isNextUntried = (): boolean => stage.queue.first(isDue)?.launches === 0;
  if (locality.isKnown) fill(job, stage, pools, (pod) => (isNextUntried() ? local(pod) : undefined));
  fill(job, stage, pools, (pod) => stage.queue.first((task) => isDue(task) && suits(job, task, pod, pools)));
}

/** A pod that still has room after a launch goes to the end of its set, so tasks spread over the pods. */
function fill(job: Job, stage: Stage, pools: readonly Pool[], choose: (pod: Pod) => Task | undefined): void {
  for (const pool of pools) {
    for (const pod of job.pods.withRoom(pool)) {
      if (demandOf(job, stage) === 0) return;
      const task = freeSlots(pod, stage) > 0 ? choose(pod) : undefined;
      if (task && hasItsInputs(task)) launch(job, pod, task);
    }
  }
}

/**
 * A retry or a backup goes to another node if a slot there is free. A task's last attempt even waits for one
 * that is busy, so that a bad node alone cannot fail a job; but not for a reducer that waits for maps.
 */
function suits(job: Job, task: Task, pod: Pod, pools: readonly Pool[]): boolean {
  if (!wasTriedOn(task, pod.node)) return true;
  const { stage } = task;
  const isLastTry = task.failures.length === stage.spec.maxAttempts - 1 && task.attempts.length === 0;
  const isBetter = (other: Pod): boolean => {
    const isAble = takesWork(other) && pools.includes(other.pool);
    if (!isAble || wasTriedOn(task, other.node)) return false;
    const freesUp = [...other.attempts].every(({ isShuffling }) => !isShuffling);
    return freeSlots(other, stage) > 0 || (isLastTry && freesUp);
  };
  return !job.pods.all.some(isBetter);
}

function wasTriedOn(task: Task, node: string): boolean {
  return (
    task.failures.some((failure) => failure.node === node) ||
    task.attempts.some(({ pod }) => pod.node === node)
  );
}

/** No machine's name has a slash. */
function podPlace({ name }: Pod): string {
  return `/${name}`;
}
