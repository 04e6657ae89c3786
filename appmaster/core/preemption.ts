/** Where one role holds the room that the other needs, it has to give some up. */
import type { Role } from "../../api/names.ts";
import type { View } from "../../platform/protocol/control.ts";
import { kill } from "./attempts.ts";
import type { Job } from "./job.ts";
import { shed, workersOf } from "./pod-requests.ts";

/** Long enough for a pod to start, or for a released pod's room to come free. */
const PATIENCE_MS = 10_000;

export function makeRoom(job: Job, { interchangeable }: View): void {
  if (interchangeable) {
    preemptReducers(job);
  } else if (isShutOut(job, "map")) {
    releaseOne(job, "reduce", 0);
  } else if (job.tasks.map.isComplete && isShutOut(job, "reduce")) {
    // Never the last: it has to run the released pods' maps again, and to serve them.
    job.mapPodCeiling = releaseOne(job, "map", 1) ?? job.mapPodCeiling;
  }
}

/** Waiting reducers give borrowed map pods back, and even their own pods if no map runs at all. */
function preemptReducers(job: Job): void {
  const arriving = workersOf(job, "map").filter(
    (worker) =>
      !worker.isReady &&
      worker.crowdedSinceMs === undefined &&
      job.nowMs - worker.requestedAtMs < PATIENCE_MS,
  );
  const unplaced = job.demand("map") - arriving.length - job.idle.map.size - job.idle.reduce.size;
  if (unplaced <= 0) return;
  const youngestFirst = [...job.shuffling].reverse();
  const borrowers = youngestFirst.filter(({ worker }) => worker.role === "map");
  const isStarved = borrowers.length + arriving.length + job.tasks.map.running.size === 0;
  const victims = isStarved ? youngestFirst.slice(0, Math.ceil(youngestFirst.length / 2)) : borrowers;
  for (const victim of victims.slice(0, unplaced)) kill(job, victim, "a map needs its pod");
}

function isShutOut(job: Job, role: Role): boolean {
  const hasWaitedLong = (sinceMs: number | undefined): boolean =>
    sinceMs !== undefined && job.nowMs - sinceMs >= PATIENCE_MS;
  if (job.demand(role) === 0 || !hasWaitedLong(job.madeRoomAtMs)) return false;
  return workersOf(job, role).every((worker) => hasWaitedLong(worker.crowdedSinceMs));
}

/** Returns how many pods of the role are left, if it released one. */
function releaseOne(job: Job, role: Role, keepAtLeast: number): number | undefined {
  const workers = workersOf(job, role);
  if (workers.length <= keepAtLeast) return undefined;
  shed(job, workers, workers.length - 1, "a pod of the other role needs the room");
  job.madeRoomAtMs = job.nowMs;
  return workers.length - 1;
}
