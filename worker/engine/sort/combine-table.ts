import { mix } from "../../../api/digest.ts";
import { Block, commonLength, copyBytes } from "../encoding/block.ts";

const SLOTS = 1 << 17;
const MAX_ENTRIES = SLOTS / 2;
const KEY_BYTES = 1 << 20;
const MAX_KEY_BYTES = 256;
/** Bounds the cost of keys that were made to collide. */
const MAX_PROBES = 16;

/**
 * Running totals for the first keys that a map emits, which in skewed data include the frequent ones. It is
 * small enough to stay in the CPU's cache, and never evicts. So each key has all of its values either here
 * or in the sort buffer, and their order is kept.
 */
export class CombineTable {
  readonly totals = new Float64Array(MAX_ENTRIES);
  readonly partitions = new Int32Array(MAX_ENTRIES);
  readonly keys: Block = Block.allocate(KEY_BYTES);
  /** Entry n's key lies from `keyBounds[n]` to `keyBounds[n + 1]`. */
  readonly keyBounds = new Int32Array(MAX_ENTRIES + 1);
  size = 0;
  /** The entry's number plus one in the low bits, and bits of its hash above them. Zero is free. */
  readonly #slots = new Int32Array(SLOTS);

  /** The entry of the key at the start of `block`. If it is a new one, `size` has grown. -1: no room. */
  entryOf(block: Block, keyLength: number, hash: number): number {
    const mixed = mix(hash);
    const check = mixed & ~(SLOTS - 1);
    for (let probe = 0; probe < MAX_PROBES; probe++) {
      const slot = (mixed + probe) & (SLOTS - 1);
      const found = this.#slots[slot]!;
      if (found === 0) return this.#add(slot, check, block, keyLength);
      if ((found & ~(SLOTS - 1)) !== check) continue;
      const entry = (found & (SLOTS - 1)) - 1;
      const start = this.keyBounds[entry]!;
      const sameLength = this.keyBounds[entry + 1]! - start === keyLength;
      if (sameLength && commonLength(this.keys, start, block, 0, keyLength) === keyLength) return entry;
    }
    return -1;
  }

  #add(slot: number, check: number, block: Block, keyLength: number): number {
    const start = this.keyBounds[this.size]!;
    if (this.size === MAX_ENTRIES || keyLength > MAX_KEY_BYTES || start + keyLength > KEY_BYTES) return -1;
    copyBytes(block, 0, keyLength, this.keys, start);
    this.keyBounds[++this.size] = start + keyLength;
    this.#slots[slot] = check | this.size;
    return this.size - 1;
  }
}
