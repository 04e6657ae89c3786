/** Only the wire is compressed. Checksums are of the plain bytes, and the merge never waits for a decoder. */
import { pipeline, type Readable, type Writable } from "node:stream";
import zlib from "node:zlib";
import { KIB } from "../../api/limits.ts";
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";
import { ChunkSweeper } from "./chunk-sweeper.ts";

const chunkSize = 256 * KIB;
const sweeper = new ChunkSweeper();

// An error of either stream ends the other, where its reader or writer meets it.
const passedOn = (): void => {};

/** Each write goes out whole, since the reader takes silence for a failure. */
export function packing(compression: ShuffleCompression, wire: Writable): Writable {
  if (compression === "none") return wire;
  const { Z_SYNC_FLUSH, ZSTD_c_compressionLevel, ZSTD_e_flush } = zlib.constants;
  const packer =
    compression === "zstd"
      ? zlib.createZstdCompress({ chunkSize, flush: ZSTD_e_flush, params: { [ZSTD_c_compressionLevel]: 1 } })
      : zlib.createDeflateRaw({ chunkSize, flush: Z_SYNC_FLUSH, level: 1 });
  pipeline(packer, wire, passedOn);
  return packer.on("data", (chunk: Buffer) => sweeper.add(chunk.length));
}

export function unpacking(compression: ShuffleCompression, wire: Readable): Readable {
  if (compression === "none") return wire;
  const unpacker =
    compression === "zstd" ? zlib.createZstdDecompress({ chunkSize }) : zlib.createInflateRaw({ chunkSize });
  return pipeline(wire, unpacker, passedOn);
}
