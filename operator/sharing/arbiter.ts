import { isDeepStrictEqual } from "node:util";
import { isActive, type JobStatus } from "../../api/status.ts";
import type { Admission, Job, Pod } from "../core/model.ts";
import { admit, type Caps } from "./admission.ts";
import { bySeniority, type Contender, contenderOf } from "./contender.ts";
import { Reclaimer } from "./reclaim.ts";
import { chooseYielders } from "./yielding.ts";

const GO: Admission = { is: "go" };

export interface Surroundings {
  podsOf(jobUid: string): readonly Pod[];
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
    const jobs = [...this.#jobs.values()].sort(bySeniority);
    const before = this.#admissions;
    const after = new Map<string, Admission>();
    for (const [uid, podLimit] of this.#reclaimer.limits(jobs, nowMs)) after.set(uid, { is: "go", podLimit });
    for (const [uid, admission] of chooseYielders(jobs, nowMs)) after.set(uid, admission);
    for (const [uid, admission] of admit(jobs, this.#caps, nowMs)) after.set(uid, admission);
    this.#admissions = after;
    this.#isStale = false;
    for (const { uid } of jobs) {
      const hasChanged = !isDeepStrictEqual(before.get(uid) ?? GO, after.get(uid) ?? GO);
      if (hasChanged) this.#around.onAdmissionChange(uid);
    }
  }

  #set(jobUid: string, contender: Contender | undefined): void {
    if (isDeepStrictEqual(this.#jobs.get(jobUid), contender)) return;
    this.#isStale = true;
    if (contender) this.#jobs.set(jobUid, contender);
    else this.#jobs.delete(jobUid);
  }
}
