import type { CronStatus } from "../../api/cron-job.ts";
import type { Cluster } from "../cluster.ts";
import type { JobEvent } from "../core/model.ts";
import type { CronJob } from "./model.ts";
import type { ScheduledJob } from "./scheduled-job.ts";

/** Where schedules are stored. As in `Cluster`, reads come from a cache, and a call that succeeds has updated it. */
export interface CronCluster extends Pick<Cluster, "jobs" | "problemWith" | "deleteJob"> {
  /** Resolves when the cache is filled. Until the signal, `onChange` hears of each change to a schedule. */
  watchCronJobs(signal: AbortSignal, onChange: (uid: string) => void): Promise<void>;
  /** By uid. */
  readonly cronJobs: ReadonlyMap<string, CronJob>;
  /** Returns false, having read the schedule again, if it is no longer as it was when the status was decided. */
  writeCronStatus(cronJob: CronJob, status: CronStatus): Promise<boolean>;
  /** It is no error if the schedule has made that job already. */
  createJob(cronJob: CronJob, job: ScheduledJob): Promise<void>;
  recordCronEvent(cronJob: CronJob, event: JobEvent, name: string): Promise<void>;
}
