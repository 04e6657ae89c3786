import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../api/job-error.ts";
import type { JobStatus } from "../api/status.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { type RetryPolicy, withRetry } from "../platform/retry.ts";
import type { Cluster } from "./cluster.ts";
import type { Job, JobEvent } from "./core/model.ts";
import type { ControllerMetrics } from "./observers.ts";

/** It outlasts an API server that is away for most of a minute. */
const RETRY: RetryPolicy = { firstMs: 200, longestMs: 30_000, tries: 9 };
const MAX_UNANSWERED = 10;

export interface Change {
  job: Job;
  status: JobStatus;
  events: readonly JobEvent[];
}

interface RecorderSetup {
  cluster: Pick<Cluster, "recordEvent">;
  metrics: Pick<ControllerMetrics, "observeChange">;
  clock: Clock;
  log: Log;
}

/** Tells Events, the log and the metrics of each change to one job, once, even while the API server is in trouble. */
export class EventRecorder {
  readonly #setup: RecorderSetup;
  #unanswered: Change[] = [];
  #serial = 0;

  constructor(setup: RecorderSetup) {
    this.#setup = setup;
  }

  record({ job, status, events }: Change): void {
    if (!isDeepStrictEqual(status, job.status)) this.#setup.metrics.observeChange(job, status);
    for (const event of events) void this.#send(job, event);
  }

  /** A write that got no answer may have been stored, and the reconciler would then never decide it again. */
  doubt(change: Change): void {
    this.#unanswered = [...this.#unanswered, change].slice(-MAX_UNANSWERED);
  }

  /** Called with the job as it is now, before anything more is decided. */
  settle({ resourceVersion, status }: Job): void {
    if (this.#unanswered.every(({ job }) => job.resourceVersion === resourceVersion)) return;
    const stored = this.#unanswered.find((change) => isDeepStrictEqual(change.status, status));
    this.#unanswered = [];
    if (stored) this.record(stored);
  }

  async #send(job: Job, event: JobEvent): Promise<void> {
    const { cluster, clock, log } = this.#setup;
    const fields = { job: job.name, namespace: job.namespace, reason: event.reason };
    log.info(fields, event.message);
    const name = this.#nextName(job);
    try {
      await withRetry(clock, RETRY, () => cluster.recordEvent(job, event, name));
    } catch (error) {
      log.warn({ ...fields, cause: messageOf(error) }, "could not record an Event");
    }
  }

  /** The time tells it from the Events of other leaders. Names sort in the order in which they were made. */
  #nextName(job: Job): string {
    const time = Math.floor(this.#setup.clock.now()).toString(16);
    const serial = (this.#serial++).toString(16).padStart(6, "0");
    return `${job.name}.${time}${serial}`;
  }
}
