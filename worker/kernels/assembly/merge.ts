/**
 * A k-way merge on a tree of losers, which costs one comparison for each level. Equal keys come out in the order of their
 * cursors, and that is what keeps a key's values in input order. There is one merge at a time.
 */
import { compare, copy, goesOn, prefixOf } from "./bytes";
import { compareOutside, refill } from "./host";
import { fieldEnd, readVarint, varintSize } from "./records";

/** A cursor is two prefixes, of its key and of what follows the first, then its record's start and end, and its batch's end. */
const CURSOR_BYTES: usize = 32;
const SECOND_PREFIX: usize = 8;
const RECORD: usize = 16;
const RECORD_END: usize = 20;
const LIMIT: usize = 24;
const PREFIX_BYTES: usize = 7;
/** No key has this prefix. */
const ENDED: u64 = u64.MAX_VALUE;
const OUTSIDE: usize = 0;
const NO_WINNER: u32 = u32.MAX_VALUE;

let cursors: usize = 0;
/** Node n's children are 2n and 2n + 1, and the cursors are the leaves. */
let losers: usize = 0;
let count: u32 = 0;
let winner: u32 = NO_WINNER;
/** The winner's record has been handed out, so its cursor must move on first. */
let isTaken = false;

/** `state` has room for 36 bytes for each cursor, of which there is at least one. */
export function startMerge(state: usize, cursorCount: u32): void {
  cursors = state;
  count = cursorCount;
  losers = state + CURSOR_BYTES * count;
  winner = NO_WINNER;
  isTaken = false;
  memory.fill(state, 0, CURSOR_BYTES * count);
}

/** Gives a cursor whole records. */
export function setCursor(cursor: u32, start: usize, end: usize): void {
  store<usize>(addressOf(cursor), end, LIMIT);
  moveTo(addressOf(cursor), start);
}

/** Gives a cursor one record that lies outside the memory. Only the first 16 bytes of its key are at `keyHead`. */
export function setOutsideCursor(cursor: u32, keyHead: usize, keyLength: usize): void {
  const at = addressOf(cursor);
  setPrefixes(at, keyHead, keyLength);
  store<usize>(at, OUTSIDE, RECORD);
  store<usize>(at, OUTSIDE, RECORD_END);
  store<usize>(at, OUTSIDE, LIMIT);
}

/**
 * Copies the next records to `out`, and returns their number. `outcome` gets their start, their end and the last one's cursor.
 * A record that is too large for `out`, or lies outside, comes alone and stays where it is.
 */
export function merge(out: usize, outEnd: usize, outcome: usize): u32 {
  let current = winner === NO_WINNER ? play(1) : winner;
  if (isTaken) current = replay(current);
  let to = out;
  let records: u32 = 0;
  for (; load<u64>(addressOf(current)) !== ENDED; records++) {
    const record = load<usize>(addressOf(current), RECORD);
    const size = load<usize>(addressOf(current), RECORD_END) - record;
    if (record === OUTSIDE || to + size > outEnd) break;
    copy(to, record, size);
    to += size;
    current = replay(current);
  }
  const at = addressOf(current);
  winner = current;
  isTaken = records === 0 && load<u64>(at) !== ENDED;
  store<usize>(outcome, isTaken ? load<usize>(at, RECORD) : out);
  store<usize>(outcome, isTaken ? load<usize>(at, RECORD_END) : to, 4);
  store<u32>(outcome, current, 8);
  return isTaken ? 1 : records;
}

function addressOf(cursor: u32): usize {
  return cursors + CURSOR_BYTES * cursor;
}

function play(node: u32): u32 {
  if (node >= count) {
    advance(node - count);
    return node - count;
  }
  const left = play(2 * node);
  const right = play(2 * node + 1);
  const leftWins = precedes(left, right);
  store<u32>(losers + 4 * node, leftWins ? right : left);
  return leftWins ? left : right;
}

function replay(cursor: u32): u32 {
  advance(cursor);
  let best = cursor;
  for (let node = (cursor + count) >> 1; node > 0; node >>= 1) {
    const rival = load<u32>(losers + 4 * node);
    // Nobody can predict who wins, so the two change places by arithmetic and not by a branch.
    const exchange = (rival ^ best) & (0 - <u32>precedes(rival, best));
    store<u32>(losers + 4 * node, rival ^ exchange);
    best ^= exchange;
  }
  return best;
}

function advance(cursor: u32): void {
  const at = addressOf(cursor);
  const next = load<usize>(at, RECORD_END);
  if (next < load<usize>(at, LIMIT)) {
    moveTo(at, next);
  } else {
    store<u64>(at, ENDED);
    refill(cursor);
  }
}

function moveTo(at: usize, record: usize): void {
  const keyLength = readVarint(record);
  const key = record + varintSize(keyLength);
  setPrefixes(at, key, keyLength);
  store<usize>(at, record, RECORD);
  store<usize>(at, fieldEnd(key + keyLength), RECORD_END);
}

function setPrefixes(at: usize, key: usize, keyLength: usize): void {
  store<u64>(at, prefixOf(key, keyLength));
  store<u64>(at, prefixOf(key + PREFIX_BYTES, keyLength - min(keyLength, PREFIX_BYTES)), SECOND_PREFIX);
}

function precedes(a: u32, b: u32): bool {
  const aPrefix = load<u64>(addressOf(a));
  const bPrefix = load<u64>(addressOf(b));
  if (aPrefix !== bPrefix) return aPrefix < bPrefix;
  const order = aPrefix === ENDED ? 0 : compareRests(a, b);
  return order === 0 ? a < b : order < 0;
}

function compareRests(a: u32, b: u32): i32 {
  const aPrefix = load<u64>(addressOf(a), SECOND_PREFIX);
  const bPrefix = load<u64>(addressOf(b), SECOND_PREFIX);
  if (aPrefix !== bPrefix) return aPrefix < bPrefix ? -1 : 1;
  if (!goesOn(aPrefix)) return 0;
  const aRecord = load<usize>(addressOf(a), RECORD);
  const bRecord = load<usize>(addressOf(b), RECORD);
  if (aRecord === OUTSIDE || bRecord === OUTSIDE) return compareOutside(a, aRecord, b, bRecord);
  const aLength = readVarint(aRecord);
  const bLength = readVarint(bRecord);
  return compare(aRecord + varintSize(aLength), aLength, bRecord + varintSize(bLength), bLength);
}
