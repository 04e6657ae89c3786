/** Between a source, which fills its reader's buffer, and a stream of chunks. */
import { KIB } from "../../api/limits.ts";
import type { Source } from "../../storage/storage.ts";

export type Chunks = AsyncIterable<Uint8Array>;
export type ByteSource = Pick<Source, "read">;

const CHUNK_BYTES = 128 * KIB;

/** Every chunk but the last is full, so what is kept or spent for each does not depend on the size of the source's reads. */
export async function* chunksOf(source: ByteSource): AsyncGenerator<Buffer> {
  for (let isAtEnd = false; !isAtEnd; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let filled = 0;
    while (filled < CHUNK_BYTES && !isAtEnd) {
      const count = await source.read(chunk.subarray(filled));
      filled += count;
      isAtEnd = count === 0;
    }
    if (filled > 0) yield chunk.subarray(0, filled);
  }
}

export function sourceOf(chunks: Chunks): ByteSource {
  const iterator = chunks[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  const read = async (target: Uint8Array): Promise<number> => {
    while (rest.length === 0) {
      const next = await iterator.next();
      if (next.done) return 0;
      rest = next.value;
    }
    const count = Math.min(rest.length, target.length);
    target.set(rest.subarray(0, count));
    rest = rest.subarray(count);
    return count;
  };
  return { read };
}
