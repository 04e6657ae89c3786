/**
 * Values in Parquet's plain encoding: their dictionary, and their bounds. A value has `width` bytes or, where that is zero,
 * its length in four bytes and then so many. There is one dictionary at a time.
 */
import { commonLength, compare, copy, tableHash } from "./bytes";

const LENGTH_BYTES: usize = 4;
const MAX_ENTRIES: u32 = 1 << 14;
const SLOTS: u32 = 2 * MAX_ENTRIES;
/** Bounds the cost of values that were made to collide. */
const MAX_PROBES: u32 = 64;
/** A slot has one more than an entry's number. Zero is free. */
const TABLE = memory.data(<i32>(SLOTS * 2), 16);
const STARTS = memory.data(<i32>(MAX_ENTRIES * 4), 16);
const IS_FULL = -1;

let entryCount: u32 = 0;
let entriesEnd: usize = 0;
let roomEnd: usize = 0;

/** The entries will follow one another in this room, as a dictionary page has them. */
export function startDictionary(start: usize, end: usize): void {
  memory.fill(TABLE, 0, SLOTS * 2);
  entryCount = 0;
  entriesEnd = start;
  roomEnd = end;
}

/** `places` gets each value's number in the dictionary. Returns how many entries there are, or `IS_FULL`. */
export function enterValues(start: usize, end: usize, width: usize, places: usize): i32 {
  for (let at = start, to = places; at < end; at += sizeAt(at, width), to += 4) {
    const place = placeOf(at, sizeAt(at, width));
    if (place === IS_FULL) return IS_FULL;
    store<i32>(to, place);
  }
  return entryCount;
}

export function dictionaryEnd(): usize {
  return entriesEnd;
}

function placeOf(value: usize, size: usize): i32 {
  const hash = tableHash(value, size);
  for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
    const slot = TABLE + 2 * ((hash + probe) & (SLOTS - 1));
    const place = <i32>load<u16>(slot) - 1;
    if (place < 0) return add(slot, value, size);
    // A value starts with its length, so one of another length differs before the entry ends.
    if (commonLength(load<usize>(STARTS + 4 * place), value, size) === size) return place;
  }
  return IS_FULL;
}

function add(slot: usize, value: usize, size: usize): i32 {
  if (entryCount === MAX_ENTRIES || entriesEnd + size > roomEnd) return IS_FULL;
  copy(entriesEnd, value, size);
  store<usize>(STARTS + 4 * entryCount, entriesEnd);
  store<u16>(slot, entryCount + 1);
  entriesEnd += size;
  return entryCount++;
}

/** For one or more values that have lengths. `bounds` gets the address of the least, and then that of the greatest. */
export function findBounds(start: usize, end: usize, bounds: usize): void {
  let least = start;
  let greatest = start;
  for (let at = start; at < end; at += sizeAt(at, 0)) {
    if (precedes(at, least)) least = at;
    else if (precedes(greatest, at)) greatest = at;
  }
  store<usize>(bounds, least);
  store<usize>(bounds, greatest, 4);
}

function precedes(a: usize, b: usize): bool {
  return compare(a + LENGTH_BYTES, load<usize>(a), b + LENGTH_BYTES, load<usize>(b)) < 0;
}

function sizeAt(value: usize, width: usize): usize {
  return width === 0 ? LENGTH_BYTES + load<usize>(value) : width;
}
