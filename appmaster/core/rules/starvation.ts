/** A job that has tasks to run and no pod for them. */

import type { Role } from "../../../api/names.ts";
import type { Job } from "../state/job.ts";
import { isBehindWithUploads } from "../state/pod-set.ts";
import { isBlocked } from "./attempts.ts";
import { releasePod } from "./pods.ts";
import { awaitsRetry } from "./retries.ts";

/** Long, since a node that is truly bad costs more attempts. */
const STANDSTILL_MS = 120_000;

/** The role of the pod without which the job cannot go on. */
export function starvedOf(job: Job): Role | undefined {
  const { phase, pods, graph } = job;
  const { head, running } = graph;
  if (phase !== "running" || pods.awaited.size > 0 || !head || running.map.size > 0) return undefined;
  for (const reducer of running.reduce) if (!isBlocked(reducer)) return undefined;
  if (head.lookup !== "done" || pods.all.some(isBehindWithUploads)) return undefined;
  if (awaitsRetry(job, head) && pods.poolsFor(head).some((pool) => pods.hasWorking(pool))) return undefined;
  return head.spec.role;
}

/** The only room may be on a node that the job avoids. Trying it again is better than waiting for ever. */
export function resetBlocklistIfStuck(job: Job): void {
  const { pods, nowMs } = job;
  pods.starvedSinceMs = starvedOf(job) ? (pods.starvedSinceMs ?? nowMs) : undefined;
  if (pods.starvedSinceMs === undefined || nowMs - pods.starvedSinceMs < STANDSTILL_MS) return;
  const unschedulable = pods.all.filter((pod) => pod.unschedulableSinceMs !== undefined);
  const keptOut = unschedulable.filter(({ isInherited }) => isInherited || pods.blocklist.hasSuspects);
  if (keptOut.length === 0) return;
  job.note("no node is avoided now, since the job's pods find no room");
  pods.blocklist.reset();
  // A pod's affinity cannot change, so others take their place.
  for (const pod of keptOut) releasePod(job, pod, "it may be kept off a node with room");
}
