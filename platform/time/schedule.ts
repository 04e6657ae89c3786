/** The times of a cron expression in a zone. The library matches wall times, and this file deals with changes of the clocks. */
import { Cron } from "croner";
import { JobError, messageOf } from "../../api/job-error.ts";
import { present } from "../assert.ts";
import type { Zone } from "./zone.ts";

const FIVE_FIELDS = /^(?:[\w*?,/-]+\s+){4}[\w*?,/-]+$/;
const NAMED = /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly)$/;
const MINUTE_MS = 60_000;

export class Schedule {
  readonly #cron: Cron;
  readonly #zone: Zone;
  /** Such a schedule follows real time through an hour that comes twice. Any other runs in it once. */
  readonly #runsEveryHour: boolean;

  constructor(text: string, zone: Zone) {
    const pattern = text.trim();
    const refusal = (problem: string): JobError =>
      new JobError("InvalidSpec", `schedule: "${text}" ${problem}`);
    if (!FIVE_FIELDS.test(pattern) && !NAMED.test(pattern))
      throw refusal(
        "is not five fields. Write minute, hour, day, month and weekday, as in 0 2 * * *, and give a zone in timeZone.",
      );
    try {
      this.#cron = new Cron(pattern, { utcOffset: 0, sloppyRanges: true });
    } catch (error) {
      throw refusal(`cannot be read: ${messageOf(error)}`);
    }
    if (!this.#cron.nextRun(new Date(0))) throw refusal("never comes. Check its day and its month.");
    this.#zone = zone;
    this.#runsEveryHour = pattern === "@hourly" || /^\S+\s+(?:\*|\*\/1|0-23)\s/.test(pattern);
  }

  /** The first time after this one. */
  next(afterMs: number): number {
    const zone = this.#zone;
    let bestMs = Number.POSITIVE_INFINITY;
    let lastWallMs = Number.POSITIVE_INFINITY;
    // Near a change of the clocks, wall times and instants are not in the same order, so all near ones are tried.
    let wallMs = this.#nextWall(afterMs + Math.min(...zone.offsetsAround(afterMs)));
    for (; wallMs <= lastWallMs; wallMs = this.#nextWall(wallMs)) {
      const instants = zone.instantsOf(wallMs).slice(0, this.#runsEveryHour ? 2 : 1);
      const instantMs = instants.find((each) => each > afterMs);
      if (instantMs === undefined || instantMs >= bestMs) continue;
      bestMs = instantMs;
      lastWallMs = bestMs + Math.max(...zone.offsetsAround(bestMs));
    }
    return bestMs;
  }

  /** The last time that is after the first of these, and not after the second. */
  latest(afterMs: number, untilMs: number): number | undefined {
    if (this.next(afterMs) > untilMs) return undefined;
    // By halves, since a schedule of every minute may have been suspended for a year.
    let lowMs = afterMs;
    let highMs = untilMs;
    while (highMs - lowMs > MINUTE_MS) {
      const middleMs = Math.floor((lowMs + highMs) / 2);
      if (this.next(middleMs) <= untilMs) lowMs = middleMs;
      else highMs = middleMs;
    }
    return this.next(lowMs);
  }

  /** Both ends are included. */
  *between(fromMs: number, toMs: number): Generator<number> {
    for (let atMs = this.next(fromMs - 1); atMs <= toMs; atMs = this.next(atMs)) yield atMs;
  }

  #nextWall(afterWallMs: number): number {
    return present(
      this.#cron.nextRun(new Date(afterWallMs)) ?? undefined,
      "a schedule's next time",
    ).getTime();
  }
}
