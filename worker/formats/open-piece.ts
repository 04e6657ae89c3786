import { codecOf } from "../../api/compression.ts";
import type { Piece } from "../../api/protocol/task.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import type { Block } from "../engine/encoding/block.ts";
import { type ByteSource, chunksOf, sourceOf } from "./chunks.ts";
import { decompress } from "./compression/decompress.ts";
import { firstByteFor, LineReader, WHOLE_STREAM } from "./line-reader.ts";
import type { RecordReader } from "./record-reader.ts";

export interface OpenPiece {
  reader: RecordReader;
  /** How far into the stored file the reading has come. */
  readTo: number;
  /** Throws if the file changed while it was read. */
  close(): Promise<void>;
}

export async function openPiece(
  piece: Piece,
  input: InputSpec,
  { block, isRaw, storageFor }: { block: Block; isRaw: boolean | undefined; storageFor: StorageResolver },
): Promise<OpenPiece> {
  const delimiter = input.recordDelimiter === undefined ? undefined : Buffer.from(input.recordDelimiter);
  const position = firstByteFor(piece.start, delimiter);
  const stored = await storageFor(piece.path, piece.input).open(piece, position);
  const metered: ByteSource = {
    read: async (target) => {
      const count = await stored.read(target);
      open.readTo += count;
      return count;
    },
  };
  const codec = codecOf(piece.path);
  const source = codec ? sourceOf(decompress(codec, chunksOf(metered))) : metered;
  const options = {
    delimiter,
    isAligned: input.linesPerSplit !== undefined,
    byteOrderMark: isRaw ? "drop" : "check",
  } as const;
  const reader = new LineReader(source, codec ? WHOLE_STREAM : piece, block, options);
  const open: OpenPiece = { reader, readTo: position, close: () => stored.close() };
  return open;
}
