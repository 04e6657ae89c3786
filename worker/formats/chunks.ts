/** Between a source, which fills its reader's buffer, and a stream of chunks. */
import { KIB } from "../../api/limits.ts";
import type { Source } from "../../storage/storage.ts";

export type Chunks = AsyncIterable<Uint8Array>;
export type ByteSource = Pick<Source, "read">;

const CHUNK_BYTES = 128 * KIB;

export async function* chunksOf(source: ByteSource): AsyncGenerator<Buffer> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = await source.read(chunk);
    if (count === 0) return;
    yield chunk.subarray(0, count);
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
