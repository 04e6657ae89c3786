import { type Block, commonLength } from "../encoding/block.ts";
import { type RecordStream, RecordView, recordSize, writeRecord } from "../encoding/record.ts";
import { varintSize } from "../encoding/varint.ts";
import { prefixAt, RadixSort, type SortIndex } from "./radix-sort.ts";

/** Two words for each record while the buffer fills, and two more while it is sorted. */
const INDEX_BYTES = 16;
const WARM_RECORDS = 64;

/** Records grow from the front of one block and their index from its back, so any mix of sizes fills it. */
export class SortBuffer {
  readonly block: Block;
  readonly #words: Int32Array;
  readonly #partitionEnds: Int32Array;
  #usedBytes = 0;
  #count = 0;
  /** How many bytes all keys so far have in common with the first, and where that starts. */
  #sharedBytes = 0;
  #firstKeyStart = 0;

  /** The block must start on a multiple of four. */
  constructor(block: Block, partitions: number) {
    this.block = block;
    this.#words = new Int32Array(block.bytes.buffer, block.bytes.byteOffset, block.bytes.length >> 2);
    this.#partitionEnds = new Int32Array(partitions);
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  /** The key and the value lie one after the other at the start of `pair`. Returns false if there is no room. */
  add(partition: number, pair: Block, keyEnd: number, end: number): boolean {
    const sizeBytes = recordSize(keyEnd, end - keyEnd);
    const words = this.#words;
    const start = this.#usedBytes;
    if (start + sizeBytes + INDEX_BYTES * (this.#count + 1) > 4 * words.length) return false;
    const entry = words.length - 2 * ++this.#count;
    words[entry] = start;
    words[entry + 1] = partition;
    this.#usedBytes = start + sizeBytes;
    writeRecord(pair, keyEnd, end, this.block, start);
    if (start === 0) [this.#firstKeyStart, this.#sharedBytes] = [varintSize(keyEnd), keyEnd];
    this.#sharedBytes = commonLength(
      this.block,
      this.#firstKeyStart,
      pair,
      0,
      Math.min(this.#sharedBytes, keyEnd),
    );
    return true;
  }

  /** Empties the buffer. What it returns gives each partition in order, until the next `add`. */
  drain(): (partition: number) => RecordStream {
    const index = this.#indexByPartition();
    const sorter = new RadixSort(this.block, index);
    this.#usedBytes = 0;
    this.#count = 0;
    return (partition) => {
      const from = partition === 0 ? 0 : this.#partitionEnds[partition - 1]!;
      const to = this.#partitionEnds[partition]!;
      sorter.sort(from, to, this.#sharedBytes);
      return new IndexedRecords(this.block, index.starts, from, to);
    };
  }

  #indexByPartition(): SortIndex {
    const words = this.#words;
    const count = this.#count;
    const array = (n: number): Int32Array =>
      words.subarray(words.length - n * count, words.length - (n - 1) * count);
    const starts = array(4);
    const prefixes = array(3);
    const next = this.#partitionEnds.fill(0);
    for (let i = 1; i <= count; i++) next[words[words.length - 2 * i + 1]!]!++;
    for (let partition = 0, total = 0; partition < next.length; partition++) {
      const size = next[partition]!;
      next[partition] = total;
      total += size;
    }
    // The first prefixes are read here, where the records come in the order of memory.
    const { bytes } = this.block;
    for (let i = 1; i <= count; i++) {
      const entry = words.length - 2 * i;
      const to = next[words[entry + 1]!]!++;
      starts[to] = words[entry]!;
      prefixes[to] = prefixAt(bytes, words[entry]!, this.#sharedBytes);
    }
    // The entries have served, and their room becomes the spare arrays.
    return { starts, prefixes, spareStarts: array(2), sparePrefixes: array(1) };
  }
}

class IndexedRecords implements RecordStream {
  readonly #record = new RecordView();
  readonly #block: Block;
  readonly #starts: Int32Array;
  readonly #to: number;
  #at: number;
  #warmTo = 0;
  /** Kept only so that the compiler cannot drop the loads that make it. */
  warmth = 0;

  constructor(block: Block, starts: Int32Array, from: number, to: number) {
    this.#block = block;
    this.#starts = starts;
    this.#at = from;
    this.#to = to;
  }

  next(): RecordView | undefined {
    if (this.#at === this.#to) return undefined;
    if (this.#at >= this.#warmTo) this.#warm();
    this.#record.moveTo(this.#block, this.#starts[this.#at++]!);
    return this.#record;
  }

  /** Sorted records lie all over the buffer. Touching the next few at once lets their cache misses overlap. */
  #warm(): void {
    const { bytes } = this.#block;
    const starts = this.#starts;
    const last = bytes.length - 1;
    const to = Math.min(this.#at + WARM_RECORDS, this.#to);
    let warmth = 0;
    for (let i = this.#at; i < to; i++) {
      const start = starts[i]!;
      warmth ^= bytes[start]! ^ bytes[Math.min(start + 64, last)]! ^ bytes[Math.min(start + 112, last)]!;
    }
    this.#warmTo = to;
    this.warmth = warmth;
  }
}
