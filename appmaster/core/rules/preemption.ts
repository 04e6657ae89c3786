/** Where other work holds the room that the head needs, it has to give some up. */
import type { Job } from "../state/job.ts";
import { type Pod, type Stage, tasksPerPod } from "../state/model.ts";
import { freeSlots } from "../state/pod-set.ts";
import { kill } from "./attempts.ts";
import { demandOf } from "./demand.ts";
import { cheapestFirst } from "./pod-requests.ts";
import { drainPod } from "./pods.ts";

/** Long enough for a pod to start, or for a released pod's room to come free. */
const PATIENCE_MS = 10_000;

export function makeRoom(job: Job): void {
  const { head, follower } = job.graph;
  if (!head || demandOf(job, head) === 0) return;
  const usable = job.pods.all.filter(
    ({ pool, isDraining }) => pool.shape === head.spec.pool.shape && !isDraining,
  );
  if (follower?.spec.pool.shape === head.spec.pool.shape) preemptReducers(job, head, follower, usable);
  if (isShutOut(job, usable)) releaseOther(job, head);
}

/** Waiting reducers give borrowed map pods back, and even their own pods if no map runs at all. */
function preemptReducers(job: Job, maps: Stage, reducers: Stage, usable: readonly Pod[]): void {
  const isArriving = ({ pool, isReady, unschedulableSinceMs, requestedAtMs }: Pod): boolean =>
    pool === maps.spec.pool &&
    !isReady &&
    unschedulableSinceMs === undefined &&
    job.nowMs - requestedAtMs < PATIENCE_MS;
  const arriving = usable.filter(isArriving).length * tasksPerPod(maps);
  const free = usable.reduce((sum, pod) => sum + freeSlots(pod, maps), 0);
  const unplaced = demandOf(job, maps) - arriving - free;
  if (unplaced <= 0) return;
  const youngestFirst = [...reducers.running].filter(({ isShuffling }) => isShuffling).reverse();
  const borrowers = youngestFirst.filter(({ pod }) => pod.pool === maps.spec.pool);
  const isStarved = borrowers.length + arriving + maps.running.size === 0;
  const victims = isStarved ? youngestFirst.slice(0, Math.ceil(youngestFirst.length / 2)) : borrowers;
  // A map may not share its pod with as many tasks as the reducers do, so each pod is cleared whole.
  const pods = new Set(victims.slice(0, unplaced).map(({ pod }) => pod));
  for (const victim of youngestFirst) if (pods.has(victim.pod)) kill(job, victim, "a map needs its pod");
}

function isShutOut({ nowMs, pods }: Job, usable: readonly Pod[]): boolean {
  const hasWaitedLong = (sinceMs: number | undefined): boolean =>
    sinceMs !== undefined && nowMs - sinceMs >= PATIENCE_MS;
  if (!hasWaitedLong(pods.madeRoomAtMs) || pods.all.some(({ isDraining }) => isDraining)) return false;
  return usable.every(({ unschedulableSinceMs }) => hasWaitedLong(unschedulableSinceMs));
}

/** Pods of other steps go first. Reducers never take their maps' last pod, which has to run them again and serve them. */
function releaseOther(job: Job, head: Stage): void {
  const mapShape = head.shuffles?.spec.pool.shape;
  const others = job.pods.all.filter(({ pool }) => pool.shape !== head.spec.pool.shape);
  const ofMaps = others.filter(({ pool }) => pool.shape === mapShape);
  const strangers = others.filter(({ pool }) => pool.shape !== mapShape);
  const [victim] = [...cheapestFirst(strangers), ...cheapestFirst(ofMaps).slice(0, -1)];
  if (!victim) return;
  if (victim.pool.shape === mapShape) job.pods.ceilings.set(mapShape, ofMaps.length - 1);
  job.pods.madeRoomAtMs = job.nowMs;
  drainPod(job, victim);
}
