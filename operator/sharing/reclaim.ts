/** How a job that cannot get even one worker gets room from a job that has many. */
import type { Shortage } from "../../api/status.ts";
import { AUTOSCALER_PATIENCE_MS, type Contender, roomOf } from "./contender.ts";
import type { Offer, Relief } from "./relief.ts";

/** Short jobs end before this, and lose no work. */
const PATIENCE_MS: Record<Shortage, number> = { Quota: 15_000, Capacity: AUTOSCALER_PATIENCE_MS };
const STEP_MS = 10_000;
/** If that much room has not helped by now, it never will, and the giver may have it back. */
const DURATION_MS = 60_000;
/** Room for an AppMaster and one worker. */
const FIRST_PODS = 2;

/** The most workers that a job may have for now, and the nodes on which it should give some up. */
export interface Limit {
  podLimit: number;
  vacate: readonly string[];
}

/** Whether the giver's workers can help the taker, who lacks this kind of room. */
export type Appraise = (
  taker: Contender,
  shortage: Shortage,
  giver: Contender,
  offer: Omit<Offer, "pods">,
) => Relief | undefined;

interface Reclaim {
  shortage: Shortage;
  atMs: number;
  giverUid: string;
  giverWorkers: number;
  taken: number;
  nodes: readonly string[];
}

interface Stall {
  since: string | undefined;
  nextStepMs: number;
  reclaim?: Reclaim | undefined;
}

/** A starved job gets one reclaim for each stall, so one that does not help after all costs the others little. */
export class Reclaimer {
  readonly #stalls = new Map<string, Stall>();

  /** Jobs that are not named have no limit. */
  limits(jobs: readonly Contender[], appraise: Appraise, nowMs: number): Map<string, Limit> {
    const stalledSince = new Map(jobs.map((job) => [job.uid, job.stalledSince]));
    for (const [uid, { since }] of this.#stalls)
      if (stalledSince.get(uid) !== since) this.#stalls.delete(uid);

    const limits = new Map<string, Limit>();
    for (const taker of jobs) {
      this.#step(taker, jobs, appraise, nowMs);
      const reclaim = this.#stalls.get(taker.uid)?.reclaim;
      if (!reclaim || !taker.isActive || isOver(reclaim, nowMs)) continue;
      // The others may not grow, or they would take what the giver frees.
      for (const rival of rivalsOf(taker, reclaim.shortage, jobs))
        limits.set(rival.uid, tighter(limitOn(rival, reclaim), limits.get(rival.uid)));
    }
    return limits;
  }

  #step(taker: Contender, jobs: readonly Contender[], appraise: Appraise, nowMs: number): void {
    const { uid, starved, stalledSince } = taker;
    const { nextStepMs = 0, reclaim } = this.#stalls.get(uid) ?? {};
    if (!starved || nowMs < nextStepMs) return;
    if (reclaim ? isOver(reclaim, nowMs) : nowMs - starved.sinceMs < PATIENCE_MS[starved.of]) return;

    const stall = { since: stalledSince, nextStepMs: nowMs + STEP_MS, reclaim };
    this.#stalls.set(uid, stall);
    const givers = rivalsOf(taker, starved.of, jobs)
      .filter((job) => (reclaim ? job.uid === reclaim.giverUid : hasWorkersToSpare(job, taker)))
      .sort((a, b) => b.runningWorkers - a.runningWorkers);
    for (const giver of givers) {
      const start = { atMs: nowMs, giverUid: giver.uid, giverWorkers: giver.runningWorkers };
      const sofar = reclaim ?? { ...start, shortage: starved.of, taken: 0, nodes: [] };
      const most = Math.max(Math.floor(sofar.giverWorkers / 2), FIRST_PODS) - sofar.taken;
      const relief = most > 0 && appraise(taker, starved.of, giver, { most, vacated: sofar.nodes });
      if (!relief) continue;
      // The taker's pods may be larger than the giver's, so each step doubles what is taken.
      const taken = sofar.taken + Math.min(Math.max(sofar.taken, FIRST_PODS), relief.workers);
      stall.reclaim = { ...sofar, taken, nodes: relief.nodes };
      return;
    }
  }
}

function isOver({ atMs }: Reclaim, nowMs: number): boolean {
  return nowMs - atMs >= DURATION_MS;
}

function hasWorkersToSpare(giver: Contender, taker: Contender): boolean {
  return giver.runningWorkers > Math.max(FIRST_PODS, taker.runningWorkers + 1);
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

function limitOn(rival: Contender, { giverUid, giverWorkers, taken, nodes }: Reclaim): Limit {
  if (rival.uid !== giverUid) return { podLimit: rival.runningWorkers, vacate: [] };
  return { podLimit: giverWorkers - taken, vacate: nodes };
}

function tighter(a: Limit, b: Limit | undefined): Limit {
  return b ? { podLimit: Math.min(a.podLimit, b.podLimit), vacate: [...a.vacate, ...b.vacate] } : a;
}
