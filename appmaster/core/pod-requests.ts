/** Which pods the job wants. */
import { ROLES, type Role } from "../../api/names.ts";
import type { View } from "../../platform/protocol/control.ts";
import type { Job } from "./job.ts";
import type { Worker } from "./model.ts";
import { releaseWorker, requestWorker } from "./workers.ts";

const IDLE_MS = 30_000;

export function planPods(job: Job, { limits }: View): void {
  releaseUseless(job);
  const roleLimits = { map: Math.min(limits.map, job.mapPodCeiling), reduce: limits.reduce };
  for (const role of ROLES) shed(job, workersOf(job, role), roleLimits[role], `${role}.maxPods was lowered`);
  shed(job, [...job.workers.values()], limits.total, "another job needs the room");

  for (const role of ROLES) {
    const pods = workersOf(job, role);
    const coming = pods.filter((worker) => !worker.isReady);
    const room = Math.min(roleLimits[role] - pods.length, limits.total - job.workers.size);
    const change = Math.min(shortfall(job, role) - coming.length, room);
    for (let i = 0; i < change; i++) requestWorker(job, role);
    if (change < 0) shed(job, coming, coming.length + change, "it is not needed");
  }
}

/** How many more workers of a role would have work now. */
function shortfall(job: Job, role: Role): number {
  // Where pods are scarce, the next one must go to a map.
  const isMapCrowded = (): boolean =>
    workersOf(job, "map").some((worker) => worker.crowdedSinceMs !== undefined);
  if (role === "reduce" && job.waiting("map") > 0 && isMapCrowded()) return 0;
  return Math.max(job.demand(role) - job.idle[role].size, 0);
}

function releaseUseless(job: Job): void {
  const avoided = job.nodes.avoided;
  for (const worker of job.workers.values()) {
    if (!worker.isReady) continue;
    const isSpare = !worker.attempt && worker.outputs.size === 0 && job.nowMs - worker.idleSinceMs >= IDLE_MS;
    if (avoided.includes(worker.node)) releaseWorker(job, worker, `tasks keep failing on ${worker.node}`);
    else if (isSpare && job.workers.size > 1) releaseWorker(job, worker, "it has nothing to do");
  }
}

/** Releases all but `keep` of these workers, starting with those whose loss costs least. */
export function shed(job: Job, workers: readonly Worker[], keep: number, why: string): void {
  if (workers.length <= keep) return;
  // Reversed, so that of equals the newest goes first.
  const cheapestFirst = workers.toReversed().sort((a, b) => cost(a) - cost(b));
  for (const worker of cheapestFirst.slice(0, workers.length - keep)) releaseWorker(job, worker, why);
}

function cost(worker: Worker): number {
  if (!worker.isReady) return worker.crowdedSinceMs === undefined ? -1 : -2;
  return worker.outputs.size + (worker.attempt ? 0.5 + worker.attempt.fraction : 0);
}

export function workersOf(job: Job, role: Role): Worker[] {
  return [...job.workers.values()].filter((worker) => worker.role === role);
}
