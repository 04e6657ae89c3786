import { isDeepStrictEqual } from "node:util";
import { isActive, type JobStatus } from "../../api/status.ts";
import type { Admission, Job, Pod, Refusals } from "../core/model.ts";
import type { Node } from "../core/nodes.ts";
import { SCALE_UP_MS } from "../core/scale-up.ts";
import { admit, type Caps } from "./admission.ts";
import { bySeniority, type Contender, contenderOf } from "./contender.ts";
import { type Appraise, Reclaimer } from "./reclaim.ts";
import { nodeRelief, type Occupancy, podsByNode, quotaRelief } from "./relief.ts";
import { chooseYielders } from "./yielding.ts";

const GO: Admission = { is: "go" };

export interface Surroundings {
  nodes(): ReadonlyMap<string, Node>;
  podsOf(jobUid: string): readonly Pod[];
  refusalsOf(jobUid: string): Refusals;
  priorityOf(job: Job): number;
  onAdmissionChange(jobUid: string): void;
}

/** The one place that sees all jobs at once, and decides the admission of each. It has no I/O and no clock. */
export class Arbiter {
  readonly #caps: Caps;
  readonly #around: Surroundings;
  readonly #jobs = new Map<string, Contender>();
  /** Starts that are not known to be stored, each with the version of the job that it was decided on. */
  readonly #claims = new Map<string, { resourceVersion: string; status: JobStatus }>();
  readonly #reclaimer = new Reclaimer();
  #admissions = new Map<string, Admission>();
  #isStale = false;
  #firstReviewMs: number | undefined;

  constructor(caps: Caps, around: Surroundings) {
    this.#caps = caps;
    this.#around = around;
  }

  knows(jobUid: string): boolean {
    return this.#jobs.has(jobUid);
  }

  /** Takes a job as it is stored. So a seat comes free only once the status that gives it up is written. */
  enter(job: Job): void {
    const { uid } = job;
    if (this.#claims.get(uid)?.resourceVersion !== job.resourceVersion) this.#claims.delete(uid);
    const status = this.#claims.get(uid)?.status ?? job.status;
    this.#set(uid, contenderOf({ ...job, status }, this.#around.podsOf(uid), this.#around.priorityOf(job)));
  }

  /** A start takes its seat before it is written, and keeps it, since a write that seems to fail may have worked. */
  propose(job: Job, status: JobStatus): void {
    if (isActive(job.status.phase) || !isActive(status.phase)) return;
    this.#claims.set(job.uid, { resourceVersion: job.resourceVersion, status });
    this.enter(job);
  }

  forget(jobUid: string): void {
    this.#claims.delete(jobUid);
    this.#set(jobUid, undefined);
  }

  admissionOf(jobUid: string, nowMs: number): Admission {
    if (this.#isStale) this.review(nowMs);
    return this.#admissions.get(jobUid) ?? GO;
  }

  /** Admissions also change as time passes, so this is called every second. */
  review(nowMs: number): void {
    const firstReviewMs = this.#firstReviewMs ?? nowMs;
    this.#firstReviewMs = firstReviewMs;
    const jobs = [...this.#jobs.values()]
      .map((job) => withScaleUps(job, firstReviewMs, nowMs))
      .sort(bySeniority);
    const yielders = chooseYielders(jobs, nowMs);
    // Room that is reclaimed for a job on its way back to the queue would help nobody.
    const stayers = jobs.map((job) => (yielders.has(job.uid) ? { ...job, starved: undefined } : job));
    const limits = this.#reclaimer.limits(stayers, this.#appraiser(), nowMs);
    const before = this.#admissions;
    const after = new Map<string, Admission>();
    for (const [uid, limit] of limits) after.set(uid, { is: "go", ...limit });
    for (const [uid, admission] of yielders) after.set(uid, admission);
    for (const [uid, admission] of admit(jobs, this.#caps, nowMs)) after.set(uid, admission);
    this.#admissions = after;
    this.#isStale = false;
    for (const { uid } of jobs) {
      const hasChanged = !isDeepStrictEqual(before.get(uid) ?? GO, after.get(uid) ?? GO);
      if (hasChanged) this.#around.onAdmissionChange(uid);
    }
  }

  /** For one review. Most reviews appraise nothing, so the pods are gone through only on demand. */
  #appraiser(): Appraise {
    const around = this.#around;
    let occupancy: Occupancy | undefined;
    return (taker, shortage, giver, terms) => {
      const offer = { ...terms, pods: around.podsOf(giver.uid) };
      if (shortage === "Quota") return quotaRelief(around.refusalsOf(taker.uid), offer);
      occupancy ??= {
        nodes: around.nodes(),
        podsOn: podsByNode([...this.#jobs.keys()].flatMap((uid) => around.podsOf(uid))),
      };
      return nodeRelief(around.podsOf(taker.uid), offer, occupancy);
    };
  }

  #set(jobUid: string, contender: Contender | undefined): void {
    if (isDeepStrictEqual(this.#jobs.get(jobUid), contender)) return;
    this.#isStale = true;
    if (contender) this.#jobs.set(jobUid, contender);
    else this.#jobs.delete(jobUid);
  }
}

/**
 * A job for which a node is coming competes with nobody, until that node is overdue. A new leader has yet to read what
 * the autoscaler said, so it counts a wait for nodes from its own start.
 */
function withScaleUps(job: Contender, leaderSinceMs: number, nowMs: number): Contender {
  if (job.starved?.of !== "Capacity") return job;
  const sinceMs = Math.max(job.starved.sinceMs, leaderSinceMs);
  const isAnswered = job.isNodeComing && nowMs - sinceMs < SCALE_UP_MS;
  return { ...job, starved: isAnswered ? undefined : { ...job.starved, sinceMs } };
}
