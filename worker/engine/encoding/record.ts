/** In buffers, in files and on the wire, a record is its key's length, its key, its value's length and its value. */

import type { Key } from "../../../api/module.ts";
import { type Block, commonLength, copyBytes, NO_BLOCK } from "./block.ts";
import { decodeValue, skipOriginalKey } from "./decode-value.ts";
import { decodeKey } from "./key.ts";
import { knowsLayouts } from "./layouts.ts";
import { ARRAY, LAID_OUT, OBJECT, PLAIN_KEY, TYPED_ROW, WHOLE_FLOAT } from "./value-tags.ts";
import { readVarint, varintSize, writeVarint } from "./varint.ts";
import { wholeFloats } from "./whole-float.ts";

const MAY_BE_PRIVATE = [ARRAY, OBJECT, TYPED_ROW, LAID_OUT, WHOLE_FLOAT];

/** Where a record lies. A stream moves one view from record to record, so that it makes no objects. */
export class RecordView {
  block: Block = NO_BLOCK;
  start = 0;
  keyStart = 0;
  keyEnd = 0;
  valueStart = 0;
  end = 0;
  /** Whether the bytes stay where they are when the view moves on once more. */
  isLasting = false;

  /** If the record may be cut short, ask `endsBy` before its bounds are used. */
  moveTo(block: Block, start: number): void {
    const { bytes } = block;
    const keyLength = readVarint(bytes, start);
    this.block = block;
    this.start = start;
    this.keyStart = start + varintSize(keyLength);
    this.keyEnd = this.keyStart + keyLength;
    const valueLength = this.keyEnd < bytes.length ? readVarint(bytes, this.keyEnd) : 0;
    this.valueStart = this.keyEnd + varintSize(valueLength);
    this.end = this.valueStart + valueLength;
  }

  /** Zeros after a cut make a length read as a smaller one, of fewer bytes. The last of those then says that more follow. */
  endsBy(limit: number): boolean {
    const { bytes } = this.block;
    return this.end <= limit && bytes[this.keyStart - 1]! < 0x80 && bytes[this.valueStart - 1]! < 0x80;
  }

  hasKey(block: Block, start: number, end: number): boolean {
    const length = end - start;
    return (
      this.keyEnd - this.keyStart === length &&
      commonLength(this.block, this.keyStart, block, start, length) === length
    );
  }

  /** Where the value proper starts, past the original key if there is one. */
  get contentStart(): number {
    return skipOriginalKey(this.block, this.valueStart, this.end);
  }

  /** Whether the bytes of its value may hold what only this job can read: a layout, or one of Python's floats. */
  get mayHavePrivateTags(): boolean {
    const { contentStart } = this;
    if (contentStart === this.end || !(knowsLayouts() || wholeFloats.mayOccur)) return false;
    return MAY_BE_PRIVATE.includes(this.block.bytes[contentStart]!);
  }

  key(): Key {
    const contentStart = this.contentStart;
    if (contentStart === this.valueStart) return decodeKey(this.block, this.keyStart, this.keyEnd);
    const start = this.valueStart + 5;
    if (this.block.bytes[start] === PLAIN_KEY) return decodeKey(this.block, start + 1, contentStart);
    return decodeValue(this.block, start, contentStart) as Key;
  }

  value(isExact = false): unknown {
    return decodeValue(this.block, this.contentStart, this.end, isExact);
  }
}

export interface RecordStream {
  /** The view is valid until the next call. */
  next(): RecordView | undefined;
}

export function compareKeys(a: RecordView, b: RecordView): number {
  const aLength = a.keyEnd - a.keyStart;
  const bLength = b.keyEnd - b.keyStart;
  const shorter = Math.min(aLength, bLength);
  const common = commonLength(a.block, a.keyStart, b.block, b.keyStart, shorter);
  if (common === shorter) return aLength - bLength;
  return a.block.bytes[a.keyStart + common]! - b.block.bytes[b.keyStart + common]!;
}

export function recordSize(keyLength: number, valueLength: number): number {
  return varintSize(keyLength) + keyLength + varintSize(valueLength) + valueLength;
}

/** Writes a record whose key and value lie one after the other at the start of `pair`. */
export function writeRecord(pair: Block, keyEnd: number, end: number, to: Block, at: number): void {
  const keyAt = writeVarint(to.bytes, at, keyEnd);
  copyBytes(pair, 0, keyEnd, to, keyAt);
  copyBytes(pair, keyEnd, end, to, writeVarint(to.bytes, keyAt + keyEnd, end - keyEnd));
}
