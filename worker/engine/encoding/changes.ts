/**
 * Counts the values that an encoding cannot hold, and so writes as others. A process runs one attempt at a time, and the
 * encoders lie far below it, so they count through this one place.
 */
import type { TaskCounter } from "../../../api/counters.ts";

type Changes = Record<Extract<TaskCounter, "NON_FINITE_NUMBERS" | "LONE_SURROGATES">, number>;

let changes: Changes | undefined;

export function countChangesIn(counts: Changes): void {
  changes = counts;
}

export function noteChange(counter: keyof Changes): void {
  if (changes) changes[counter]++;
}

/** For text that no result will hold, such as a sort key or a message. */
export function uncounted<Result>(work: () => Result): Result {
  const counted = changes;
  changes = undefined;
  try {
    return work();
  } finally {
    changes = counted;
  }
}
