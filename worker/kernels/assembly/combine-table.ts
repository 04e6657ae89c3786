/**
 * A hash table of running totals, which never evicts. An entry holds its key beside its total, so a lookup costs at most two
 * cache misses. Keys wait in a batch, so that those misses overlap. There is one table at a time.
 */
import { copy, tableHash } from "./bytes";

/** Bounds the cost of keys that were made to collide. */
const MAX_PROBES: u32 = 32;
const FIRST_SLOTS: u32 = 1024;
/** A slot has the place of an entry, in words of eight bytes, in its low bits, and bits of the hash above them. Zero is free. */
const PLACE_MASK: u32 = (1 << 22) - 1;
/** An entry is its total, and then its head: its partition, its key's length, and its key padded with zeros to whole words. */
const KEY_LENGTH: usize = 4;
const KEY: usize = 8;
const NO_ROOM: i32 = 0;
const IS_NEW: i32 = -1;

const BATCH_KEYS: usize = 256;
const MAX_KEY_BYTES: usize = 256;
const HEADS = memory.data(<i32>(BATCH_KEYS * (KEY + MAX_KEY_BYTES)), 16);
const HASHES = memory.data(<i32>(BATCH_KEYS * 4), 16);
/** For each key, the head of the entry that is likely its own, or else its own head in the batch. */
const GUESSES = memory.data(<i32>(BATCH_KEYS * 4), 16);
/** What the touching loaded is stored here, or the compiler would drop the loads. */
const SINK = memory.data(4);

let entries: usize = 0;
let entriesEnd: usize = 0;
let totalBytes: usize = 0;
let entryCount: u32 = 0;
/** The entries must end here. The slots start small, so that few keys stay in the cache. */
let slots: usize = 0;
let slotCount: u32 = 0;
let maxSlots: u32 = 0;

/** The memory starts on a multiple of eight, and has at most 32 MiB. Returns where the heads of a batch wait. */
export function startTable(start: usize, sizeBytes: usize, width: usize): usize {
  maxSlots = 1 << (31 - clz(<u32>(sizeBytes >> 4)));
  slots = start + sizeBytes - 4 * maxSlots;
  entries = start;
  entriesEnd = start;
  totalBytes = 8 * width;
  entryCount = 0;
  resize(min(FIRST_SLOTS, maxSlots));
  return HEADS;
}

/**
 * Takes so many heads, which follow one another. For each key, `found` gets the place of its total among the memory's doubles, or `NO_ROOM`, or `IS_NEW`.
 * A new entry has taken its total from `values`. Returns where the entries end.
 */
export function findEntries(staged: usize, values: usize, found: usize): usize {
  while (entryCount + <u32>staged > slotCount / 2 && slotCount < maxSlots) resize(2 * slotCount);
  guessEntries(staged);
  let head = HEADS;
  for (let i: usize = 0; i < staged; i++) {
    const guess = load<usize>(GUESSES + 4 * i);
    const isRight = guess !== head && haveOneKey(guess, head);
    store<i32>(
      found + 4 * i,
      isRight ? totalOf(guess) : find(head, load<u32>(HASHES + 4 * i), values + i * totalBytes),
    );
    head += headBytes(head);
  }
  return entriesEnd;
}

/** Each miss of the cache comes in a short loop without a branch, so that the processor can wait for many at once. */
function guessEntries(staged: usize): void {
  let head = HEADS;
  for (let i: usize = 0; i < staged; i++) {
    store<u32>(HASHES + 4 * i, hashOf(head));
    store<usize>(GUESSES + 4 * i, head);
    head += headBytes(head);
  }
  let loaded: u32 = 0;
  for (let i: usize = 0; i < staged; i++) loaded ^= load<u32>(slotOf(load<u32>(HASHES + 4 * i)));
  for (let i: usize = 0; i < staged; i++) {
    const slot = likelySlot(load<u32>(HASHES + 4 * i));
    if (slot !== 0) store<usize>(GUESSES + 4 * i, headIn(slot));
  }
  for (let i: usize = 0; i < staged; i++) {
    const guess = load<usize>(GUESSES + 4 * i);
    loaded ^= load<u32>(guess - totalBytes) ^ load<u32>(guess, KEY + 8);
  }
  store<u32>(SINK, loaded);
}

/** The first that has this hash's bits, or zero. */
function likelySlot(hash: u32): u32 {
  for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
    const slot = load<u32>(slotOf(hash + probe));
    if (slot === 0 || ((slot ^ hash) & ~PLACE_MASK) === 0) return slot;
  }
  return 0;
}

function find(head: usize, hash: u32, value: usize): i32 {
  for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
    const slot = load<u32>(slotOf(hash + probe));
    if (slot === 0) return add(head, hash, slotOf(hash + probe), value);
    if (((slot ^ hash) & ~PLACE_MASK) === 0 && haveOneKey(headIn(slot), head)) return totalOf(headIn(slot));
  }
  return NO_ROOM;
}

function add(head: usize, hash: u32, slot: usize, value: usize): i32 {
  const own = entriesEnd + totalBytes;
  if (entryCount >= slotCount - slotCount / 4 || own + headBytes(head) > slots) return NO_ROOM;
  copy(entriesEnd, value, totalBytes);
  copy(own, head, headBytes(head));
  store<u32>(slot, slotFor(own, hash));
  entriesEnd = own + headBytes(head);
  entryCount++;
  return IS_NEW;
}

/** The entries go in in their old order, so none needs more probes than before, and each is still found. */
function resize(count: u32): void {
  slotCount = count;
  memory.fill(slots, 0, 4 * count);
  for (let head = entries + totalBytes; head < entriesEnd; head += headBytes(head) + totalBytes) {
    const hash = hashOf(head);
    let place = hash;
    while (load<u32>(slotOf(place)) !== 0) place++;
    store<u32>(slotOf(place), slotFor(head, hash));
  }
}

function haveOneKey(a: usize, b: usize): bool {
  const length = load<usize>(a, KEY_LENGTH);
  if (length !== load<usize>(b, KEY_LENGTH)) return false;
  for (let i: usize = 0; i < length; i += 8)
    if (load<u64>(a + i, KEY) !== load<u64>(b + i, KEY)) return false;
  return true;
}

function totalOf(head: usize): i32 {
  return <i32>((head - totalBytes) >> 3);
}

function hashOf(head: usize): u32 {
  return tableHash(head + KEY, load<usize>(head, KEY_LENGTH));
}

function headBytes(head: usize): usize {
  return KEY + ((load<usize>(head, KEY_LENGTH) + 7) & ~7);
}

function slotOf(hash: u32): usize {
  return slots + 4 * (hash & (slotCount - 1));
}

function slotFor(head: usize, hash: u32): u32 {
  return (hash & ~PLACE_MASK) | <u32>((head - entries) >> 3);
}

function headIn(slot: u32): usize {
  return entries + 8 * (slot & PLACE_MASK);
}
