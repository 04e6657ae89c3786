/** The one policy by which every program waits for a storage that is away. */
import { clip } from "../../api/limits.ts";
import { type Clock, every, type Timer } from "../../platform/clock.ts";
import { type Backoff, withRetry } from "../../platform/retry.ts";
import { longestOf, type StorageWait } from "../../platform/storage-wait.ts";
import { Outage } from "./outage.ts";

export const STORAGE_BACKOFF: Backoff = { firstMs: 100, longestMs: 5000 };
const REVIEW_MS = 1000;
/** Busy servers fail a request now and then, which is not worth telling. */
const QUIET_MS = 2000;
/** How long a call may go unanswered before that counts as a wait: one about a file, and one about a million. */
const USUAL_MS = { file: 10_000, folder: 3_600_000 };

export interface StorageCall {
  /** It goes on from "to", as in `read s3://logs/a`. */
  what: string;
  scope: keyof typeof USUAL_MS;
}

interface PendingCall extends StorageCall {
  triedAtMs: number;
  failing?: { sinceMs: number; cause: string } | undefined;
  /** The farthest that any of its tries has come. */
  reached: number;
  /** When its current try last made a step forward. */
  steppedAtMs?: number | undefined;
}

/** Work that is safe to repeat. If it is long, it tells at each step how far it has come. */
export type Work<Result> = (onStep: (reached: number) => void) => Promise<Result>;

/** Called each second while any call is pending, and when a wait ends. */
export type WaitListener = (longest: StorageWait | undefined) => void;

export class OutageWaiter {
  /** How long a call may go on failing. A job has no limit of its own, since the operator ends its wait. */
  limitMs = Number.POSITIVE_INFINITY;
  readonly #clock: Clock;
  readonly #listener: WaitListener;
  readonly #pending = new Set<PendingCall>();
  #reviews: Timer | undefined;
  #answeredAtMs = Number.NEGATIVE_INFINITY;
  #isWaiting = false;
  #readAtMs: number;
  #awakeMs = 0;

  constructor(clock: Clock, listener: WaitListener) {
    this.#clock = clock;
    this.#listener = listener;
    this.#readAtMs = clock.elapsed();
  }

  /** Does the work again for as long as it throws an Outage. */
  async outlast<Result>({ what, scope }: StorageCall, work: Work<Result>): Promise<Result> {
    const clock = this.#clock;
    const call: PendingCall = { what, scope, triedAtMs: this.#now(), reached: 0 };
    const isPassing = (error: unknown): boolean => {
      if (!(error instanceof Outage)) return false;
      call.steppedAtMs = undefined;
      call.failing = { sinceMs: call.failing?.sinceMs ?? this.#now(), cause: error.message };
      return this.#now() - call.failing.sinceMs < this.limitMs;
    };
    const tryOnce = (): Promise<Result> => work((reached) => this.#noteStep(call, reached));
    this.#pending.add(call);
    this.#reviews ??= every(clock, REVIEW_MS, () => this.#review());
    try {
      return await withRetry(
        clock,
        { ...STORAGE_BACKOFF, tries: Number.POSITIVE_INFINITY, isPassing },
        tryOnce,
      );
    } finally {
      this.#end(call);
    }
  }

  /** Only new ground ends an outage. A call that starts over, and always fails at one place, must meet its deadline. */
  #noteStep(call: PendingCall, reached: number): void {
    this.#answeredAtMs = this.#now();
    call.steppedAtMs = this.#answeredAtMs;
    if (reached <= call.reached) return;
    call.reached = reached;
    call.failing = undefined;
  }

  /**
   * While a call is pending, this is read at each review. A longer gap means that user code held the event loop, or that the
   * machine slept. No answer could be heard then, so that time is not the storage's.
   */
  #now(): number {
    const nowMs = this.#clock.elapsed();
    this.#awakeMs += Math.min(nowMs - this.#readAtMs, 2 * REVIEW_MS);
    this.#readAtMs = nowMs;
    return this.#awakeMs;
  }

  #end(call: PendingCall): void {
    this.#answeredAtMs = this.#now();
    this.#pending.delete(call);
    if (this.#pending.size > 0) return;
    this.#reviews?.cancel();
    this.#reviews = undefined;
    if (this.#isWaiting) this.#review();
  }

  #review(): void {
    const longest = longestOf([...this.#pending].map((call) => this.#waitOf(call)));
    this.#isWaiting = longest !== undefined;
    this.#listener(longest);
  }

  #waitOf({ what, scope, triedAtMs, failing, steppedAtMs }: PendingCall): StorageWait | undefined {
    const nowMs = this.#now();
    if (steppedAtMs !== undefined && nowMs - steppedAtMs < USUAL_MS[scope]) return undefined;
    if (failing) {
      const waitedMs = nowMs - failing.sinceMs;
      return waitedMs >= QUIET_MS ? { cause: clip(failing.cause), waitedMs } : undefined;
    }
    // While other calls are answered, this one may only be queued behind them.
    const waitedMs = nowMs - Math.max(triedAtMs, this.#answeredAtMs) - USUAL_MS[scope];
    const cause = `Cannot ${what}: the storage does not answer. Check the volume or its server.`;
    return waitedMs >= 0 ? { cause: clip(cause), waitedMs } : undefined;
  }
}
