import { uncompress } from "snappyjs";
import { LIMITS } from "../../../api/limits.ts";
import { type Chunks, sourceOf } from "../chunks.ts";
import { Window } from "../window.ts";

const OTHER_FRAMING = "it is not in Hadoop's block format, which differs from that of Snappy's own tools";

/** Each block is its unpacked size, and then pieces, each behind its packed size. */
export async function* unpackSnappy(packed: Chunks): AsyncGenerator<Uint8Array> {
  const window = new Window(sourceOf(packed));
  const take = async (count: number): Promise<Buffer> => {
    if (!(await window.ensure(count))) throw new Error("it ends early");
    return window.take(count);
  };
  const size = async (): Promise<number> => {
    const bytes = (await take(4)).readUInt32BE();
    if (bytes > LIMITS.recordBytes) throw new Error(OTHER_FRAMING);
    return bytes;
  };
  while (await window.ensure(1)) {
    for (let missing = await size(); missing > 0; ) {
      const piece = uncompress(await take(await size()), missing);
      missing -= piece.length;
      yield piece;
    }
  }
}

/** The same framing, for bytes that are all at hand. */
export function unpackSnappyBlock(packed: Uint8Array): Buffer {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < packed.length; ) {
    let missing = view.getUint32(at);
    if (missing > LIMITS.recordBytes) throw new Error(OTHER_FRAMING);
    for (at += 4; missing > 0; ) {
      const start = at + 4;
      at = start + view.getUint32(at);
      const piece = uncompress(packed.subarray(start, at), missing);
      missing -= piece.length;
      pieces.push(piece);
    }
  }
  return Buffer.concat(pieces);
}
