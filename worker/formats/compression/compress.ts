import zlib from "node:zlib";
import { JobError } from "../../../api/job-error.ts";
import type { OutputSpec } from "../../../api/spec/output.ts";

/** Packs each block by itself, because `emit` is synchronous and Node's streams are not. */
export interface Compressor {
  pack(bytes: Uint8Array): Uint8Array;
  /** What ends the file. */
  end(): Uint8Array;
}

const NOTHING = new Uint8Array();
const ZLIB_HEADER = Buffer.of(0x78, 0x9c);
/** It names no time and no system, so the bytes are the same everywhere. */
const GZIP_HEADER = Buffer.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

export function compressorFor(compression: OutputSpec["compression"] = "none"): Compressor {
  switch (compression) {
    case "none":
      return { pack: (bytes) => bytes, end: () => NOTHING };
    case "gzip":
      return deflater(GZIP_HEADER, zlib.crc32, 0, (trailer, crc, sizeBytes) => {
        trailer.writeUInt32LE(crc);
        return trailer.writeUInt32LE(sizeBytes % 2 ** 32, 4);
      });
    case "deflate":
      return deflater(ZLIB_HEADER, adler32, 1, (trailer, sum) => trailer.writeUInt32BE(sum));
    case "snappy":
      throw new JobError("InvalidSpec", "Only Parquet is written with snappy. Use gzip or zstd.");
    case "zstd":
      return { pack: zstdFrame, end: () => zstdFrame(NOTHING) };
  }
}

export function zstdFrame(bytes: Uint8Array): Uint8Array {
  return zlib.zstdCompressSync(bytes, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } });
}

/** Blocks that end in a flush join into one stream, which every reader takes whole. */
function deflater(
  header: Uint8Array,
  addToSum: (bytes: Uint8Array, sum: number) => number,
  firstSum: number,
  writeTrailer: (trailer: Buffer, sum: number, sizeBytes: number) => number,
): Compressor {
  const unsent = [header];
  let sum = firstSum;
  let sizeBytes = 0;
  return {
    pack: (bytes) => {
      if (bytes.length === 0) return NOTHING;
      sum = addToSum(bytes, sum);
      sizeBytes += bytes.length;
      const packed = zlib.deflateRawSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
      return Buffer.concat([...unsent.splice(0), packed]);
    },
    end: () => {
      const trailer = Buffer.alloc(8);
      const length = writeTrailer(trailer, sum, sizeBytes);
      return Buffer.concat([...unsent, zlib.deflateRawSync(NOTHING), trailer.subarray(0, length)]);
    },
  };
}

const ADLER_BASE = 65_521;
/** So many bytes cannot take the sums past 31 bits. */
const ADLER_RUN = 3800;

function adler32(bytes: Uint8Array, sum: number): number {
  let low = sum & 0xffff;
  let high = sum >>> 16;
  for (let from = 0; from < bytes.length; from += ADLER_RUN) {
    for (const byte of bytes.subarray(from, from + ADLER_RUN)) {
      low += byte;
      high += low;
    }
    low %= ADLER_BASE;
    high %= ADLER_BASE;
  }
  return high * 2 ** 16 + low;
}
