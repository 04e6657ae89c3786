/** The waits before a call of `map`: for its permit under `callsPerSecond`, and after a failure. Waiting is progress. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Backoff, backoffMs } from "../../platform/retry.ts";
import type { ProgressMeter } from "../engine/progress.ts";
import type { Link } from "./link.ts";

const BEAT_MS = 200;
/** A task asks for as many permits as it used in this time. One that is older than this is not used, or calls would bunch. */
const RECENT_MS = 100;
const CALL_BACKOFF: Backoff = { firstMs: 200, longestMs: 30_000 };

/** The wait after each failure of a call but its last. */
export function retryWaitsMs(callAttempts = 1): number[] {
  return Array.from({ length: callAttempts - 1 }, (_, failures) => backoffMs(CALL_BACKOFF, failures + 1));
}

export async function patiently<Result>(progress: ProgressMeter, pending: Promise<Result>): Promise<Result> {
  const timer = setInterval(() => progress.beat(), BEAT_MS);
  try {
    return await pending;
  } finally {
    clearInterval(timer);
  }
}

export class CallPacer {
  readonly #callsPerSecond: number;
  readonly #link: Pick<Link, "askPermits">;
  readonly #progress: ProgressMeter;
  /** The moments of the permits at hand, and of those that were used lately. */
  #dueMs: number[] = [];
  #usedMs: number[] = [];
  #line: Promise<void> = Promise.resolve();

  constructor(callsPerSecond: number, link: Pick<Link, "askPermits">, progress: ProgressMeter) {
    this.#callsPerSecond = callsPerSecond;
    this.#link = link;
    this.#progress = progress;
  }

  /** Calls wait in line, so a task never books more than its next few. */
  turn(): Promise<void> {
    this.#line = this.#line.then(async () => {
      const waitMs = await this.book();
      if (waitMs > 0) await patiently(this.#progress, sleep(waitMs));
    });
    return this.#line;
  }

  /** Takes the next permit, and returns how long it is until then. The caller must wait that out before it books again. */
  async book(): Promise<number> {
    const recently = performance.now() - RECENT_MS;
    this.#usedMs = this.#usedMs.filter((ms) => ms > recently);
    this.#dueMs = this.#dueMs.filter((ms) => ms > recently);
    if (this.#dueMs.length === 0) this.#dueMs = await this.#ask(Math.max(this.#usedMs.length, 1));
    const waitMs = Math.max((this.#dueMs.shift() ?? 0) - performance.now(), 0);
    this.#usedMs.push(performance.now() + waitMs);
    return waitMs;
  }

  async #ask(wanted: number): Promise<number[]> {
    const callsPerSecond = this.#callsPerSecond;
    const { waitMs, count } = await patiently(
      this.#progress,
      this.#link.askPermits({ callsPerSecond, wanted }),
    );
    const firstMs = performance.now() + waitMs;
    return Array.from({ length: count }, (_, i) => firstMs + (1000 * i) / callsPerSecond);
  }
}
