/** The codecs for blocks inside a file. A block is at hand whole, so it is unpacked at once. */
import zlib from "node:zlib";
import { LIMITS } from "../../../api/limits.ts";
import type { Codec } from "../../../platform/compression.ts";

export type BlockCodec = Exclude<Codec, "xz">;
export type Unpack = (packed: Uint8Array) => Buffer;

/** A block may hold other records before one of the largest size. */
export const MAX_BLOCK_BYTES = 2 * LIMITS.recordBytes;
const BOUNDED = { maxOutputLength: MAX_BLOCK_BYTES };

export async function blockUnpacker(codec: BlockCodec): Promise<Unpack> {
  switch (codec) {
    case "gzip":
      return (packed) => zlib.gunzipSync(packed, BOUNDED);
    case "deflate":
      return (packed) => zlib.inflateSync(packed, BOUNDED);
    case "bzip2": {
      const { unpackBzip2Block } = await import("./bzip2/unpack.ts");
      return (packed) => unpackBzip2Block(packed, MAX_BLOCK_BYTES);
    }
    case "snappy":
      return (await import("./snappy.ts")).unpackSnappyBlock;
    case "lz4":
      return (await import("./lz4/unpack.ts")).unpackLz4Block;
    case "zstd": {
      if ("zstdDecompressSync" in zlib) return (packed) => zlib.zstdDecompressSync(packed, BOUNDED);
      const { decompressZstd } = await import("hyparquet-compressors");
      return (packed) => asBuffer(decompressZstd(packed));
    }
  }
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
