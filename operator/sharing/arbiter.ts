import { isDeepStrictEqual } from "node:util";
import type { Turn } from "../core/model.ts";
import { admit, type Caps } from "./admission.ts";
import { bySeniority, type Contender } from "./contender.ts";
import { Levies } from "./levies.ts";
import { chooseYielders } from "./yielding.ts";

const GO: Turn = { is: "go" };

/** The one place that sees all jobs at once, and gives each its turn. It has no I/O and no clock. */
export class Arbiter {
  readonly #caps: Caps;
  readonly #onChange: (jobUid: string) => void;
  readonly #jobs = new Map<string, Contender>();
  readonly #levies = new Levies();
  #turns = new Map<string, Turn>();
  #isStale = false;

  constructor(caps: Caps, onChange: (jobUid: string) => void) {
    this.#caps = caps;
    this.#onChange = onChange;
  }

  knows(jobUid: string): boolean {
    return this.#jobs.has(jobUid);
  }

  update(jobUid: string, contender: Contender | undefined): void {
    if (isDeepStrictEqual(this.#jobs.get(jobUid), contender)) return;
    this.#isStale = true;
    if (contender) this.#jobs.set(jobUid, contender);
    else this.#jobs.delete(jobUid);
  }

  turnOf(jobUid: string, nowMs: number): Turn {
    if (this.#isStale) this.review(nowMs);
    return this.#turns.get(jobUid) ?? GO;
  }

  /** Turns also change as time passes, so this is called every second. */
  review(nowMs: number): void {
    const jobs = [...this.#jobs.values()].sort(bySeniority);
    const limited = [...this.#levies.limits(jobs, nowMs)].map(([uid, podLimit]): [string, Turn] => [
      uid,
      { is: "go", podLimit },
    ]);
    const before = this.#turns;
    this.#turns = new Map([...limited, ...chooseYielders(jobs, nowMs), ...admit(jobs, this.#caps, nowMs)]);
    this.#isStale = false;
    for (const { uid } of jobs) {
      if (!isDeepStrictEqual(before.get(uid) ?? GO, this.#turns.get(uid) ?? GO)) this.#onChange(uid);
    }
  }
}
