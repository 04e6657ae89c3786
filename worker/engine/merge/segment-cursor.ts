import { readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { Block } from "../encoding/block.ts";
import { type RecordStream, RecordView } from "../encoding/record.ts";
import type { FileSegment, Segment } from "./segment.ts";

/** Reads a segment's records: in place if it is in memory, and otherwise through a window. */
export class SegmentCursor implements RecordStream {
  readonly record = new RecordView();
  readonly #file: FileSegment | undefined;
  readonly #window: Block;
  #block: Block;
  #at = 0;
  #limit = 0;
  #unreadBytes = 0;
  #crc = 0;

  constructor(segment: Segment, window: Block) {
    this.#window = window;
    if ("block" in segment) {
      this.record.isLasting = true;
      this.#block = segment.block;
      // Sizes come off the wire as doubles. One of those would make V8 keep every record's bounds as doubles.
      this.#at = segment.offset | 0;
      this.#limit = (segment.offset + segment.sizeBytes) | 0;
    } else {
      this.#block = window;
      this.#file = segment;
      this.#unreadBytes = segment.sizeBytes;
    }
  }

  next(): RecordView | undefined {
    const record = this.record;
    for (;;) {
      if (this.#at < this.#limit) {
        record.moveTo(this.#block, this.#at);
        if (record.end <= this.#limit) {
          this.#at = record.end;
          return record;
        }
      } else if (this.#unreadBytes === 0) {
        return undefined;
      }
      this.#refill();
    }
  }

  /** Moves the start of a cut record to the front, and reads on. Only a record that needs it gets more room. */
  #refill(): void {
    const file = this.#file;
    if (file === undefined || this.#unreadBytes === 0) throw damaged();
    const kept = this.#limit - this.#at;
    const windowBytes = this.#window.bytes.length;
    // The record's own idea of its length is not to be trusted while it is cut, so the room doubles.
    const target =
      kept < windowBytes ? this.#window : Block.allocate(kept + Math.min(kept, this.#unreadBytes));
    this.#block.bytes.copy(target.bytes, 0, this.#at, this.#limit);
    const wanted = Math.min(target.bytes.length - kept, this.#unreadBytes);
    const position = file.offset + file.sizeBytes - this.#unreadBytes;
    const count = readSync(file.fd, target.bytes, kept, wanted, position);
    this.#crc = crc32(target.bytes.subarray(kept, kept + count), this.#crc);
    this.#unreadBytes -= count;
    if (count === 0 || (this.#unreadBytes === 0 && this.#crc !== file.crc)) throw damaged();
    this.#block = target;
    this.#at = 0;
    this.#limit = (kept + count) | 0;
  }
}

function damaged(): Error {
  return new Error("a spill on this worker's disk does not match its checksum; check the node's disk");
}
