/** The low half of XXH64, over bytes that come in pieces. A state is four lanes, a total, and a stripe that is not yet whole. */
import { copy } from "./bytes";

const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;
const STRIPE_BYTES: usize = 32;
const TOTAL: usize = 32;
const OPEN_STRIPE: usize = 40;

export function startChecksum(state: usize): void {
  store<u64>(state, PRIME_1 + PRIME_2);
  store<u64>(state, PRIME_2, 8);
  store<u64>(state, 0, 16);
  store<u64>(state, 0 - PRIME_1, 24);
  store<u64>(state, 0, TOTAL);
}

export function updateChecksum(state: usize, start: usize, end: usize): void {
  const total = load<u64>(state, TOTAL);
  store<u64>(state, total + <u64>(end - start), TOTAL);
  const stripe = state + OPEN_STRIPE;
  const waiting = <usize>total % STRIPE_BYTES;
  const added = min(STRIPE_BYTES - waiting, end - start);
  copy(stripe + waiting, start, added);
  if (waiting + added < STRIPE_BYTES) return;
  takeStripes(state, stripe, stripe + STRIPE_BYTES);
  const rest = takeStripes(state, start + added, end);
  copy(stripe, rest, end - rest);
}

export function finishChecksum(state: usize): u32 {
  const total = load<u64>(state, TOTAL);
  let hash = (total >= <u64>STRIPE_BYTES ? joinLanes(state) : PRIME_5) + total;
  let at = state + OPEN_STRIPE;
  const end = at + (<usize>total % STRIPE_BYTES);
  for (; at + 8 <= end; at += 8) hash = rotl(hash ^ round(0, load<u64>(at)), 27) * PRIME_1 + PRIME_4;
  for (; at + 4 <= end; at += 4) hash = rotl(hash ^ (<u64>load<u32>(at) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; at < end; at++) hash = rotl(hash ^ (<u64>load<u8>(at) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return <u32>(hash ^ (hash >> 32));
}

/** Returns where the whole stripes end. */
function takeStripes(state: usize, start: usize, end: usize): usize {
  let first = load<u64>(state);
  let second = load<u64>(state, 8);
  let third = load<u64>(state, 16);
  let fourth = load<u64>(state, 24);
  let at = start;
  for (; at + STRIPE_BYTES <= end; at += STRIPE_BYTES) {
    first = round(first, load<u64>(at));
    second = round(second, load<u64>(at, 8));
    third = round(third, load<u64>(at, 16));
    fourth = round(fourth, load<u64>(at, 24));
  }
  store<u64>(state, first);
  store<u64>(state, second, 8);
  store<u64>(state, third, 16);
  store<u64>(state, fourth, 24);
  return at;
}

function round(lane: u64, word: u64): u64 {
  return rotl(lane + word * PRIME_2, 31) * PRIME_1;
}

function joinLanes(state: usize): u64 {
  let hash = rotl(load<u64>(state), 1) + rotl(load<u64>(state, 8), 7);
  hash += rotl(load<u64>(state, 16), 12) + rotl(load<u64>(state, 24), 18);
  for (let lane = state; lane < state + STRIPE_BYTES; lane += 8)
    hash = (hash ^ round(0, load<u64>(lane))) * PRIME_1 + PRIME_4;
  return hash;
}
