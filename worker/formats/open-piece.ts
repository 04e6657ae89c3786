import { outerCodecOf } from "../../platform/compression.ts";
import type { Source } from "../../storage/storage.ts";
import { type ByteSource, chunksOf, sourceOf } from "./chunks.ts";
import { decompress } from "./compression/decompress.ts";
import type { StoredPiece } from "./record-reader.ts";

export interface OpenPiece extends StoredPiece {
  /** How far into the stored file the reading has come. */
  readTo: number;
  /** Throws if the file changed while it was read. */
  close(): Promise<void>;
}

export function openPiece(
  openAt: (position: number) => Promise<Source>,
  given: Omit<StoredPiece, "isCompressed" | "open">,
): OpenPiece {
  const codec = outerCodecOf(given.piece.path, given.input.format);
  let source: Source | undefined;
  const close = async (): Promise<void> => {
    await source?.close();
    source = undefined;
  };
  const open = async (position: number): Promise<ByteSource> => {
    await close();
    const stored = await openAt(position);
    source = stored;
    opened.readTo = position;
    const read = async (target: Uint8Array): Promise<number> => {
      const count = await stored.read(target);
      opened.readTo += count;
      return count;
    };
    return codec ? sourceOf(decompress(codec, chunksOf({ read }))) : { read };
  };
  const opened: OpenPiece = { ...given, isCompressed: codec !== undefined, readTo: 0, open, close };
  return opened;
}
