/** Which pods the job wants. */

import { ROLES } from "../../../api/names.ts";
import type { Pool } from "../../../platform/pools.ts";
import type { View } from "../../../platform/protocol/control.ts";
import type { Job } from "../state/job.ts";
import { machineOf } from "../state/locality.ts";
import { type Pod, type Stage, tasksPerPod } from "../state/model.ts";
import { freeSlots } from "../state/pod-set.ts";
import { demandOf, runnableStages } from "./demand.ts";
import { drainPod, releaseIfDrained, releasePod } from "./pods.ts";
import { localityOf } from "./scheduling.ts";
import { isAllStored, isBeingRead } from "./uploads.ts";

const IDLE_MS = 30_000;

type Limits = View["limits"];

export function planPods(job: Job, { limits, vacate }: View): void {
  releaseUseless(job);
  for (const role of ROLES) {
    const pods = job.pods.all.filter(({ pool }) => pool.role === role);
    shed(job, pods, limits[role], `${role}.maxPods was lowered`);
  }
  shed(job, job.pods.all, limits.total, "another job needs the room", vacate);

  const wanted = new Map(runnableStages(job).map((stage) => [stage.spec.pool, shortfall(job, stage)]));
  withdrawUnneeded(job, wanted);
  for (const stage of runnableStages(job)) request(job, stage, wanted.get(stage.spec.pool) ?? 0, limits);
}

/** How many more pods of a stage's pool would have work now. */
function shortfall(job: Job, stage: Stage): number {
  const { head } = job.graph;
  const isUnschedulable = (pod: Pod): boolean =>
    pod.pool === head?.spec.pool && pod.unschedulableSinceMs !== undefined;
  // Where pods are scarce, the next one must go to a map.
  if (head && stage !== head && head.queue.size > 0 && job.pods.all.some(isUnschedulable)) return 0;
  let unplaced = demandOf(job, stage);
  for (const pod of job.pods.withRoom(stage.spec.pool)) unplaced -= freeSlots(pod, stage);
  return Math.max(Math.ceil(unplaced / tasksPerPod(stage)), 0);
}

function request(job: Job, stage: Stage, wanted: number, limits: Limits): void {
  if (wanted === 0) return;
  const { pods, setup } = job;
  const { pool } = stage.spec;
  const count = (matches: (pod: Pod) => boolean): number => pods.all.filter(matches).length;
  const ceiling = pods.ceilings.get(pool.shape) ?? Number.POSITIVE_INFINITY;
  const missing = Math.min(
    wanted - count((pod) => pod.pool === pool && !pod.isReady),
    ceiling - count((pod) => pod.pool.shape === pool.shape),
  );
  const roomInRole = (): number => limits[pool.role] - count((pod) => pod.pool.role === pool.role);
  const roomInJob = (): number => limits.total - pods.size;
  const ownShapes = stage.group.stages.map(({ spec }) => spec.pool.shape);
  evict(
    job,
    stage,
    missing - roomInRole(),
    (other) => other.role === pool.role && other.shape !== pool.shape,
  );
  evict(
    job,
    stage,
    Math.min(missing, roomInRole()) - roomInJob(),
    (other) => !ownShapes.includes(other.shape),
  );
  const granted = Math.min(missing, roomInRole(), roomInJob());
  for (let i = 0; i < granted; i++)
    pods.add(pods.newName(pool, setup.epoch), pool, job.nowMs, hostFor(job, stage));
}

/** Makes room under the job's limits, at the cost of pods that were made for other steps. */
function evict(job: Job, stage: Stage, count: number, isInTheWay: (pool: Pool) => boolean): void {
  if (count <= 0) return;
  const { all } = job.pods;
  const others = all.filter(({ pool }) => isInTheWay(pool));
  const leaving = others.filter(({ isDraining }) => isDraining).length;
  const hasPod = all.some(({ pool, isDraining }) => pool.shape === stage.spec.pool.shape && !isDraining);
  // Work that cannot be copied is given up only for a head that has no pod at all.
  const mayCostWork = stage === job.graph.head && !hasPod;
  const victims = cheapestFirst(
    others.filter((pod) => !pod.isDraining && (mayCostWork || !hasWorkInHand(pod))),
  );
  const most = victims.filter((pod) => !hasWorkInHand(pod)).length || Number(leaving === 0);
  for (const pod of victims.slice(0, Math.max(Math.min(count - leaving, most), 0))) drainPod(job, pod);
}

function hasWorkInHand({ attempts, outputs }: Pod): boolean {
  return attempts.size > 0 || [...outputs.keys()].some(({ spec }) => spec.output === "shuffle");
}

/** A pod that is starting is left to start while more groups may follow, since the next one will likely want it. */
function withdrawUnneeded(job: Job, wanted: ReadonlyMap<Pool, number>): void {
  const isLastGroup = job.graph.current?.stages.at(-1)?.spec.output === "parts";
  const mayServeLater = ({ unschedulableSinceMs, requestedAtMs }: Pod): boolean =>
    !isLastGroup && unschedulableSinceMs === undefined && job.nowMs - requestedAtMs < IDLE_MS;
  const coming = job.pods.all.filter(({ isReady }) => !isReady);
  for (const pool of new Set(coming.map((pod) => pod.pool))) {
    const own = coming.filter((pod) => pod.pool === pool);
    const surplus = cheapestFirst(own).slice(0, Math.max(own.length - (wanted.get(pool) ?? 0), 0));
    for (const pod of surplus) if (!mayServeLater(pod)) releasePod(job, pod, "it is not needed");
  }
}

function releaseUseless(job: Job): void {
  const { avoided } = job.pods.blocklist;
  for (const pod of job.pods.all) {
    if (!pod.isReady) continue;
    const isIdle = pod.attempts.size === 0 && job.nowMs - pod.idleSinceMs >= IDLE_MS;
    const isSpare = isIdle && !isBeingRead(pod) && isAllStored(pod);
    if (avoided.includes(pod.node)) releasePod(job, pod, `tasks keep failing on ${pod.node}`);
    else if (isSpare && job.pods.size > 1) releasePod(job, pod, "it has nothing to do");
    else releaseIfDrained(job, pod);
  }
}

/** Releases all but `keep` of these pods. Of those that are ready, the ones on these nodes go first. */
function shed(
  job: Job,
  pods: readonly Pod[],
  keep: number,
  cause: string,
  nodes: readonly string[] = [],
): void {
  if (pods.length <= keep) return;
  const isElsewhere = ({ isReady, node }: Pod): number => Number(isReady && !nodes.includes(node));
  const inOrder = cheapestFirst(pods).sort((a, b) => isElsewhere(a) - isElsewhere(b));
  for (const pod of inOrder.slice(0, pods.length - keep)) releasePod(job, pod, cause);
}

/** By what their loss costs. Of equals, the newest comes first. */
export function cheapestFirst(pods: readonly Pod[]): Pod[] {
  return pods
    .toReversed()
    .sort((a, b) => Number(hasWorkInHand(a)) - Number(hasWorkInHand(b)) || cost(a) - cost(b));
}

function cost(pod: Pod): number {
  if (!pod.isReady) return pod.unschedulableSinceMs === undefined ? -1 : -2;
  let total = 0;
  for (const tasks of pod.outputs.values()) total += tasks.size;
  for (const { fraction } of pod.attempts) total += 0.5 + fraction;
  return total;
}

/** The machine on which one more pod would have the most of a stage's data to itself. */
function hostFor(job: Job, stage: Stage): string | undefined {
  const locality = localityOf(stage);
  if (!locality.isKnown) return undefined;
  const machines = job.pods.all
    .filter(({ pool }) => pool === stage.spec.pool)
    .map(({ node, preferredHost = "" }) => machineOf(node || preferredHost));
  const podsOn = new Map<string, number>();
  for (const machine of machines) podsOn.set(machine, (podsOn.get(machine) ?? 0) + 1);
  let best: { host?: string; share: number } = { share: 0 };
  for (const place of locality.places) {
    const tasks = locality.untriedAt(place);
    const host = tasks[0]?.spec.hosts?.find((name) => machineOf(name) === place);
    const share = tasks.length / ((podsOn.get(place) ?? 0) + 1);
    if (host !== undefined && share > best.share) best = { host, share };
  }
  return best.host;
}
