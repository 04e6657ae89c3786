import { mix } from "../../../platform/digest.ts";
import type { Block } from "../encoding/block.ts";

/** Bounds the cost of keys that were made to collide. */
const MAX_PROBES = 32;
/** A slot has the place of an entry in its low bits, and bits of the key's hash above them. Zero is free. */
const PLACE_MASK = (1 << 23) - 1;
export const MAX_TABLE_BYTES = 4 * PLACE_MASK;
/** An entry is a total, its partition and its key. It is known by the place of its partition. */
const KEY_WORD = 1;

/** Writes a key as the table takes it: its length, and then its bytes in words, padded with zeros. Returns its hash. */
export function packKey(key: Block, keyLength: number, to: Int32Array, at: number): number {
  const { view } = key;
  let hash = keyLength;
  to[at] = keyLength;
  for (let i = 0; i < keyLength; i += 4) {
    const word = view.getInt32(i) & (keyLength - i < 4 ? -1 << (32 - 8 * (keyLength - i)) : -1);
    to[at + 1 + (i >> 2)] = word;
    hash = Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
  }
  return mix(hash);
}

export function packedWords(keyLength: number): number {
  return 1 + ((keyLength + 3) >> 2);
}

/**
 * Running totals for the first keys that a map emits, which in skewed data include the frequent ones. It never evicts.
 * An entry holds its key beside its total, so a lookup costs at most two cache misses.
 */
export class CombineTable {
  readonly words: Int32Array;
  /** Whether the last call of `entryOf` made the entry. */
  isNew = false;
  /** Kept only so that the compiler cannot drop the loads that make it. */
  warmth = 0;
  readonly totals: Float64Array;
  /** Of one total. */
  readonly #totalWords: number;
  readonly #slots: Int32Array;
  #end = 0;
  #freeSlots: number;

  /** The block must start on a multiple of eight. Each total has `width` numbers. */
  constructor({ bytes: { buffer, byteOffset, length } }: Block, width: number) {
    this.#totalWords = 2 * width;
    const doubles = length >> 3;
    const slots = 1 << (31 - Math.clz32(doubles >> 1));
    this.totals = new Float64Array(buffer, byteOffset, doubles);
    this.words = new Int32Array(buffer, byteOffset, 2 * doubles - slots);
    this.#slots = new Int32Array(buffer, byteOffset + this.words.byteLength, slots).fill(0);
    this.#freeSlots = Math.floor(0.75 * slots);
  }

  /** Touches what the lookups of these hashes will need, all at once, so that their cache misses overlap. */
  warm(hashes: Int32Array, count: number): void {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let warmth = 0;
    for (let i = 0; i < count; i++) warmth ^= slots[hashes[i]! & mask]!;
    for (let i = 0; i < count; i++)
      warmth ^= this.words[(slots[hashes[i]! & mask]! & PLACE_MASK) + KEY_WORD]!;
    this.warmth = warmth;
  }

  /** The entry of the packed key that starts at `at`. 0: there is no room. */
  entryOf(keys: Int32Array, at: number, hash: number, partition: number): number {
    const slots = this.#slots;
    for (let probe = 0; probe < MAX_PROBES; probe++) {
      const slot = (hash + probe) & (slots.length - 1);
      const found = slots[slot]!;
      this.isNew = found === 0;
      if (found === 0) {
        const entry = this.#add(keys, at, partition);
        if (entry !== 0) slots[slot] = (hash & ~PLACE_MASK) | entry;
        return entry;
      }
      if (((found ^ hash) & ~PLACE_MASK) === 0 && this.#holds(found & PLACE_MASK, keys, at))
        return found & PLACE_MASK;
    }
    return 0;
  }

  /** Where the entry's total starts in `totals`. */
  totalAt(entry: number): number {
    return (entry - this.#totalWords) >> 1;
  }

  /** `at` is where the entry's packed key starts in `words`. */
  forEach(visit: (entry: number, partition: number, at: number) => void): void {
    const { words } = this;
    for (
      let entry = this.#totalWords;
      entry < this.#end;
      entry += tailWords(words[entry + KEY_WORD]!) + this.#totalWords
    )
      visit(entry, words[entry]!, entry + KEY_WORD);
  }

  #holds(entry: number, keys: Int32Array, at: number): boolean {
    const { words } = this;
    const count = packedWords(keys[at]!);
    for (let i = 0; i < count; i++) if (words[entry + KEY_WORD + i] !== keys[at + i]) return false;
    return true;
  }

  #add(keys: Int32Array, at: number, partition: number): number {
    const { words } = this;
    const entry = this.#end + this.#totalWords;
    const end = entry + tailWords(keys[at]!);
    if (this.#freeSlots === 0 || end > words.length) return 0;
    words[entry] = partition;
    for (let i = packedWords(keys[at]!) - 1; i >= 0; i--) words[entry + KEY_WORD + i] = keys[at + i]!;
    this.#freeSlots--;
    this.#end = end;
    return entry;
  }
}

/** Those of a partition and a key. They are even, so that each total is aligned. */
function tailWords(keyLength: number): number {
  return (KEY_WORD + packedWords(keyLength) + 1) & ~1;
}
