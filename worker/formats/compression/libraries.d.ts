/** The parts that are used of two libraries without types. */

declare module "unbzip2-stream/lib/bit_iterator.js" {
  export interface Bits {
    bytesRead: number;
  }
  export default function bitIterator(nextChunk: () => Uint8Array): Bits;
}

declare module "unbzip2-stream/lib/bzip2.js" {
  import type { Bits } from "unbzip2-stream/lib/bit_iterator.js";

  const bzip2: {
    /** Returns the member's level. */
    header(bits: Bits): number;
    /** Returns the member's checksum so far, or null at its end. */
    decompress(
      bits: Bits,
      onByte: (byte: number) => void,
      table: Int32Array,
      size: number,
      crc: number,
    ): number | null;
  };
  export default bzip2;
}

declare module "snappyjs" {
  export function uncompress(packed: Uint8Array, maxBytes: number): Uint8Array;
}
