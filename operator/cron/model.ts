/** All that goes into a schedule's reconciler, and all that comes out of it. */
import type { CronSpec, CronStatus } from "../../api/cron-job.ts";
import type { Job, JobEvent } from "../core/model.ts";

export interface CronJob {
  uid: string;
  name: string;
  namespace: string;
  resourceVersion: string;
  generation: number;
  createdAtMs: number;
  isDeleted: boolean;
  spec: CronSpec;
  status: CronStatus;
}

export interface CronFacts {
  cronJob: CronJob;
  /** Those that it has made. A backfill's are not among them. */
  jobs: readonly Job[];
  /** What is wrong with its schedule, its zone or the job that it would make now. */
  problem: string | undefined;
  /** Why its latest job could not be created. */
  refusal: string | undefined;
  nowMs: number;
}

/** To be carried out in this order. If the status cannot be written, nothing else may happen. */
export interface CronDecision {
  status: CronStatus;
  events: JobEvent[];
  remove: Job[];
  /** The scheduled time whose job is to be made, and the Events that tell of that. */
  create: { atMs: number; events: JobEvent[] } | undefined;
  wakeAtMs: number;
}
