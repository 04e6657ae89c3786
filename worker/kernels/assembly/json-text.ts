/** The escapes of JSON's strings, on UTF-8. Both kernels store sixteen bytes at a time, so `out` needs that much room to spare. */
import { matches } from "./bytes";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
/** The letters `"\/bfnrt`, and at the same places the bytes that they stand for. The first is the lowest byte. */
const LETTERS: i64 = 0x74726e66622f5c22;
const MEANINGS: i64 = 0x090d0a0c082f5c22;
/** `\u00` as it lies in memory. */
const UNICODE_ESCAPE: u32 = 0x3030755c;

/** As `JSON.stringify` writes a string, without its quotes. A byte becomes at most six. Returns where the result ends. */
export function escapeJson(start: usize, end: usize, out: usize): usize {
  let to = out;
  for (let at = start; at < end; ) {
    const bytes = v128.load(at);
    v128.store(to, bytes);
    const controls = i8x16.bitmask(i8x16.lt_u(bytes, i8x16.splat(0x20)));
    const plain = lengthBefore(controls | matches(bytes, QUOTE) | matches(bytes, BACKSLASH), end - at);
    at += plain;
    to += plain;
    if (plain < 16 && at < end) to = writeEscape(to, <i32>load<u8>(at++));
  }
  return to;
}

function writeEscape(to: usize, byte: i32): usize {
  const place = matches(i64x2.splat(MEANINGS), byte);
  if (place !== 0) {
    store<u8>(to, BACKSLASH);
    store<u8>(to, <i32>(LETTERS >> (8 * <i64>ctz(place))), 1);
    return to + 2;
  }
  store<u32>(to, UNICODE_ESCAPE);
  store<u8>(to, hexDigit(byte >> 4), 4);
  store<u8>(to, hexDigit(byte & 15), 5);
  return to + 6;
}

/** Takes the valid content of a string. Returns where the result ends, or 0 if it would hold half of a surrogate pair. */
export function unescapeJson(start: usize, end: usize, out: usize): usize {
  let to = out;
  for (let at = start; at < end; ) {
    const bytes = v128.load(at);
    v128.store(to, bytes);
    const plain = lengthBefore(matches(bytes, BACKSLASH), end - at);
    at += plain;
    to += plain;
    if (plain === 16 || at === end) continue;
    const letter = <i32>load<u8>(at, 1);
    if (letter !== LETTER_U) {
      store<u8>(to++, <i32>(MEANINGS >> (8 * <i64>ctz(matches(i64x2.splat(LETTERS), letter)))));
      at += 2;
      continue;
    }
    const point = codePointAt(at, end);
    if (point < 0) return 0;
    to = writeCodePoint(to, point);
    at += point > 0xffff ? 12 : 6;
  }
  return to;
}

/** Negative for half of a pair. */
function codePointAt(at: usize, end: usize): i32 {
  const unit = unitAt(at);
  if ((unit & 0xf800) !== 0xd800) return unit;
  const hasSecond = at + 12 <= end && load<u8>(at, 6) === BACKSLASH && load<u8>(at, 7) === LETTER_U;
  if (unit >= 0xdc00 || !hasSecond || (unitAt(at + 6) & 0xfc00) !== 0xdc00) return -1;
  return 0x10000 + ((unit & 0x3ff) << 10) + (unitAt(at + 6) & 0x3ff);
}

function unitAt(escapeStart: usize): i32 {
  let unit = 0;
  for (let i: usize = 2; i < 6; i++) {
    const digit = <i32>load<u8>(escapeStart + i);
    // The low bits of a letter count from one, in either case.
    unit = 16 * unit + (digit & 15) + (digit > 0x39 ? 9 : 0);
  }
  return unit;
}

function writeCodePoint(to: usize, point: i32): usize {
  const following = <i32>(point >= 0x80) + <i32>(point >= 0x800) + <i32>(point >= 0x10000);
  const lead = following === 0 ? 0 : 0xff80 >> following;
  store<u8>(to, lead | (point >> (6 * following)));
  for (let i = 1; i <= following; i++) store<u8>(to + i, 0x80 | ((point >> (6 * (following - i))) & 0x3f));
  return to + 1 + following;
}

/** How many of sixteen bytes come before the first that is marked, and before the end. */
function lengthBefore(marks: i32, left: usize): usize {
  return min(<usize>ctz(marks | 0x10000), left);
}

function hexDigit(value: i32): i32 {
  return value + (value < 10 ? 0x30 : 0x57);
}
