import { messageOf } from "../api/job-error.ts";
import { isActive, isFinished } from "../api/status.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { type Backoff, withRetry } from "../platform/retry.ts";
import type { Cluster } from "./cluster.ts";
import type { Job } from "./core/model.ts";

const BACKOFF: Backoff = { firstMs: 1000, longestMs: 30_000 };
const TRIES_AT_THE_END = 6;

interface KeeperSetup {
  cluster: Pick<Cluster, "saveJobReport">;
  clock: Clock;
  log: Log;
}

/**
 * Keeps one job's short report. It saves when the AppMaster has sent one and when the job ends, and at no other
 * time. Nothing waits for it.
 */
export class JobReportKeeper {
  readonly #setup: KeeperSetup;
  /** The AppMaster's last, for a job that is ended from outside. */
  #lastSent: string | undefined;
  #due: { job: Job; sent: string | undefined } | undefined;
  #isSaving = false;

  constructor(setup: KeeperSetup) {
    this.#setup = setup;
  }

  /** `before` is the job without the status that was just decided. */
  update(before: Job, job: Job, news: string | undefined): void {
    if (isFinished(before.status.phase)) return;
    const sent = news ?? this.#lastSent;
    this.#lastSent = isActive(job.status.phase) ? sent : undefined;
    if (news === undefined && !isFinished(job.status.phase)) return;
    this.#due = { job, sent };
    if (!this.#isSaving) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isSaving = true;
    for (let due = this.#due; due; due = this.#due) {
      this.#due = undefined;
      await this.#save(due.job, due.sent);
    }
    this.#isSaving = false;
  }

  async #save(job: Job, sent: string | undefined): Promise<void> {
    const { cluster, clock, log } = this.#setup;
    // A running job soon sends another.
    const tries = isFinished(job.status.phase) ? TRIES_AT_THE_END : 1;
    try {
      await withRetry(clock, { ...BACKOFF, tries }, () => cluster.saveJobReport(job, sent));
    } catch (error) {
      log.warn({ job: job.name, cause: messageOf(error) }, "could not write the job's report");
    }
  }
}
