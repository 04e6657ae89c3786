/**
 * Numbers and bigints in one order. A number is the greatest double that is not above it, with its bits
 * arranged to sort as bytes, and then what remains: a length, and that many bytes.
 */
import type { Block } from "./block.ts";
import type { ByteWriter } from "./byte-writer.ts";
import { InvalidDataError } from "./data.ts";

const SIGN = 1 << 31;
const bits = new DataView(new ArrayBuffer(8));

function writeDouble(out: ByteWriter, value: number): void {
  bits.setFloat64(0, value);
  const high = bits.getInt32(0);
  const flip = high >> 31;
  out.int32(high ^ (flip | SIGN));
  out.int32(bits.getInt32(4) ^ flip);
}

/** Returns whether `readNumber` gives back the same type. */
export function writeNumber(out: ByteWriter, value: number): boolean {
  if (Number.isNaN(value))
    throw new InvalidDataError("NaN cannot be a key, because it has no place in the order");
  // Adding zero turns -0 into 0.
  writeDouble(out, value + 0);
  out.byte(0);
  return !isLargeInteger(value);
}

/** Returns whether `readNumber` gives back the same type. */
export function writeBigint(out: ByteWriter, value: bigint): boolean {
  const floor = floorDouble(value);
  const hex = value === BigInt(floor) ? "" : (value - BigInt(floor)).toString(16);
  const rest = Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, "hex");
  writeDouble(out, floor);
  out.byte(rest.length);
  out.bytes(rest);
  return isLargeInteger(floor);
}

function floorDouble(value: bigint): number {
  const nearest = Number(value);
  if (Math.abs(nearest) > 2 ** 1023) throw new InvalidDataError("a bigint key must lie within ±2^1023");
  if (BigInt(nearest) <= value) return nearest;
  bits.setFloat64(0, nearest);
  bits.setBigUint64(0, bits.getBigUint64(0) + (nearest > 0 ? -1n : 1n));
  return bits.getFloat64(0);
}

function isLargeInteger(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && Number.isFinite(value);
}

export function numberSize(block: Block, at: number): number {
  return 9 + block.bytes[at + 8]!;
}

/** Whole numbers that a double cannot count come back as bigints, and all others as numbers. */
export function readNumber(block: Block, at: number): number | bigint {
  const high = block.view.getInt32(at);
  const flip = ~high >> 31;
  bits.setInt32(0, high ^ (flip | SIGN));
  bits.setInt32(4, block.view.getInt32(at + 4) ^ flip);
  const floor = bits.getFloat64(0);
  if (!isLargeInteger(floor)) return floor;
  return BigInt(floor) + BigInt(`0x0${block.bytes.toString("hex", at + 9, at + numberSize(block, at))}`);
}
