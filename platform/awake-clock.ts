import { type Clock, every, type Timer } from "./clock.ts";

const TICK_MS = 200;
/** The clock is read at least once a tick, so a longer gap means that this process did not run. */
const LONGEST_GAP_MS = 2 * TICK_MS;

/** Stands still while this process does not run, so that a closed lid or a paused machine is not taken for silence. */
export class AwakeClock implements Clock {
  readonly #clock: Clock;
  readonly #startedAtMs: number;
  readonly #ticks: Timer;
  #readAtMs: number;
  #awakeMs = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#startedAtMs = clock.now();
    this.#readAtMs = clock.elapsed();
    this.#ticks = every(clock, TICK_MS, () => this.elapsed());
  }

  now(): number {
    return this.#startedAtMs + this.elapsed();
  }

  elapsed(): number {
    const nowMs = this.#clock.elapsed();
    this.#awakeMs += Math.min(nowMs - this.#readAtMs, LONGEST_GAP_MS);
    this.#readAtMs = nowMs;
    return this.#awakeMs;
  }

  after(delayMs: number, run: () => void): Timer {
    const dueAtMs = this.elapsed() + delayMs;
    const check = (): void => {
      const leftMs = dueAtMs - this.elapsed();
      if (leftMs > 0) timer = this.#clock.after(leftMs, check);
      else run();
    };
    let timer = this.#clock.after(delayMs, check);
    return { cancel: () => timer.cancel() };
  }

  stop(): void {
    this.#ticks.cancel();
  }
}
