/** How a job that cannot get even one worker gets room from a job that has many. */
import type { Shortage } from "../../api/status.ts";
import { type Contender, roomOf } from "./contender.ts";

/** Short jobs end before this, and lose no work. */
const PATIENCE_MS = 15_000;
const DOUBLING_MS = 10_000;
/** If that much room has not helped by now, it never will, and the giver may have it back. */
const DURATION_MS = 60_000;
/** Room for an AppMaster and one worker. */
const FIRST_PODS = 2;

interface Reclaim {
  stalledSince: string | undefined;
  shortage: Shortage;
  atMs: number;
  giverUid: string;
  giverWorkers: number;
}

/** A starved job gets one reclaim for each stall, so a job that never fits costs the others little. */
export class Reclaimer {
  readonly #byTaker = new Map<string, Reclaim>();

  /** The most workers that each job may have for now. Jobs that are not named have no such limit. */
  limits(jobs: readonly Contender[], nowMs: number): Map<string, number> {
    const stalls = new Map(jobs.map((job) => [job.uid, job.stalledSince]));
    for (const [uid, reclaim] of this.#byTaker)
      if (stalls.get(uid) !== reclaim.stalledSince) this.#byTaker.delete(uid);

    const limits = new Map<string, number>();
    for (const taker of jobs) {
      const reclaim = this.#byTaker.get(taker.uid) ?? this.#begin(taker, jobs, nowMs);
      if (!reclaim || !taker.isActive || nowMs - reclaim.atMs >= DURATION_MS) continue;
      // The others may not grow, or they would take what the giver frees.
      for (const rival of rivalsOf(taker, reclaim.shortage, jobs)) {
        const limit = rival.uid === reclaim.giverUid ? giverLimit(reclaim, nowMs) : rival.runningWorkers;
        limits.set(rival.uid, Math.min(limit, limits.get(rival.uid) ?? limit));
      }
    }
    return limits;
  }

  #begin(taker: Contender, jobs: readonly Contender[], nowMs: number): Reclaim | undefined {
    const { starved, stalledSince } = taker;
    if (!starved || nowMs - starved.sinceMs < PATIENCE_MS) return undefined;
    const [giver] = rivalsOf(taker, starved.of, jobs).sort((a, b) => b.runningWorkers - a.runningWorkers);
    if (!giver || giver.runningWorkers <= Math.max(FIRST_PODS, taker.runningWorkers + 1)) return undefined;
    const giverWorkers = giver.runningWorkers;
    const reclaim = { stalledSince, shortage: starved.of, atMs: nowMs, giverUid: giver.uid, giverWorkers };
    this.#byTaker.set(taker.uid, reclaim);
    return reclaim;
  }
}

function rivalsOf(taker: Contender, shortage: Shortage, jobs: readonly Contender[]): Contender[] {
  return jobs.filter(
    (job) =>
      job.stalledSince === undefined &&
      job.runningWorkers > 0 &&
      job.priority <= taker.priority &&
      roomOf(job, shortage) === roomOf(taker, shortage),
  );
}

/** The taker's pods may be larger than the giver's, so the reclaim doubles, up to half of the giver's workers. */
function giverLimit({ atMs, giverWorkers }: Reclaim, nowMs: number): number {
  const wanted = FIRST_PODS * 2 ** Math.floor((nowMs - atMs) / DOUBLING_MS);
  return giverWorkers - Math.min(wanted, Math.max(Math.floor(giverWorkers / 2), FIRST_PODS));
}
