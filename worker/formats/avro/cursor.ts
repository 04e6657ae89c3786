import { isUtf8 } from "node:buffer";
import { wholeNumber } from "../whole-number.ts";

/** So many bytes of a varint hold 49 bits, which a double counts exactly. */
const SHORT_BYTES = 7;
export const LONGEST_VARINT_BYTES = 10;

/** Reads Avro's primitives from bytes at hand. Whatever does not decode throws. */
export class Cursor {
  at = 0;
  /** Why a value of the current record could not be given. The records after it can still be read. */
  fault: string | undefined;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** Seven bits to a byte, lowest first. The lowest bit of all is the sign. */
  long(): number | bigint {
    const start = this.at;
    let zigzag = 0;
    for (let i = 0, weight = 1; i < SHORT_BYTES; i++, weight *= 128) {
      const byte = this.byte();
      zigzag += (byte & 0x7f) * weight;
      if (byte < 0x80) return zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
    let long = BigInt(zigzag);
    while (this.at - start < LONGEST_VARINT_BYTES) {
      const shift = BigInt(7 * (this.at - start));
      const byte = this.byte();
      long |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80 && long < 2n ** 64n) return wholeNumber((long >> 1n) ^ -(long & 1n));
      if (byte < 0x80) break;
    }
    throw new Error("a number has more than 64 bits");
  }

  int(): number {
    const number = Number(this.long());
    if (number !== (number | 0)) throw new Error("an int has more than 32 bits");
    return number;
  }

  length(): number {
    const length = Number(this.long());
    if (length < 0) throw new Error("a length is negative");
    return length;
  }

  byte(): number {
    return this.bytes[this.#skip(1)]!;
  }

  float(): number {
    return this.bytes.readFloatLE(this.#skip(4));
  }

  double(): number {
    return this.bytes.readDoubleLE(this.#skip(8));
  }

  take(count: number): Buffer {
    return this.bytes.subarray(this.#skip(count), this.at);
  }

  string(): string {
    const start = this.#skip(this.length());
    const text = this.bytes.toString("utf8", start, this.at);
    if (text.includes("\ufffd") && !isUtf8(this.bytes.subarray(start, this.at)))
      this.fault ??=
        "a string is not UTF-8. Store it as bytes, or set map.maxBadRecords to skip such records.";
    return text;
  }

  /** Arrays and maps come in runs, the last of which has no items. A negative count is followed by the run's size. */
  runLength(): number {
    const count = Number(this.long());
    if (count < 0) this.long();
    return Math.abs(count);
  }

  /** Returns where the skipped bytes start. */
  #skip(count: number): number {
    if (count > this.left) throw new Error("a value runs past the end of its block");
    this.at += count;
    return this.at - count;
  }
}
