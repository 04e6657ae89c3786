import { type Clock, sleep } from "./clock.ts";

/** Waits that double, from the first to the longest. */
export interface Backoff {
  firstMs: number;
  longestMs: number;
}

export interface RetryPolicy extends Backoff {
  /** How often the work runs at most, the first time included. */
  tries: number;
  /** Whether trying again may help. Default: always. */
  isPassing?(error: unknown): boolean;
  /** The wait that an error itself asks for, as with `Retry-After`. It is held to `longestMs`. */
  askedMs?(error: unknown): number | undefined;
}

/** The wait after so many failures in a row, counted from 1. */
export function backoffMs({ firstMs, longestMs }: Backoff, failures: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), longestMs);
}

/** Runs work that is safe to repeat until it succeeds. When the policy gives up, the last error is thrown. */
export async function withRetry<Result>(
  clock: Clock,
  policy: RetryPolicy,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      const isPassing = policy.isPassing?.(error) ?? true;
      if (!isPassing || failures >= policy.tries) throw error;
      const waitMs = policy.askedMs?.(error) ?? backoffMs(policy, failures);
      await sleep(clock, Math.min(waitMs, policy.longestMs));
    }
  }
}
