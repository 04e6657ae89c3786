import { crc32, inflateRawSync } from "node:zlib";
import { uncompress } from "snappyjs";
import { PermanentError } from "../../../api/job-error.ts";
import { clip, MIB } from "../../../api/limits.ts";
import { asBuffer, blockUnpacker, MAX_BLOCK_BYTES } from "../compression/blocks.ts";

export type UnpackBlock = (packed: Buffer) => Buffer | Promise<Buffer>;

/** By the name in a file's header. */
export async function unpackerFor(codec: string): Promise<UnpackBlock> {
  switch (codec) {
    case "null":
      return (packed) => packed;
    case "deflate":
      return (packed) => inflateRawSync(packed, { maxOutputLength: MAX_BLOCK_BYTES });
    case "snappy":
      return unpackSnappy;
    case "bzip2":
      return blockUnpacker("bzip2");
    case "zstandard":
      return blockUnpacker("zstd");
    case "xz":
      return unpackXzBlock;
  }
  const advice = "Write it with deflate, snappy, zstandard, bzip2 or xz.";
  throw new PermanentError(`the Avro file's codec ${clip(codec, 100)} is not supported. ${advice}`);
}

/** Snappy's bytes are followed by the CRC-32 of what they unpack to. */
function unpackSnappy(packed: Buffer): Buffer {
  const block = asBuffer(uncompress(packed.subarray(0, -4), MAX_BLOCK_BYTES));
  if (crc32(block) !== packed.readUInt32BE(packed.length - 4)) throw new Error("a block's checksum is wrong");
  return block;
}

async function unpackXzBlock(packed: Buffer): Promise<Buffer> {
  const { unpackXz } = await import("../compression/xz/unpack.ts");
  async function* whole(): AsyncGenerator<Buffer> {
    yield packed;
  }
  const pieces: Uint8Array[] = [];
  let sizeBytes = 0;
  for await (const piece of unpackXz(whole())) {
    sizeBytes += piece.length;
    if (sizeBytes > MAX_BLOCK_BYTES)
      throw new Error(`a block unpacks to more than ${MAX_BLOCK_BYTES / MIB} MiB`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
