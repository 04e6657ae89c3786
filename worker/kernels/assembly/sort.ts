/**
 * A stable sort of records by their keys' bytes. It sorts an index that holds a prefix of each key, from the highest bits that
 * differ, and reads on only where keys still tie. So the records, which lie all over a large buffer, are seldom touched.
 */
import { commonLength, copy, goesOn, prefixOf } from "./bytes";
import { fieldEnd, readVarint, varintSize } from "./records";

/** An entry of the index is a prefix, and then the address and the size of its record. */
const ENTRY_BYTES: usize = 16;
const RECORD: usize = 8;
const SIZE: usize = 12;
const PREFIX_BYTES: usize = 7;
const INSERTION_SORT_ENTRIES: usize = 32;
const MAX_DIGIT_BITS: u32 = 11;
/** So many records are touched before any is copied, so that their cache misses overlap. */
const TOUCHED_RECORDS: usize = 32;

const DIGIT_PLACES = memory.data(4 << MAX_DIGIT_BITS, 16);
/** What the touching loaded is stored here, or the compiler would drop the loads. */
const SINK = memory.data(4);

/**
 * Makes the index of `count` records that lie one after another. Their partitions are listed downwards from `listEnd`.
 * `ends` must be zeros, and gets the address at which each partition's entries end.
 */
export function indexByPartition(
  records: usize,
  count: usize,
  listEnd: usize,
  index: usize,
  ends: usize,
  partitions: usize,
): void {
  for (let i: usize = 1; i <= count; i++) {
    const place = ends + 4 * load<usize>(listEnd - 4 * i);
    store<usize>(place, load<usize>(place) + ENTRY_BYTES);
  }
  sizesToStarts(ends, partitions, index);
  let record = records;
  for (let i: usize = 1; i <= count; i++) {
    const place = ends + 4 * load<usize>(listEnd - 4 * i);
    const entry = load<usize>(place);
    const end = fieldEnd(fieldEnd(record));
    store<usize>(place, entry + ENTRY_BYTES);
    store<u64>(entry, prefixAt(record, 0));
    store<usize>(entry, record, RECORD);
    store<usize>(entry, end - record, SIZE);
    record = end;
  }
}

/** Sorts the entries from `low` to `high`. `spare` has room for as many. */
export function sort(low: usize, high: usize, spare: usize): void {
  sortFrom(low, high, spare, 0);
}

/** Copies the records of entries, in order, for as long as they fit. Returns the first entry that it left. */
export function gather(low: usize, high: usize, out: usize, outEnd: usize, outcome: usize): usize {
  let entry = low;
  let to = out;
  for (let touchedTo = low; entry < high; entry += ENTRY_BYTES) {
    if (entry === touchedTo) touchedTo = touch(entry, min(entry + TOUCHED_RECORDS * ENTRY_BYTES, high));
    const size = load<usize>(entry, SIZE);
    if (to + size > outEnd) break;
    copy(to, load<usize>(entry, RECORD), size);
    to += size;
  }
  store<usize>(outcome, to);
  return entry;
}

function touch(low: usize, high: usize): usize {
  let loaded = 0;
  for (let entry = low; entry < high; entry += ENTRY_BYTES) {
    const record = load<usize>(entry, RECORD);
    const size = load<usize>(entry, SIZE);
    loaded ^= load<u8>(record) ^ load<u8>(record + (size >> 1)) ^ load<u8>(record + size - 1);
  }
  store<i32>(SINK, loaded);
  return high;
}

/** The keys share `knownDepth` bytes, and the prefixes start there. The largest run is kept for the loop, so calls nest only log n deep. */
function sortFrom(start: usize, end: usize, spare: usize, knownDepth: usize): void {
  let low = start;
  let high = end;
  let depth = knownDepth;
  while (high - low > ENTRY_BYTES) {
    const differing = differingBits(low, high);
    if (differing === 0) {
      if (!goesOn(load<u64>(low))) return;
      depth = deepen(low, high, depth + PREFIX_BYTES);
      continue;
    }
    const shift = order(low, high, spare, differing);
    const last = high;
    high = runEnd(low, last, shift);
    for (let run = high; run < last; ) {
      const next = runEnd(run, last, shift);
      if (next - run > high - low) {
        sortFrom(low, high, spare, depth);
        low = run;
        high = next;
      } else if (next - run > ENTRY_BYTES) {
        sortFrom(run, next, spare, depth);
      }
      run = next;
    }
  }
}

function differingBits(low: usize, high: usize): u64 {
  const first = load<u64>(low);
  let differing: u64 = 0;
  for (let entry = low + ENTRY_BYTES; entry < high; entry += ENTRY_BYTES)
    differing |= load<u64>(entry) ^ first;
  return differing;
}

function runEnd(run: usize, high: usize, shift: u64): usize {
  const digits = load<u64>(run) >> shift;
  let entry = run + ENTRY_BYTES;
  while (entry < high && load<u64>(entry) >> shift === digits) entry += ENTRY_BYTES;
  return entry;
}

/** Orders the entries by their prefixes, but for so many low bits as it returns. */
function order(low: usize, high: usize, spare: usize, differing: u64): u64 {
  const count = (high - low) / ENTRY_BYTES;
  if (count <= INSERTION_SORT_ENTRIES) {
    insertionSort(low, high);
    return 0;
  }
  const bits = min<u32>(32 - clz(<u32>count), MAX_DIGIT_BITS);
  const shift = <u64>max<i64>(64 - <i64>clz(differing) - <i64>bits, 0);
  countingSort(low, high, spare, shift, 1 << bits);
  return shift;
}

function insertionSort(low: usize, high: usize): void {
  for (let entry = low + ENTRY_BYTES; entry < high; entry += ENTRY_BYTES) {
    const moved = v128.load(entry);
    const prefix = load<u64>(entry);
    let to = entry;
    for (; to > low && load<u64>(to - ENTRY_BYTES) > prefix; to -= ENTRY_BYTES)
      v128.store(to, v128.load(to - ENTRY_BYTES));
    v128.store(to, moved);
  }
}

function countingSort(low: usize, high: usize, spare: usize, shift: u64, digits: usize): void {
  memory.fill(DIGIT_PLACES, 0, 4 * digits);
  for (let entry = low; entry < high; entry += ENTRY_BYTES) {
    const place = DIGIT_PLACES + 4 * (<usize>(load<u64>(entry) >> shift) & (digits - 1));
    store<usize>(place, load<usize>(place) + ENTRY_BYTES);
  }
  sizesToStarts(DIGIT_PLACES, digits, spare);
  for (let entry = low; entry < high; entry += ENTRY_BYTES) {
    const place = DIGIT_PLACES + 4 * (<usize>(load<u64>(entry) >> shift) & (digits - 1));
    const to = load<usize>(place);
    store<usize>(place, to + ENTRY_BYTES);
    v128.store(to, v128.load(entry));
  }
  memory.copy(low, spare, high - low);
}

function sizesToStarts(sizes: usize, count: usize, first: usize): void {
  let next = first;
  for (let place = sizes; place < sizes + 4 * count; place += 4) {
    const size = load<usize>(place);
    store<usize>(place, next);
    next += size;
  }
}

/** Skips all further bytes that the keys share, which makes long prefixes cheap. Returns the depth of the new prefixes. */
function deepen(low: usize, high: usize, knownDepth: usize): usize {
  touch(low, min(low + TOUCHED_RECORDS * ENTRY_BYTES, high));
  const first = load<usize>(low, RECORD);
  let shared = readVarint(first) - knownDepth;
  const firstRest = fieldEnd(first) - shared;
  for (let entry = low + ENTRY_BYTES; entry < high && shared > 0; entry += ENTRY_BYTES) {
    const record = load<usize>(entry, RECORD);
    const rest = readVarint(record) - knownDepth;
    shared = commonLength(firstRest, fieldEnd(record) - rest, min(shared, rest));
  }
  const depth = knownDepth + shared;
  for (let entry = low; entry < high; entry += ENTRY_BYTES)
    store<u64>(entry, prefixAt(load<usize>(entry, RECORD), depth));
  return depth;
}

function prefixAt(record: usize, depth: usize): u64 {
  const keyLength = readVarint(record);
  return prefixOf(record + varintSize(keyLength) + depth, keyLength - depth);
}
