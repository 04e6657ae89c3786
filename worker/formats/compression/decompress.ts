import zlib from "node:zlib";
import { AttemptError, messageOf, PermanentError } from "../../../api/job-error.ts";
import type { Codec } from "../../../platform/compression.ts";
import type { Chunks } from "../chunks.ts";
import { ENGINE_OPTIONS, unpackMembers } from "./members.ts";
import { unpackZstd } from "./zstd.ts";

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
    if (error instanceof PermanentError) throw error;
    const advice = `Restore it or, if it is not ${codec}, rename it or set the input's compression.`;
    throw readFailure ?? new AttemptError(`the ${codec} data is damaged (${messageOf(error)}). ${advice}`);
  }
}

async function unpack(codec: Codec, packed: Chunks): Promise<Chunks> {
  switch (codec) {
    case "gzip":
      return unpackMembers(packed, () => zlib.createGunzip(ENGINE_OPTIONS));
    case "deflate":
      return unpackMembers(packed, () => zlib.createInflate(ENGINE_OPTIONS));
    case "zstd":
      return unpackZstd(packed);
    case "bzip2":
      return (await import("./bzip2/unpack.ts")).unpackBzip2(packed);
    case "snappy":
      return (await import("./snappy.ts")).unpackSnappy(packed);
    case "xz":
      return (await import("./xz/unpack.ts")).unpackXz(packed);
    case "lz4":
      return (await import("./lz4/unpack.ts")).unpackLz4(packed);
  }
}
