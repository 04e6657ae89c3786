import { MIB } from "../../../../api/limits.ts";
import type { Chunks } from "../../chunks.ts";
import { Bits } from "./bits.ts";
import { Bzip2Decoder } from "./decoder.ts";

/** More than any packed block takes. The decoder cannot wait, so this much is read ahead of it. */
const AHEAD_BYTES = 3 * MIB;

export async function* unpackBzip2(packed: Chunks): AsyncGenerator<Uint8Array> {
  const bits = new Bits();
  const decoder = new Bzip2Decoder(bits);
  let queue: Uint8Array[] = [];
  let queuedBytes = 0;
  for await (const chunk of packed) {
    queue.push(chunk);
    queuedBytes += chunk.length;
    if (queuedBytes < AHEAD_BYTES) continue;
    bits.append(queue);
    queue = [];
    queuedBytes = 0;
    while (bits.unreadBytes >= AHEAD_BYTES) yield* decoder.next();
  }
  bits.append(queue);
  while (!decoder.isDone) yield* decoder.next();
}

export function unpackBzip2Block(packed: Uint8Array, maxBytes: number): Buffer {
  const decoder = new Bzip2Decoder(new Bits(packed));
  const pieces: Uint8Array[] = [];
  let sizeBytes = 0;
  while (!decoder.isDone) {
    for (const piece of decoder.next()) {
      sizeBytes += piece.length;
      if (sizeBytes > maxBytes) throw new Error(`a block unpacks to more than ${maxBytes / MIB} MiB`);
      pieces.push(piece);
    }
  }
  return Buffer.concat(pieces);
}
