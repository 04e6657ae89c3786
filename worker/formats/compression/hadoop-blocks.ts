/** Hadoop's layout for Snappy and LZ4. Each block is its unpacked size, and then pieces, each behind its packed size. */
import { LIMITS } from "../../../api/limits.ts";
import type { PackedInput } from "./packed-input.ts";

export type UnpackPiece = (packed: Uint8Array, maxBytes: number) => Uint8Array;

export async function* unpackHadoopFile(input: PackedInput, unpack: UnpackPiece): AsyncGenerator<Uint8Array> {
  const size = async (): Promise<number> => checked((await input.read(4)).readUInt32BE());
  while (await input.ensure(1)) {
    for (let missing = await size(); missing > 0; ) {
      const piece = unpack(await input.read(await size()), missing);
      missing -= piece.length;
      yield piece;
    }
  }
}

/** The same layout, for bytes that are all at hand. */
export function unpackHadoopBlocks(packed: Uint8Array, unpack: UnpackPiece): Buffer {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < packed.length; ) {
    let missing = checked(view.getUint32(at));
    for (at += 4; missing > 0; ) {
      const start = at + 4;
      at = start + view.getUint32(at);
      const piece = unpack(packed.subarray(start, at), missing);
      missing -= piece.length;
      pieces.push(piece);
    }
  }
  return Buffer.concat(pieces);
}

function checked(sizeBytes: number): number {
  if (sizeBytes <= LIMITS.recordBytes) return sizeBytes;
  throw new Error("it is not in Hadoop's block format, which differs from that of the codec's own tools");
}
