import { messageOf } from "../api/job-error.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { type RetryPolicy, withRetry } from "../platform/retry.ts";
import type { JobEvent } from "./core/model.ts";

/** It outlasts an API server that is away for most of a minute. */
const RETRY: RetryPolicy = { firstMs: 200, longestMs: 30_000, tries: 9 };

/** Logs an Event, and records it under one name however often it has to try. */
export class EventSender {
  readonly #clock: Clock;
  readonly #log: Log;
  #serial = 0;

  constructor(clock: Clock, log: Log) {
    this.#clock = clock;
    this.#log = log;
  }

  /** `subject` is what the log says of the object. */
  async send(
    objectName: string,
    subject: object,
    event: JobEvent,
    record: (name: string) => Promise<void>,
  ): Promise<void> {
    const fields = { ...subject, reason: event.reason };
    this.#log.info(fields, event.message);
    const name = this.#nextName(objectName);
    try {
      await withRetry(this.#clock, RETRY, () => record(name));
    } catch (error) {
      this.#log.warn({ ...fields, cause: messageOf(error) }, "could not record an Event");
    }
  }

  /** The time tells it from the Events of other leaders. Names sort in the order in which they were made. */
  #nextName(objectName: string): string {
    const time = Math.floor(this.#clock.now()).toString(16);
    const serial = (this.#serial++).toString(16).padStart(6, "0");
    return `${objectName}.${time}${serial}`;
  }
}
