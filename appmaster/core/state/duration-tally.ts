import type { Role } from "../../../api/names.ts";
import { type DurationRow, TASK_SECONDS_BUCKETS } from "../../../api/status.ts";

/** How long one role's successful attempts took, in a size that does not grow with their number. */
export class DurationTally {
  readonly #buckets = [...TASK_SECONDS_BUCKETS, Number.POSITIVE_INFINITY].map((seconds) => ({
    upToMs: 1000 * seconds,
    count: 0,
    millis: 0,
  }));

  add(durationMs: number): void {
    const bucket = this.#buckets.find(({ upToMs }) => durationMs <= upToMs);
    if (!bucket) return;
    bucket.count++;
    bucket.millis += durationMs;
  }

  rows(role: Role): DurationRow[] {
    return this.#buckets.flatMap(({ count, millis }, bucket) =>
      count > 0 ? [{ role, bucket, count, millis }] : [],
    );
  }
}
