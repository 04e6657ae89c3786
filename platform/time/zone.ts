/** A wall time is what a zone's clocks show, as the milliseconds that the same reading would be in UTC. */
import { JobError } from "../../api/job-error.ts";

export const DAY_MS = 86_400_000;

export class Zone {
  readonly #format: Intl.DateTimeFormat;

  constructor(timeZone = "UTC") {
    try {
      this.#format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    } catch {
      throw new JobError(
        "InvalidSpec",
        `timeZone: there is no zone "${timeZone}". Give a name such as Europe/Berlin.`,
      );
    }
  }

  offsetAt(instantMs: number): number {
    const [, sign, hours = 0, minutes = 0] =
      /GMT([+-])(\d\d):(\d\d)/.exec(this.#format.format(instantMs)) ?? [];
    return (sign === "-" ? -60_000 : 60_000) * (60 * Number(hours) + Number(minutes));
  }

  wallOf(instantMs: number): number {
    return instantMs + this.offsetAt(instantMs);
  }

  /** The offsets of a day before and a day after. They differ if the clocks are changed between. */
  offsetsAround(ms: number): [before: number, after: number] {
    return [this.offsetAt(ms - DAY_MS), this.offsetAt(ms + DAY_MS)];
  }

  /**
   * There are two, in order, where the clocks were put back. A wall time that they jumped over has the instant at which
   * it would have come without the change, so that 2:30 is at 3:30.
   */
  instantsOf(wallMs: number): [number, ...number[]] {
    const [before, after] = this.offsetsAround(wallMs);
    const candidates = [...new Set([wallMs - before, wallMs - after])];
    const [first = wallMs - before, ...rest] = candidates.filter(
      (instantMs) => this.wallOf(instantMs) === wallMs,
    );
    return [first, ...rest];
  }
}
