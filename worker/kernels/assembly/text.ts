import { matches } from "./bytes";

export const LF = 0x0a;
export const CR = 0x0d;

/**
 * Lists each LF and CR as its distance from `origin`, until the list may run out of room. Returns the end of the list, and
 * `outcome` gets how far it came.
 */
export function listLineEnds(
  start: usize,
  end: usize,
  origin: usize,
  list: usize,
  listEnd: usize,
  outcome: usize,
): usize {
  let to = list;
  let at = start;
  for (; at < end && to + 4 * 32 <= listEnd; at += 32) {
    let found = lineEndsIn(v128.load(at)) | (lineEndsIn(v128.load(at, 16)) << 16);
    for (; found !== 0 && at + <usize>ctz(found) < end; found &= found - 1) {
      store<usize>(to, at + <usize>ctz(found) - origin);
      to += 4;
    }
  }
  store<usize>(outcome, min(at, end) - origin);
  return to;
}

function lineEndsIn(bytes: v128): i32 {
  return matches(bytes, LF) | matches(bytes, CR);
}

/** The address of the next such byte, or `end`. */
export function find(start: usize, end: usize, byte: i32): usize {
  for (let at = start; at < end; at += 16) {
    const found = matches(v128.load(at), byte);
    if (found !== 0) return min(at + <usize>ctz(found), end);
  }
  return end;
}

export function isUtf8(start: usize, end: usize): bool {
  let at = start;
  while (at < end) {
    const high = i8x16.bitmask(v128.load(at));
    if (high === 0) {
      at += 16;
      continue;
    }
    at += <usize>ctz(high);
    while (at < end && load<i8>(at) < 0) {
      const length = sequenceLength(at);
      at += length;
      if (length === 0 || at > end) return false;
    }
  }
  return true;
}

/** Of the character that starts here and is not ASCII. It is 0 for one that is cut, too long, a surrogate or out of range. */
export function sequenceLength(at: usize): usize {
  const word = load<u32>(at);
  const lead = word & 0xff;
  const firstTwo = (lead << 8) | ((word >> 8) & 0xff);
  if ((word & 0xc0e0) === 0x80c0) return lead >= 0xc2 ? 2 : 0;
  if ((word & 0xc0c0f0) === 0x8080e0) return firstTwo >= 0xe0a0 && (firstTwo & 0xffe0) !== 0xeda0 ? 3 : 0;
  if ((word & 0xc0c0c0f8) === 0x808080f0) return firstTwo >= 0xf090 && firstTwo < 0xf490 ? 4 : 0;
  return 0;
}
