import { LIMITS } from "../../../api/limits.ts";
import { assert } from "../../../platform/assert.ts";
import { kernels } from "../../kernels/kernels.ts";
import { BUFFER, fixedWords } from "../../kernels/memory.ts";
import { BATCH_BYTES, type Batch, type BatchStream } from "../encoding/batch.ts";
import { Block, OUTSIDE } from "../encoding/block.ts";
import { recordSize, writeRecord } from "../encoding/record.ts";

/** An entry of the index is a key's prefix in two words, and then the address and the size of its record. */
const ENTRY_BYTES = 16;
const RECORD_WORD = 2;
const SIZE_WORD = 3;
/** Each record needs an entry, and room for another while they are sorted. */
const INDEX_BYTES = 2 * ENTRY_BYTES;

const gathered = Block.fixed(BATCH_BYTES);
const gatheredEnd = fixedWords(1);
const partitionEnds = fixedWords(LIMITS.reduceTasks);

/** Records grow from the front of one block and the list of their partitions from its back, so any mix of sizes fills it. */
export class SortBuffer {
  readonly block: Block;
  readonly #words: Int32Array;
  readonly #partitions: number;
  #usedBytes = 0;
  #count = 0;

  /** The block must start on a multiple of sixteen. */
  constructor(block: Block, partitions: number) {
    assert(block.address !== OUTSIDE, "a sort buffer lies in the kernels' memory");
    this.block = block;
    this.#words = new Int32Array(BUFFER, block.address, (block.bytes.length & -ENTRY_BYTES) >> 2);
    this.#partitions = partitions;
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
    words[words.length - ++this.#count] = partition;
    this.#usedBytes = start + sizeBytes;
    writeRecord(pair, keyEnd, end, this.block, start);
    return true;
  }

  /** Empties the buffer. What it returns gives each partition in order, until the next `add`. */
  drain(): (partition: number) => BatchStream {
    const { address } = this.block;
    const count = this.#count;
    // Only pages that are written to become resident, so the index follows the records closely.
    const index = address + ((this.#usedBytes + ENTRY_BYTES - 1) & -ENTRY_BYTES);
    const spare = index + ENTRY_BYTES * count;
    const listEnd = address + this.#words.byteLength;
    partitionEnds.fill(0, 0, this.#partitions);
    kernels.indexByPartition(address, count, listEnd, index, partitionEnds.byteOffset, this.#partitions);
    this.#usedBytes = 0;
    this.#count = 0;
    return (partition) => {
      const low = partition === 0 ? index : partitionEnds[partition - 1]!;
      const high = partitionEnds[partition]!;
      kernels.sort(low, high, spare);
      return this.#gather(low, high);
    };
  }

  #gather(low: number, high: number): BatchStream {
    const { block } = this;
    let next = low;
    const nextBatch = (): Batch | undefined => {
      const first = next;
      if (first === high) return undefined;
      const { address } = gathered;
      next = kernels.gather(first, high, address, address + BATCH_BYTES, gatheredEnd.byteOffset);
      const records = (next - first) / ENTRY_BYTES;
      if (records > 0) return { block: gathered, start: 0, end: gatheredEnd[0]! - address, records };

      const entry = this.#words.subarray((first - block.address) >> 2);
      const start = entry[RECORD_WORD]! - block.address;
      next += ENTRY_BYTES;
      return { block, start, end: start + entry[SIZE_WORD]!, records: 1 };
    };
    return { nextBatch };
  }
}
