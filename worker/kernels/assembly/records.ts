/** A record is its key's length, its key, its value's length and its value. The lengths are varints. */

const MAX_VARINT_BYTES: usize = 5;

export function readVarint(at: usize): usize {
  let byte = <usize>load<u8>(at);
  if (byte < 0x80) return byte;
  let value = byte & 0x7f;
  for (let i: usize = 1; byte >= 0x80 && i < MAX_VARINT_BYTES; i++) {
    byte = <usize>load<u8>(at + i);
    value |= (byte & 0x7f) << (7 * i);
  }
  return value & 0x7fffffff;
}

export function varintSize(value: usize): usize {
  return value < 0x80 ? 1 : (31 - clz(value)) / 7 + 1;
}

/** Where the key or the value ends whose length starts here. */
export function fieldEnd(at: usize): usize {
  const length = readVarint(at);
  return at + varintSize(length) + length;
}

/** Where the last record ends that `limit` does not cut. The bytes may be damaged. */
export function wholeRecordsEnd(start: usize, limit: usize): usize {
  let at = start;
  while (at < limit) {
    const keyEnd = fieldEnd(at);
    if (keyEnd >= limit || isCutLength(at)) break;
    const end = fieldEnd(keyEnd);
    if (end > limit || isCutLength(keyEnd)) break;
    at = end;
  }
  return at;
}

/** Zeros after the cut make a length read as a smaller one, of fewer bytes. The last of those then says that more follow. */
function isCutLength(at: usize): bool {
  return load<u8>(at + varintSize(readVarint(at)) - 1) >= 0x80;
}
