import { isDeepStrictEqual } from "node:util";
import type { JobStatus } from "../api/status.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Cluster } from "./cluster.ts";
import type { Job, JobEvent } from "./core/model.ts";
import { EventSender } from "./event-sender.ts";
import type { ControllerMetrics } from "./observers.ts";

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
  readonly #sender: EventSender;

  constructor(setup: RecorderSetup) {
    this.#setup = setup;
    this.#sender = new EventSender(setup.clock, setup.log);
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

  #send(job: Job, event: JobEvent): Promise<void> {
    const subject = { job: job.name, namespace: job.namespace };
    return this.#sender.send(job.name, subject, event, (name) =>
      this.#setup.cluster.recordEvent(job, event, name),
    );
  }
}
