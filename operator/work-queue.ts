const WORKERS = 8;
const FIRST_BACKOFF_MS = 100;
const LAST_BACKOFF_MS = 10_000;
/** Far below the 24 days at which a timer overflows. Waking early only sets the timer again. */
const LONGEST_SLEEP_MS = 3_600_000;

/** Handles a key, and returns when it wants to be handled again even if nothing changes. */
export type Handler = (key: string) => Promise<number>;

/** Runs a handler for each key that is added: never twice at once for one key, and again later if it fails. */
export class WorkQueue {
  readonly #handle: Handler;
  readonly #onError: (key: string, error: unknown) => void;
  readonly #waiting = new Set<string>();
  readonly #running = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  #isOpen = false;

  constructor(handle: Handler, onError: (key: string, error: unknown) => void) {
    this.#handle = handle;
    this.#onError = onError;
  }

  start(): void {
    this.#isOpen = true;
    this.#pump();
  }

  stop(): void {
    this.#isOpen = false;
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  add(key: string): void {
    this.#waiting.add(key);
    // Not at once, so that the handler never runs inside whatever called this.
    queueMicrotask(() => this.#pump());
  }

  #pump(): void {
    for (const key of this.#waiting) {
      if (!this.#isOpen || this.#running.size >= WORKERS) return;
      if (!this.#running.has(key)) void this.#run(key);
    }
  }

  async #run(key: string): Promise<void> {
    this.#waiting.delete(key);
    this.#running.add(key);
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    const sleepMs = await this.#attempt(key);
    this.#running.delete(key);
    if (this.#isOpen && Number.isFinite(sleepMs)) {
      this.#timers.set(
        key,
        setTimeout(() => this.add(key), Math.min(Math.max(sleepMs, 0), LONGEST_SLEEP_MS)),
      );
    }
    this.#pump();
  }

  async #attempt(key: string): Promise<number> {
    try {
      const wakeAtMs = await this.#handle(key);
      this.#failures.delete(key);
      return wakeAtMs - Date.now();
    } catch (error) {
      const failures = this.#failures.get(key) ?? 0;
      this.#failures.set(key, failures + 1);
      this.#onError(key, error);
      return Math.min(FIRST_BACKOFF_MS * 2 ** failures, LAST_BACKOFF_MS);
    }
  }
}
