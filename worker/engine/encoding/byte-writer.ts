import { Block, copyBytes } from "./block.ts";
import { noteChange } from "./changes.ts";
import { MAX_VARINT_BYTES, writeVarint } from "./varint.ts";

/** Up to this length, a loop over a string beats the native encoder. */
export const SHORT_STRING_CHARS = 32;
const MEASURED_STRING_CHARS = 1 << 16;

/** A buffer that grows. Set `length` to take back what was written. */
export class ByteWriter {
  block: Block;
  length = 0;
  readonly #first: Block;
  /** Kept, so that a run of large records does not allocate for each. */
  #largest: Block;

  constructor(first: Block | number = 256) {
    this.block = typeof first === "number" ? Block.allocate(first) : first;
    this.#first = this.block;
    this.#largest = this.block;
  }

  /** Goes back to the first block, so that one large record does not take all later ones out of the kernels' memory. */
  clear(): void {
    this.length = 0;
    if (this.block !== this.#first) this.block = this.#first;
  }

  /** Makes room, which may replace `block`. */
  reserve(extraBytes: number): void {
    if (this.length + extraBytes > this.block.bytes.length) this.#grow(this.length + extraBytes);
  }

  byte(value: number): void {
    this.reserve(1);
    this.block.bytes[this.length++] = value;
  }

  varint(value: number): void {
    this.reserve(MAX_VARINT_BYTES);
    this.length = writeVarint(this.block.bytes, this.length, value);
  }

  int32(value: number): void {
    this.reserve(4);
    this.block.view.setInt32(this.length, value);
    this.length += 4;
  }

  float64(value: number): void {
    this.reserve(8);
    this.block.view.setFloat64(this.length, value);
    this.length += 8;
  }

  range(from: Block, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(from, start, end, this.block, this.length);
    this.length += end - start;
  }

  bytes(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.block.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  utf8(text: string): void {
    this.reserve(text.length < MEASURED_STRING_CHARS ? 3 * text.length : Buffer.byteLength(text));
    const { bytes } = this.block;
    const at = this.length;
    const written =
      text.length <= SHORT_STRING_CHARS && writeAscii(bytes, at, text) ? text.length : bytes.write(text, at);
    if (written !== text.length && !text.isWellFormed()) noteChange("LONE_SURROGATES");
    this.length += written;
  }

  /** As `String` would write it. Most numbers are small and whole, and for those no string is made. */
  decimal(value: number): void {
    if ((value & 0x7fffffff) !== value) {
      this.utf8(String(value));
      return;
    }
    let digits = 1;
    for (let bound = 10; bound <= value; bound *= 10) digits++;
    this.reserve(digits);
    const { bytes } = this.block;
    for (let at = this.length + digits - 1, rest = value | 0; at >= this.length; at--, rest = (rest / 10) | 0)
      bytes[at] = 0x30 + (rest % 10);
    this.length += digits;
  }

  /** A view of what was written, valid until the next write. */
  written(): Buffer {
    return this.block.bytes.subarray(0, this.length);
  }

  #grow(neededBytes: number): void {
    const { length } = this.#largest.bytes;
    if (length < neededBytes) this.#largest = Block.allocate(Math.max(neededBytes + 64, 2 * length));
    this.block.bytes.copy(this.#largest.bytes, 0, 0, this.length);
    this.block = this.#largest;
  }
}

/** Returns false, having written something else, unless the text is ASCII. */
export function writeAscii(bytes: Uint8Array, at: number, text: string): boolean {
  const { length } = text;
  let allBits = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    allBits |= code;
    bytes[at + i] = code;
  }
  return allBits < 0x80;
}
