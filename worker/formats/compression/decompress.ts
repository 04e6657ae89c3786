import zlib from "node:zlib";
import { AttemptError, messageOf } from "../../../api/job-error.ts";
import { KIB } from "../../../api/limits.ts";
import type { Codec } from "../../../platform/compression.ts";
import type { Chunks } from "../chunks.ts";
import { unpackMembers } from "./members.ts";

const OPTIONS = { chunkSize: 256 * KIB };

/** Tells a damaged file from storage that failed to deliver it. */
export async function* decompress(codec: Codec, packed: Chunks): AsyncGenerator<Uint8Array> {
  let readFailure: unknown;
  async function* watched(): AsyncGenerator<Uint8Array> {
    try {
      yield* packed;
    } catch (error) {
      readFailure = error;
      throw error;
    }
  }
  try {
    yield* await unpack(codec, watched());
  } catch (error) {
    const advice = "Restore it, or rename it if it is not compressed.";
    throw readFailure ?? new AttemptError(`the ${codec} data is damaged (${messageOf(error)}). ${advice}`);
  }
}

async function unpack(codec: Codec, packed: Chunks): Promise<Chunks> {
  switch (codec) {
    case "gzip":
      return unpackMembers(packed, () => zlib.createGunzip(OPTIONS));
    case "deflate":
      return unpackMembers(packed, () => zlib.createInflate(OPTIONS));
    case "zstd":
      return unpackMembers(packed, () => zlib.createZstdDecompress(OPTIONS));
    case "bzip2":
      return (await import("./bzip2/unpack.ts")).unpackBzip2(packed);
    case "snappy":
      return (await import("./hadoop-snappy.ts")).unpackSnappy(packed);
    case "lz4":
      throw new Error("LZ4 is not supported");
  }
}
