/** The only room may be on a node that the job avoids. Trying it again is better than waiting for ever. */
import type { Job } from "./job.ts";
import { starvedOf } from "./summary.ts";
import { releaseWorker } from "./workers.ts";

/** Long, since a node that is truly bad costs more attempts. */
const STANDSTILL_MS = 120_000;

export function pardonNodesIfStuck(job: Job): void {
  job.starvedSinceMs = starvedOf(job) ? (job.starvedSinceMs ?? job.nowMs) : undefined;
  if (job.starvedSinceMs === undefined || job.nowMs - job.starvedSinceMs < STANDSTILL_MS) return;
  const keptOut = [...job.workers.values()].filter(
    (worker) => worker.crowdedSinceMs !== undefined && (job.nodes.hasSuspects || worker.isInherited),
  );
  if (keptOut.length === 0) return;
  job.note("no node is avoided now, since the job's pods find no room");
  job.nodes.pardonAll();
  // A pod's affinity cannot change, so others take their place.
  for (const worker of keptOut) releaseWorker(job, worker, "it may be kept off a node with room");
}
