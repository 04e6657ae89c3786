import { readSync } from "node:fs";
import { assert } from "../../../platform/assert.ts";
import { kernels } from "../../kernels/kernels.ts";
import { Checksum } from "../checksum.ts";
import type { BatchStream } from "../encoding/batch.ts";
import { Block, OUTSIDE, type Stretch } from "../encoding/block.ts";
import { RecordView } from "../encoding/record.ts";
import type { FileSegment, Segment } from "./segment.ts";

/** Reads a segment's records: in place if it is in memory, and otherwise through a window. */
export function readSegment(segment: Segment, window: Block): BatchStream<Stretch> {
  if (!("block" in segment)) return new FileCursor(segment, window);
  const { block, offset, sizeBytes } = segment;
  const batches = sizeBytes > 0 ? [{ block, start: offset, end: offset + sizeBytes }] : [];
  return { nextBatch: () => batches.pop() };
}

class FileCursor implements BatchStream<Stretch> {
  readonly #file: FileSegment;
  readonly #window: Block;
  readonly #checksum = new Checksum();
  #block: Block;
  #at = 0;
  #limit = 0;
  #unreadBytes: number;

  constructor(file: FileSegment, window: Block) {
    assert(window.address !== OUTSIDE, "a window lies in the kernels' memory");
    this.#file = file;
    this.#window = window;
    this.#block = window;
    this.#unreadBytes = file.sizeBytes;
  }

  nextBatch(): Stretch | undefined {
    while (this.#at < this.#limit || this.#unreadBytes > 0) {
      const start = this.#at;
      this.#at = this.#batchEnd();
      if (this.#at > start) return { block: this.#block, start, end: this.#at };
      this.#refill();
    }
    return undefined;
  }

  /** Outside the window, a batch is one record. */
  #batchEnd(): number {
    const { address } = this.#block;
    if (address !== OUTSIDE)
      return kernels.wholeRecordsEnd(address + this.#at, address + this.#limit) - address;
    if (this.#at === this.#limit) return this.#at;
    const record = new RecordView();
    record.moveTo(this.#block, this.#at);
    return record.endsBy(this.#limit) ? record.end : this.#at;
  }

  /** Moves the start of a cut record to the front, and reads on. Only a record that needs it gets more room. */
  #refill(): void {
    const file = this.#file;
    if (this.#unreadBytes === 0) throw damaged();
    const kept = this.#limit - this.#at;
    const windowBytes = this.#window.bytes.length;
    // The record's own idea of its length is not to be trusted while it is cut, so the room doubles.
    const target =
      kept < windowBytes ? this.#window : Block.allocate(kept + Math.min(kept, this.#unreadBytes));
    this.#block.bytes.copy(target.bytes, 0, this.#at, this.#limit);
    const wanted = Math.min(target.bytes.length - kept, this.#unreadBytes);
    const position = file.offset + file.sizeBytes - this.#unreadBytes;
    const count = readSync(file.fd, target.bytes, kept, wanted, position);
    this.#checksum.add(target, kept, kept + count);
    this.#unreadBytes -= count;
    if (count === 0 || (this.#unreadBytes === 0 && this.#checksum.value !== file.checksum)) throw damaged();
    this.#block = target;
    this.#at = 0;
    this.#limit = kept + count;
  }
}

function damaged(): Error {
  return new Error("a spill on this worker's disk does not match its checksum; check the node's disk");
}
