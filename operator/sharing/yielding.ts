/** Which starved jobs go back to the queue, so that jobs never hold each other's room for good. */
import { SHORTAGES, type Shortage } from "../../api/status.ts";
import type { Admission } from "../core/model.ts";
import {
  AUTOSCALER_PATIENCE_MS,
  awaitedShortage,
  type Contender,
  nameFor,
  type Room,
  roomOf,
} from "./contender.ts";

/** A quota takes a moment to notice that a pod has gone, and an autoscaler longer to notice that one has come. */
const SETTLE_MS: Record<Shortage, number> = { Quota: 2000, Capacity: AUTOSCALER_PATIENCE_MS };
/** After this long, the first in line may be a job that will never fit, and has to let the others try. */
const STEP_ASIDE_MS = 120_000;

/** `jobs` are in order of seniority. In each room, only the most senior starved job keeps its place. */
export function chooseYielders(jobs: readonly Contender[], nowMs: number): Map<string, Admission> {
  const yielders = new Map<string, Admission>();
  const heads = new Map<Room, Contender>();
  const wanting = countWanting(jobs);
  for (const job of jobs) {
    const { starved } = job;
    if (!starved) continue;
    const room = roomOf(job, starved.of);
    const head = heads.get(room);
    if (!head) heads.set(room, job);
    if (job.isCommitting) continue;
    const waitedMs = nowMs - starved.sinceMs;
    if (head && waitedMs >= SETTLE_MS[starved.of]) {
      const message = `The job went back to the queue, behind ${nameFor(job, head)}. ${starved.message}`;
      yielders.set(job.uid, { is: "yield", message, shortage: starved.of, rests: false });
    } else if (waitedMs >= STEP_ASIDE_MS && isInTheWay(job, wanting)) {
      const message = `The job went back to the queue, to let others try. ${starved.message}`;
      yielders.set(job.uid, { is: "yield", message, shortage: starved.of, rests: true });
    }
  }
  return yielders;
}

/** Whether the job holds pods in a room for which another job waits. */
function isInTheWay(job: Contender, wanting: ReadonlyMap<Room, number>): boolean {
  const isWantedByOthers = SHORTAGES.some((shortage) => {
    const itself = shortage === job.starved?.of ? 1 : 0;
    return (wanting.get(roomOf(job, shortage)) ?? 0) > itself;
  });
  return job.pods > 0 && isWantedByOthers;
}

/** How many jobs wait for each room, in the queue or out of it. */
function countWanting(jobs: readonly Contender[]): Map<Room, number> {
  const counts = new Map<Room, number>();
  for (const job of jobs) {
    const shortage = job.isActive ? job.starved?.of : awaitedShortage(job);
    if (!shortage) continue;
    const room = roomOf(job, shortage);
    counts.set(room, (counts.get(room) ?? 0) + 1);
  }
  return counts;
}
