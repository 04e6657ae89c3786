import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../api/job-error.ts";
import type { JobStatus } from "../api/status.ts";
import type { Logger } from "../platform/log.ts";
import type { Job, JobEvent } from "./core/model.ts";

const RETRY_MS = [200, 2000, 10_000, 30_000];
const MAX_UNANSWERED = 10;

export interface Change {
  job: Job;
  status: JobStatus;
  events: readonly JobEvent[];
}

export interface Audience {
  /** Trying again under the same name must be harmless. */
  recordEvent(job: Job, event: JobEvent, name: string): Promise<void>;
  observeChange(job: Job, status: JobStatus): void;
  log: Logger;
}

/** Tells Events, the log and the metrics of each change to one job, once, even while the API server is in trouble. */
export class Announcer {
  readonly #audience: Audience;
  #unanswered: Change[] = [];

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  announce({ job, status, events }: Change): void {
    if (!isDeepStrictEqual(status, job.status)) this.#audience.observeChange(job, status);
    for (const event of events) void this.#record(job, event);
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
    if (stored) this.announce(stored);
  }

  async #record(job: Job, event: JobEvent): Promise<void> {
    const log = this.#audience.log.child({ job: job.name, namespace: job.namespace, reason: event.reason });
    log.info(event.message);
    const name = `${job.name}.${Date.now().toString(16)}${randomBytes(3).toString("hex")}`;
    for (const restMs of [...RETRY_MS, undefined]) {
      try {
        return await this.#audience.recordEvent(job, event, name);
      } catch (error) {
        if (restMs === undefined) log.warn({ cause: messageOf(error) }, "could not record an Event");
        else await sleep(restMs, undefined, { ref: false });
      }
    }
  }
}
