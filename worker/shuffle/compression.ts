/** Only the wire is compressed. Checksums are of the plain bytes, and the merge never waits for a decoder. */
import { pipeline, type Readable, type Writable } from "node:stream";
import zlib from "node:zlib";
import { KIB } from "../../api/limits.ts";
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";

const chunkSize = 256 * KIB;

// An error of either stream ends the other, where its reader or writer meets it.
const passedOn = (): void => {};

export function packing(compression: ShuffleCompression, wire: Writable): Writable {
  if (compression === "none") return wire;
  const packer =
    compression === "zstd"
      ? zlib.createZstdCompress({ chunkSize, params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } })
      : zlib.createDeflateRaw({ chunkSize, level: 1 });
  pipeline(packer, wire, passedOn);
  return packer;
}

export function unpacking(compression: ShuffleCompression, wire: Readable): Readable {
  if (compression === "none") return wire;
  const unpacker =
    compression === "zstd" ? zlib.createZstdDecompress({ chunkSize }) : zlib.createInflateRaw({ chunkSize });
  return pipeline(wire, unpacker, passedOn);
}
