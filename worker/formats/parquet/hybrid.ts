/** Parquet's encoding of small whole numbers: runs of one number, and between them groups of eight that are packed in bits. */
import type { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { readVarint, varintSize } from "../../engine/encoding/varint.ts";

const GROUP = 8;
/** A shorter run costs more than its packed bits. */
const SHORTEST_RUN = 2 * GROUP;

export function bitsFor(largest: number): number {
  return 32 - Math.clz32(largest);
}

export function decodeHybrid(bytes: Buffer, bits: number, count: number): Int32Array {
  if (bits > 32) throw new Error("a page packs numbers of more than 32 bits");
  const numbers = new Int32Array(count);
  const runBytes = (bits + 7) >> 3;
  for (let at = 0, filled = 0; filled < count && bits > 0; ) {
    if (at >= bytes.length) throw new Error("a page lacks a value");
    const header = readVarint(bytes, at);
    const length = header >>> 1;
    at += varintSize(header);
    if (header & 1) {
      const end = Math.min(filled + length * GROUP, count);
      if (at + ((end - filled) * bits) / 8 > bytes.length) throw new Error("a page lacks a value");
      unpack(bytes, at, bits, numbers.subarray(filled, end));
      at += length * bits;
      filled = end;
    } else {
      numbers.fill(bytes.readUIntLE(at, runBytes), filled, filled + length);
      at += runBytes;
      filled += length;
    }
  }
  return numbers;
}

function unpack(bytes: Uint8Array, start: number, bits: number, numbers: Int32Array): void {
  const mask = -1 >>> (32 - bits);
  let at = start;
  let byte = 0;
  // So many of the high bits of `byte` are not yet used.
  let leftBits = 0;
  for (let i = 0; i < numbers.length; i++) {
    let number = byte >>> (8 - leftBits);
    for (; leftBits < bits; leftBits += 8) {
      byte = bytes[at++]!;
      number |= byte << leftBits;
    }
    numbers[i] = number & mask;
    leftBits -= bits;
  }
}

/** Takes numbers of up to 24 bits. */
export function encodeHybrid(out: ByteWriter, bits: number, numbers: ArrayLike<number>): void {
  const end = numbers.length;
  let packedFrom = 0;
  for (let at = 0; at < end; ) {
    const number = numbers[at]!;
    let runEnd = at + 1;
    while (runEnd < end && numbers[runEnd] === number) runEnd++;
    if (runEnd - at < SHORTEST_RUN) {
      at += GROUP;
      continue;
    }
    pack(out, bits, numbers, packedFrom, at);
    out.varint((runEnd - at) << 1);
    for (let shift = 0; shift < bits; shift += 8) out.byte(number >>> shift);
    at = runEnd;
    packedFrom = runEnd;
  }
  pack(out, bits, numbers, packedFrom, end);
}

/** The last group is filled up with zeros. */
function pack(out: ByteWriter, bits: number, numbers: ArrayLike<number>, start: number, end: number): void {
  if (start === end) return;
  const groups = Math.ceil((end - start) / GROUP);
  out.varint((groups << 1) | 1);
  out.reserve(groups * bits);
  const { bytes } = out.block;
  let at = out.length;
  let held = 0;
  let heldBits = 0;
  for (let i = start; i < start + groups * GROUP; i++) {
    if (i < end) held |= numbers[i]! << heldBits;
    for (heldBits += bits; heldBits >= 8; heldBits -= 8) {
      bytes[at++] = held;
      held >>>= 8;
    }
  }
  out.length = at;
}
