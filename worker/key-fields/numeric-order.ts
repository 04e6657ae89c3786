import type { Block } from "../engine/encoding/block.ts";
import type { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { invert } from "../engine/sort/key-rules.ts";

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;

/**
 * Writes bytes that sort as the number at the start of a range does under Hadoop's `-n`: by its sign, the length of
 * its whole part, and its digits, however many they are. A last byte orders what is no number, or more than one.
 */
export function writeNumericOrder(out: ByteWriter, block: Block, start: number, end: number): void {
  const { view } = block;
  const hasMinus = start < end && view.getUint8(start) === MINUS;
  const wholeStart = skip(view, start + Number(hasMinus), end, ZERO);
  const wholeEnd = skip(view, wholeStart, end, NINE);
  const hasPoint = wholeEnd < end && view.getUint8(wholeEnd) === POINT;
  const fractionStart = wholeEnd + Number(hasPoint);
  let fractionEnd = skip(view, fractionStart, end, NINE);
  while (fractionEnd > fractionStart && view.getUint8(fractionEnd - 1) === ZERO) fractionEnd--;

  const isZero = wholeStart === wholeEnd && fractionStart === fractionEnd;
  const isNegative = hasMinus && !isZero;
  out.byte(isNegative ? 0 : 1);
  const magnitudeStart = out.length;
  out.int32(wholeEnd - wholeStart);
  out.range(block, wholeStart, wholeEnd);
  out.range(block, fractionStart, fractionEnd);
  out.byte(0);
  const isBelowOne = wholeStart === wholeEnd && (hasMinus || hasPoint);
  const lastAt = wholeEnd < end && !hasPoint ? wholeEnd : start;
  const last = lastAt < end ? view.getUint8(lastAt) : 0;
  out.byte(isBelowOne ? ZERO : last);
  if (isNegative) invert(out, magnitudeStart);
}

/** Moves past the digits from zero to `highest`. */
function skip(view: DataView, from: number, end: number, highest: number): number {
  let at = from;
  while (at < end && view.getUint8(at) >= ZERO && view.getUint8(at) <= highest) at++;
  return at;
}
