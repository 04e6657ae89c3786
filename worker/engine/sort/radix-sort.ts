import { type Block, commonLength } from "../encoding/block.ts";
import { readVarint, varintSize } from "../encoding/varint.ts";

const INSERTION_SORT_RECORDS = 64;
const PREFIX_BYTES = 3;
/** A prefix has 26 bits, which three passes cover. */
const DIGIT_BITS = 9;
const DIGITS = 1 << DIGIT_BITS;
const DIGIT_MASK = DIGITS - 1;

/** Four arrays of one length. `starts` holds where each record starts, and is what gets sorted. */
export interface SortIndex {
  starts: Int32Array;
  prefixes: Int32Array;
  spareStarts: Int32Array;
  sparePrefixes: Int32Array;
}

/**
 * A stable sort of records by their keys' bytes. It reads three bytes of each key into a dense array, sorts
 * that, and goes deeper only where keys still tie. So the records, which lie all over a large buffer, are
 * touched once or twice each, and not once for each comparison.
 */
export class RadixSort {
  readonly #block: Block;
  readonly #index: SortIndex;
  readonly #counts = new Int32Array(3 * DIGITS);

  constructor(block: Block, index: SortIndex) {
    this.#block = block;
    this.#index = index;
  }

  /** The keys share their first `depth` bytes, and `prefixes` has those that follow. */
  sort(from: number, to: number, depth: number): void {
    // A stack of its own, since long keys would overflow the call stack.
    const ranges: number[] = to - from > 1 ? [from, to, depth] : [];
    while (ranges.length > 0) {
      const known = ranges.pop()! + PREFIX_BYTES;
      const high = ranges.pop()!;
      const low = ranges.pop()!;
      if (this.#isOneTie(low, high)) {
        if (this.#goesOn(low)) this.#deepen(low, high, known + this.#sharedLength(low, high, known), ranges);
      } else {
        if (high - low <= INSERTION_SORT_RECORDS) this.#insertionSort(low, high);
        else this.#countingSort(low, high);
        this.#deepenTies(low, high, known, ranges);
      }
    }
  }

  #isOneTie(low: number, high: number): boolean {
    const { prefixes } = this.#index;
    let i = low + 1;
    while (i < high && prefixes[i] === prefixes[low]) i++;
    return i === high;
  }

  /** How many bytes past `depth` all keys of the range share. Skipping them makes long prefixes cheap. */
  #sharedLength(low: number, high: number, depth: number): number {
    const block = this.#block;
    const { starts } = this.#index;
    const firstLength = readVarint(block.bytes, starts[low]!);
    const first = starts[low]! + varintSize(firstLength) + depth;
    let shared = firstLength - depth;
    for (let i = low + 1; i < high && shared > 0; i++) {
      const length = readVarint(block.bytes, starts[i]!);
      const at = starts[i]! + varintSize(length) + depth;
      shared = commonLength(block, first, block, at, Math.min(shared, length - depth));
    }
    return shared;
  }

  /** Keys that tie are equal if they ended within the prefix, and otherwise need another round. */
  #goesOn(i: number): boolean {
    return (this.#index.prefixes[i]! & 3) === PREFIX_BYTES;
  }

  #deepen(low: number, high: number, depth: number, ranges: number[]): void {
    const { bytes } = this.#block;
    const { starts, prefixes } = this.#index;
    for (let i = low; i < high; i++) prefixes[i] = prefixAt(bytes, starts[i]!, depth);
    ranges.push(low, high, depth);
  }

  #insertionSort(low: number, high: number): void {
    const { starts, prefixes } = this.#index;
    for (let i = low + 1; i < high; i++) {
      const prefix = prefixes[i]!;
      const start = starts[i]!;
      let j = i;
      for (; j > low && prefixes[j - 1]! > prefix; j--) {
        prefixes[j] = prefixes[j - 1]!;
        starts[j] = starts[j - 1]!;
      }
      prefixes[j] = prefix;
      starts[j] = start;
    }
  }

  #countDigits(low: number, high: number): void {
    const { prefixes } = this.#index;
    const counts = this.#counts.fill(0);
    for (let i = low; i < high; i++) {
      const prefix = prefixes[i]!;
      counts[prefix & DIGIT_MASK]!++;
      counts[DIGITS + ((prefix >> DIGIT_BITS) & DIGIT_MASK)]!++;
      counts[2 * DIGITS + (prefix >> (2 * DIGIT_BITS))]!++;
    }
  }

  #countingSort(low: number, high: number): void {
    const { starts, prefixes, spareStarts, sparePrefixes } = this.#index;
    this.#countDigits(low, high);
    this.#distribute(0, low, high, prefixes, starts, sparePrefixes, spareStarts);
    this.#distribute(1, low, high, sparePrefixes, spareStarts, prefixes, starts);
    this.#distribute(2, low, high, prefixes, starts, sparePrefixes, spareStarts);
    prefixes.set(sparePrefixes.subarray(low, high), low);
    starts.set(spareStarts.subarray(low, high), low);
  }

  #distribute(
    pass: number,
    low: number,
    high: number,
    prefixes: Int32Array,
    starts: Int32Array,
    toPrefixes: Int32Array,
    toStarts: Int32Array,
  ): void {
    const counts = this.#counts;
    const base = pass * DIGITS;
    const shift = pass * DIGIT_BITS;
    for (let digit = base, next = low; digit < base + DIGITS; digit++) {
      const count = counts[digit]!;
      counts[digit] = next;
      next += count;
    }
    for (let i = low; i < high; i++) {
      const prefix = prefixes[i]!;
      const to = counts[base + ((prefix >> shift) & DIGIT_MASK)]!++;
      toPrefixes[to] = prefix;
      toStarts[to] = starts[i]!;
    }
  }

  /** All ties are read before any is sorted, so that their cache misses overlap. */
  #deepenTies(low: number, high: number, depth: number, ranges: number[]): void {
    const { prefixes } = this.#index;
    for (let from = low, to = low + 1; from < high; from = to++) {
      const prefix = prefixes[from]!;
      while (to < high && prefixes[to] === prefix) to++;
      if (to - from > 1 && this.#goesOn(from)) this.#deepen(from, to, depth, ranges);
    }
  }
}

/** Three bytes of a record's key from `depth` on, and how many of them exist, as one number that sorts as the keys do. */
export function prefixAt(bytes: Uint8Array, recordStart: number, depth: number): number {
  const keyLength = readVarint(bytes, recordStart);
  const at = recordStart + varintSize(keyLength) + depth;
  const length = keyLength - depth;
  if (length >= 3) return (bytes[at]! << 18) | (bytes[at + 1]! << 10) | (bytes[at + 2]! << 2) | 3;
  if (length === 2) return (bytes[at]! << 18) | (bytes[at + 1]! << 10) | 2;
  return length === 1 ? (bytes[at]! << 18) | 1 : 0;
}
