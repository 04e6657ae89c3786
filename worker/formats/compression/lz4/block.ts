/** One block of LZ4. Every length is checked, since Hadoop's layout has no checksum that would show damage. */

const MIN_MATCH = 4;
/** A length of this value goes on in the bytes that follow. */
const LONG = 15;
/** Up to here, a loop copies sooner than a call into native code. */
const SHORT_BYTES = 32;

/** Unpacks into `out` from `start`, and returns where it ended. Matches may reach into the bytes before `start`. */
export function decodeBlock(packed: Uint8Array, out: Uint8Array, start: number): number {
  let at = 0;
  let end = start;
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let goesOn = nibble === LONG; goesOn; ) {
      const byte = packed[at++] ?? 0;
      length += byte;
      goesOn = byte === 255;
    }
    return length;
  };

  while (at < packed.length) {
    const token = packed[at++]!;
    const literals = lengthFrom(token >> 4);
    if (at + literals > packed.length || end + literals > out.length) break;
    if (literals > SHORT_BYTES) out.set(packed.subarray(at, at + literals), end);
    else for (let i = 0; i < literals; i++) out[end + i] = packed[at + i]!;
    at += literals;
    end += literals;
    if (at === packed.length) return end;

    const distance = packed[at]! | (packed[at + 1]! << 8);
    at += 2;
    const matchEnd = end + lengthFrom(token & LONG) + MIN_MATCH;
    if (distance === 0 || distance > end || matchEnd > out.length) break;
    for (; end < matchEnd; end++) out[end] = out[end - distance]!;
  }
  throw new Error("a block does not decode");
}
