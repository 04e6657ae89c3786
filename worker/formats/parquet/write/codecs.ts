import { gzipSync } from "node:zlib";
import { snappyCompressor } from "hysnappy";
import type { OutputSpec } from "../../../../api/spec/output.ts";
import { zstdFrame } from "../../compression/compress.ts";

export interface Codec {
  name: "UNCOMPRESSED" | "SNAPPY" | "GZIP" | "ZSTD";
  /** What it returns has its own memory. */
  pack(bytes: Uint8Array): Uint8Array;
}

const GZIP: Codec = { name: "GZIP", pack: (bytes) => gzipSync(bytes) };

export const CODECS: Record<NonNullable<OutputSpec["compression"]>, Codec> = {
  none: { name: "UNCOMPRESSED", pack: (bytes) => new Uint8Array(bytes) },
  snappy: { name: "SNAPPY", pack: snappyCompressor() },
  gzip: GZIP,
  deflate: GZIP,
  zstd: { name: "ZSTD", pack: zstdFrame },
};
