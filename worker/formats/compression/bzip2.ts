import bitIterator from "unbzip2-stream/lib/bit_iterator.js";
import bzip2 from "unbzip2-stream/lib/bzip2.js";
import { MIB } from "../../../api/limits.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import type { Chunks } from "../chunks.ts";

const BYTES_PER_LEVEL = 100_000;
/** More than any packed block takes. The decoder cannot wait, so this much is read ahead of it. */
const AHEAD_BYTES = 2 * MIB;

/** One block at a time. The library's own stream unpacks all that it holds at once, which can be gigabytes. */
export async function* unpackBzip2(packed: Chunks): AsyncGenerator<Uint8Array> {
  const chunks = packed[Symbol.asyncIterator]();
  const queue: Uint8Array[] = [new Uint8Array()];
  const bits = bitIterator(() => queue.shift() ?? endsEarly());
  let queuedBytes = 0;
  const hasMore = async (): Promise<boolean> => {
    while (queuedBytes - bits.bytesRead < AHEAD_BYTES) {
      const next = await chunks.next();
      if (next.done) break;
      queue.push(next.value);
      queuedBytes += next.value.length;
    }
    return queuedBytes > bits.bytesRead;
  };

  while (await hasMore()) {
    const table = new Int32Array(BYTES_PER_LEVEL * bzip2.header(bits));
    for (let crc: number | null = 0; crc !== null; await hasMore()) {
      const out = new ByteWriter(table.length);
      crc = bzip2.decompress(bits, (byte) => out.byte(byte), table, table.length, crc);
      yield out.written();
    }
  }
}

function endsEarly(): never {
  throw new Error("it ends early");
}
