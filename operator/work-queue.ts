import type { Clock, Timer } from "../platform/clock.ts";
import { type Backoff, backoffMs } from "../platform/retry.ts";

const KEYS_AT_ONCE = 8;
const BACKOFF: Backoff = { firstMs: 100, longestMs: 10_000 };
/** Far below the 24 days at which a timer overflows. Waking early only sets the timer again. */
const LONGEST_SLEEP_MS = 3_600_000;

/** Handles a key, and returns when it wants to be handled again even if nothing changes. */
export type Handler = (key: string) => Promise<number>;

/** Runs a handler for each key that is added: never twice at once for one key, and again later if it fails. */
export class WorkQueue {
  readonly #clock: Clock;
  readonly #handle: Handler;
  readonly #onError: (key: string, error: unknown) => void;
  readonly #waiting = new Set<string>();
  readonly #running = new Set<string>();
  readonly #timers = new Map<string, Timer>();
  readonly #failures = new Map<string, number>();
  #isOpen = false;

  constructor(clock: Clock, handle: Handler, onError: (key: string, error: unknown) => void) {
    this.#clock = clock;
    this.#handle = handle;
    this.#onError = onError;
  }

  start(): void {
    this.#isOpen = true;
    this.#pump();
  }

  stop(): void {
    this.#isOpen = false;
    for (const timer of this.#timers.values()) timer.cancel();
  }

  add(key: string): void {
    this.#waiting.add(key);
    // The handler must never run inside whatever called this.
    queueMicrotask(() => this.#pump());
  }

  #pump(): void {
    for (const key of this.#waiting) {
      if (!this.#isOpen || this.#running.size >= KEYS_AT_ONCE) return;
      if (!this.#running.has(key)) void this.#run(key);
    }
  }

  async #run(key: string): Promise<void> {
    this.#waiting.delete(key);
    this.#running.add(key);
    this.#timers.get(key)?.cancel();
    this.#timers.delete(key);
    const sleepMs = await this.#attempt(key);
    this.#running.delete(key);
    if (this.#isOpen && Number.isFinite(sleepMs)) {
      const delayMs = Math.min(Math.max(sleepMs, 0), LONGEST_SLEEP_MS);
      const timer = this.#clock.after(delayMs, () => this.add(key));
      this.#timers.set(key, timer);
    }
    this.#pump();
  }

  async #attempt(key: string): Promise<number> {
    try {
      const wakeAtMs = await this.#handle(key);
      this.#failures.delete(key);
      return wakeAtMs - this.#clock.now();
    } catch (error) {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#onError(key, error);
      return backoffMs(BACKOFF, failures);
    }
  }
}
