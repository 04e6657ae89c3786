/** Runs of bytes. A load may reach 31 bytes past a run, which the memory allows for. A store never does. */

/** From here on, a call into the runtime's own copy pays. */
const LONG_COPY_BYTES: usize = 256;

/** The ranges must not overlap. */
export function copy(to: usize, from: usize, length: usize): void {
  if (length > LONG_COPY_BYTES) {
    memory.copy(to, from, length);
  } else if (length >= 16) {
    const last = length - 16;
    for (let i: usize = 0; i < last; i += 16) v128.store(to + i, v128.load(from + i));
    v128.store(to + last, v128.load(from + last));
  } else if (length >= 8) {
    store<u64>(to, load<u64>(from));
    store<u64>(to + length - 8, load<u64>(from + length - 8));
  } else if (length >= 4) {
    store<u32>(to, load<u32>(from));
    store<u32>(to + length - 4, load<u32>(from + length - 4));
  } else if (length > 0) {
    store<u8>(to, load<u8>(from));
    store<u8>(to + (length >> 1), load<u8>(from + (length >> 1)));
    store<u8>(to + length - 1, load<u8>(from + length - 1));
  }
}

/** How many of the next `limit` bytes are the same in both places. */
export function commonLength(a: usize, b: usize, limit: usize): usize {
  for (let i: usize = 0; i < limit; i += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(a + i), v128.load(b + i)));
    if (differing !== 0) return min(i + <usize>ctz(differing), limit);
  }
  return limit;
}

/** Negative, zero or positive, as the first run sorts before the second, with it or after it. */
export function compare(a: usize, aLength: usize, b: usize, bLength: usize): i32 {
  const shorter = min(aLength, bLength);
  const common = commonLength(a, b, shorter);
  if (common === shorter) return <i32>aLength - <i32>bLength;
  return <i32>load<u8>(a + common) - <i32>load<u8>(b + common);
}

/** One bit for each of sixteen bytes that is `byte`. */
export function matches(bytes: v128, byte: i32): i32 {
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(<i8>byte)));
}

/** The first eight bytes of a run as they lie in memory, padded with zeros. */
export function firstWord(at: usize, length: usize): u64 {
  const word = load<u64>(at);
  return length >= 8 ? word : word & (((<u64>1) << (<u64>length * 8)) - 1);
}

/** Seven bytes of a run and then how many exist, up to eight, as a number that sorts as the runs do. */
export function prefixOf(at: usize, length: usize): u64 {
  return bswap<u64>(firstWord(at, min<usize>(length, 7))) | <u64>min<usize>(length, 8);
}

/** Runs with one prefix are equal, unless they go on after it. */
export function goesOn(prefix: u64): bool {
  return (prefix & 8) !== 0;
}

/** For hash tables. Its high bits are as good as its low ones. */
export function tableHash(start: usize, length: usize): u32 {
  const multiplier: u64 = 0x9e3779b97f4a7c15;
  let hash = <u64>length * multiplier;
  for (let i: usize = 0; i < length; i += 8) {
    hash = (hash ^ firstWord(start + i, length - i)) * multiplier;
    hash ^= hash >> 32;
  }
  return <u32>((hash * multiplier) >> 32);
}

/** Hadoop's hash: 31 times the hash so far plus the next byte, which is signed. */
export function hadoopHash(start: usize, end: usize, seed: i32): i32 {
  let hash = seed;
  let at = start;
  // Four bytes at a step leave one multiplication, and not four, for the next step to wait on.
  for (; at + 4 <= end; at += 4) {
    const high = <i32>load<i8>(at) * (31 * 31 * 31) + <i32>load<i8>(at, 1) * (31 * 31);
    const low = <i32>load<i8>(at, 2) * 31 + <i32>load<i8>(at, 3);
    hash = hash * (31 * 31 * 31 * 31) + high + low;
  }
  for (; at < end; at++) hash = hash * 31 + <i32>load<i8>(at);
  return hash;
}
