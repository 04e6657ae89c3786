import { KIB } from "../../../api/limits.ts";

export type Fold = (a: unknown, b: unknown) => unknown;

/**
 * A `combine` that adds to its first value often does so with `a.push(...b)`, which overflows the stack at about
 * 120,000 elements. Each element takes at least a byte, so this keeps `b` below that.
 */
const MAX_APPENDED_BYTES = 96 * KIB;

/**
 * Folds one key's values in their order, and joins neighbours of like size, as a merge sort does. From left to right, a
 * `combine` that copies its arguments would copy the total once for each value. The brackets follow from the values
 * and their sizes alone, so they are the same in every attempt.
 */
export class BalancedFold {
  readonly #fold: Fold;
  /** The totals of consecutive runs of values, and the bytes that went into each: at least twice those of the next. */
  readonly #totals: unknown[] = [];
  readonly #sizes: number[] = [];
  /** Whether `combine` last returned its first argument. Until it has been called, it may. */
  #isInPlace = true;
  /** Of all runs but the first. */
  #laterBytes = 0;

  constructor(fold: Fold) {
    this.#fold = fold;
  }

  add(value: unknown, sizeBytes: number): void {
    const sizes = this.#sizes;
    // A record without a value has no bytes, and must still weigh something.
    const weight = Math.max(sizeBytes, 1);
    if (this.#isInPlace && this.#laterBytes + weight > MAX_APPENDED_BYTES) this.#joinAll();
    if (sizes.length > 0) this.#laterBytes += weight;
    this.#totals.push(value);
    sizes.push(weight);
    while (sizes.length > 1 && sizes[sizes.length - 2]! < 2 * sizes[sizes.length - 1]!) this.#joinLastTwo();
  }

  /** The total of all that was added since the last call. */
  take(): unknown {
    this.#joinAll();
    this.#isInPlace = true;
    this.#sizes.pop();
    return this.#totals.pop();
  }

  #joinAll(): void {
    while (this.#totals.length > 1) this.#joinLastTwo();
  }

  #joinLastTwo(): void {
    const totals = this.#totals;
    const sizes = this.#sizes;
    const right = totals.pop();
    const left = totals.pop();
    const total = this.#fold(left, right);
    this.#isInPlace = total === left;
    totals.push(total);
    sizes.push(sizes.pop()! + sizes.pop()!);
    if (totals.length === 1) this.#laterBytes = 0;
  }
}
