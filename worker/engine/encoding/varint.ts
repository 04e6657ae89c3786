/** Lengths below 2^31, seven bits to a byte, lowest first. */

export const MAX_VARINT_BYTES = 5;

export function varintSize(value: number): number {
  // For up to 31 bits this divides by seven, and it has no branch to mispredict.
  return (((31 - Math.clz32(value | 1)) * 37) >> 8) + 1;
}

/** Returns the position after it. */
export function writeVarint(bytes: Uint8Array, at: number, value: number): number {
  let position = at;
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) bytes[position++] = rest | 0x80;
  bytes[position] = rest;
  return position + 1;
}

export function readVarint(bytes: Uint8Array, at: number): number {
  let byte = bytes[at]!;
  let value = byte & 0x7f;
  for (let i = 1; byte >= 0x80 && i < MAX_VARINT_BYTES; i++) {
    byte = bytes[at + i]!;
    value |= (byte & 0x7f) << (7 * i);
  }
  return value & 0x7fffffff;
}
