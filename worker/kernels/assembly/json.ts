/**
 * Checks one value of JSON, and lists on a tape those of its parts that are wanted. It gives up on anything unusual, valid
 * or not, and leaves that to `JSON.parse`. Each function takes where its part starts, and returns where it ends, or `FAILED`.
 */
import { commonLength, matches } from "./bytes";
import { sequenceLength } from "./text";

/**
 * An entry of the tape is four words. The first is its kind, and the second the number of a container's members. The last two
 * are a double, or else a start and an end as distances from the text's start. A member of an object is a string and a value.
 */
const ENTRY_BYTES: usize = 16;
const NULL = 0;
const FALSE = 1;
const TRUE = 2;
const NUMBER = 3;
/** A number that takes more than one exact division to read. */
const NUMERAL = 4;
const STRING = 5;
const ESCAPED_STRING = 6;
const ARRAY = 7;
const OBJECT = 8;

/**
 * What is wanted of a value: all, nothing, or the address of a list of fields. Each field is three words: the address and the
 * length of its name, and what is wanted of it. A name at the address 0 ends the list.
 */
const ALL: usize = 0;
const NOTHING: usize = 1;
const FIELD_BYTES: usize = 12;

const FAILED: usize = 0;
const MAX_DEPTH = 64;
/** A double counts exactly this far, and the powers of ten that these need are exact too. */
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
]);

const QUOTE = 0x22;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const LOWER_CASE = 0x20;
const LETTER_A = 0x61;
const LETTER_E = 0x65;
const LETTER_F = 0x66;
const LETTER_U = 0x75;
/** The eight bytes of `"/\bfnrt`. */
const ESCAPE_LETTERS: i64 = 0x222f5c62666e7274;
/** These words as they lie in memory. Of `false`, the first letter is left out. */
const NULL_WORD: u32 = 0x6c6c756e;
const TRUE_WORD: u32 = 0x65757274;
const ALSE_WORD: u32 = 0x65736c61;

let isCopy = false;
let origin: usize = 0;
let tape: usize = 0;
/** Of the string that was scanned last. */
let hasEscapes = false;

/**
 * The tape needs an entry for each byte. The byte at `end` is zero meanwhile, and so ends every loop. For a copy, a number is a
 * numeral unless JavaScript would print it as it stands.
 */
export function scanJson(start: usize, end: usize, wanted: usize, tapeStart: usize, forCopy: bool): bool {
  isCopy = forCopy;
  const following = load<u8>(end);
  store<u8>(end, 0);
  origin = start;
  tape = tapeStart;
  const valueEnd = scanValue(skipSpace(start), wanted, 0);
  const isWhole = valueEnd !== FAILED && skipSpace(valueEnd) === end;
  store<u8>(end, following);
  return isWhole;
}

function byteAt(at: usize): i32 {
  return <i32>load<u8>(at);
}

function skipSpace(start: usize): usize {
  let at = start;
  while (byteAt(at) <= 0x20 && isSpace(byteAt(at))) at++;
  return at;
}

function isSpace(byte: i32): bool {
  return byte === 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d;
}

function list(kind: i32, start: usize, end: usize, wanted: usize): usize {
  if (wanted === NOTHING) return end;
  store<i32>(tape, kind);
  store<usize>(tape, start - origin, 8);
  store<usize>(tape, end - origin, 12);
  tape += ENTRY_BYTES;
  return end;
}

function scanValue(at: usize, wanted: usize, depth: i32): usize {
  const first = byteAt(at);
  if (first === QUOTE) {
    const end = scanString(at);
    return list(hasEscapes ? ESCAPED_STRING : STRING, at, end, wanted);
  }
  if (first < COLON) return scanNumber(at, wanted);
  if (first === OPEN_OBJECT || first === OPEN_ARRAY) return scanContainer(at, wanted, depth + 1);
  if (load<u32>(at) === NULL_WORD) return list(NULL, at, at + 4, wanted);
  if (load<u32>(at) === TRUE_WORD) return list(TRUE, at, at + 4, wanted);
  return first === LETTER_F && load<u32>(at, 1) === ALSE_WORD ? list(FALSE, at, at + 5, wanted) : FAILED;
}

function scanContainer(start: usize, wanted: usize, depth: i32): usize {
  const isObject = byteAt(start) === OPEN_OBJECT;
  const close = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
  const entry = tape;
  list(isObject ? OBJECT : ARRAY, start, start, wanted);
  let members = 0;
  let at = skipSpace(start + 1);
  let isOpen = byteAt(at) !== close;
  while (isOpen) {
    const before = tape;
    at = isObject ? scanMember(at, wanted, depth) : scanElement(at, wanted, depth);
    if (at === FAILED) return FAILED;
    members += <i32>(tape !== before);
    at = skipSpace(at);
    isOpen = byteAt(at) === COMMA;
    if (isOpen) at = skipSpace(at + 1);
  }
  if (wanted !== NOTHING) store<i32>(entry, members, 4);
  return byteAt(at) === close ? at + 1 : FAILED;
}

function scanElement(at: usize, wanted: usize, depth: i32): usize {
  return depth > MAX_DEPTH ? FAILED : scanValue(at, wanted === NOTHING ? NOTHING : ALL, depth);
}

function scanMember(start: usize, wanted: usize, depth: i32): usize {
  const nameEnd = byteAt(start) === QUOTE ? scanString(start) : FAILED;
  if (nameEnd === FAILED || hasEscapes || depth > MAX_DEPTH) return FAILED;
  const colon = skipSpace(nameEnd);
  if (byteAt(colon) !== COLON) return FAILED;
  const ofMember = wanted > NOTHING ? wantedOf(wanted, start + 1, nameEnd - start - 2) : wanted;
  list(STRING, start, nameEnd, ofMember);
  return scanValue(skipSpace(colon + 1), ofMember, depth);
}

function wantedOf(fields: usize, name: usize, length: usize): usize {
  for (let field = fields; load<usize>(field) !== 0; field += FIELD_BYTES) {
    if (load<usize>(field, 4) === length && commonLength(load<usize>(field), name, length) === length)
      return load<usize>(field, 8);
  }
  return NOTHING;
}

function scanString(start: usize): usize {
  hasEscapes = false;
  let at = skipPlainText(start + 1);
  while (byteAt(at) !== QUOTE) {
    const length = byteAt(at) === BACKSLASH ? escapeLength(at) : sequenceLength(at);
    if (length === 0) return FAILED;
    at = skipPlainText(at + length);
  }
  return at + 1;
}

function skipPlainText(start: usize): usize {
  let at = start;
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = v128.load(at);
    const marks = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)),
      i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)),
    );
    // As signed numbers, the bytes that are not ASCII are below the space too.
    found = i8x16.bitmask(v128.or(marks, i8x16.lt_s(bytes, i8x16.splat(0x20))));
  }
  return at - 16 + <usize>ctz(found);
}

/** 0 if it is none. */
function escapeLength(at: usize): usize {
  hasEscapes = true;
  const letter = byteAt(at + 1);
  if (letter !== LETTER_U) return matches(i64x2.splat(ESCAPE_LETTERS), letter) === 0 ? 0 : 2;
  for (let i: usize = 2; i < 6; i++) if (!isHexDigit(byteAt(at + i))) return 0;
  return 6;
}

function isHexDigit(byte: i32): bool {
  return isDigit(byte) || <u32>((byte | LOWER_CASE) - LETTER_A) < 6;
}

function isDigit(byte: i32): bool {
  return <u32>(byte - ZERO) < 10;
}

/** There must be one at least. */
function scanDigits(start: usize): usize {
  let at = start;
  let others = 0;
  for (; others === 0; at += 16) {
    const values = i8x16.sub(v128.load(at), i8x16.splat(<i8>ZERO));
    others = i8x16.bitmask(i8x16.gt_u(values, i8x16.splat(9)));
  }
  const end = at - 16 + <usize>ctz(others);
  return end === start ? FAILED : end;
}

function scanNumber(start: usize, wanted: usize): usize {
  const digits = start + <usize>(byteAt(start) === MINUS);
  const point = byteAt(digits) === ZERO ? digits + 1 : scanDigits(digits);
  if (point === FAILED) return FAILED;
  const end = byteAt(point) === POINT ? scanDigits(point + 1) : point;
  if (end === FAILED) return FAILED;
  if ((byteAt(end) | LOWER_CASE) === LETTER_E) {
    const hasSign = byteAt(end + 1) === PLUS || byteAt(end + 1) === MINUS;
    return list(NUMERAL, start, scanDigits(end + 1 + <usize>hasSign), wanted);
  }
  if (wanted === NOTHING || end - digits > EXACT_DIGITS) return list(NUMERAL, start, end, wanted);
  const size = decimalOf(digits, point, end);
  // A fraction may end in a zero, zero may have a sign, and a tiny number would be printed with an exponent.
  const isOdd = point === end ? size === 0 && digits !== start : byteAt(end - 1) === ZERO || size < 1e-6;
  if (isCopy && isOdd) return list(NUMERAL, start, end, wanted);
  store<i32>(tape, NUMBER);
  store<f64>(tape, digits === start ? size : -size, 8);
  tape += ENTRY_BYTES;
  return end;
}

function decimalOf(start: usize, point: usize, end: usize): f64 {
  let whole: i64 = 0;
  for (let at = start; at < end; at++) if (at !== point) whole = 10 * whole + <i64>(byteAt(at) - ZERO);
  return point === end ? <f64>whole : <f64>whole / load<f64>(POWERS_OF_TEN + 8 * (end - point - 1));
}
