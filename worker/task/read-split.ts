import { MIB } from "../../api/limits.ts";
import type { Piece } from "../../api/protocol/task.ts";
import { Block } from "../engine/encoding/block.ts";
import { type OpenPiece, openPiece } from "../formats/open-piece.ts";
import type { RecordReader } from "../formats/record-reader.ts";
import type { Attempt } from "./attempt.ts";
import { isThenable } from "./user-module.ts";

const READ_BYTES = MIB / 2;

export interface RecordTaker {
  /** The records go to a command, which gets their bytes whatever they are. */
  isRaw?: boolean;
  onPiece?(piece: Piece): void;
  /** If it returns a promise, the next record waits for that. */
  take(reader: RecordReader): unknown;
  /** Asked after each wait. The rest of the split is then left unread. */
  isDone?(): boolean;
}

/** Hands each record of the attempt's split to the taker, and counts them. */
export async function readSplit(attempt: Attempt, taker: RecordTaker): Promise<void> {
  const { assignment, config, counts } = attempt;
  const totalBytes = assignment.pieces.reduce((sum, piece) => sum + piece.end - piece.start, 0) || 1;
  const block = Block.allocate(READ_BYTES);
  for (const piece of assignment.pieces) {
    if (taker.isDone?.()) return;
    attempt.place = () => piece.path;
    const open = await openPiece(piece, config.inputs[piece.input] ?? { path: piece.path }, {
      block,
      isRaw: taker.isRaw,
      storageFor: attempt.storageFor,
    });
    // A command reads ahead, so no offset would be that of the record which it failed on.
    attempt.place = taker.isRaw
      ? () => describeSplit(piece, assignment.pieces)
      : () => `${piece.path}, offset ${open.reader.offset}`;
    taker.onPiece?.(piece);
    await readPiece(attempt, open, taker, { before: counts.BYTES_READ - piece.start, totalBytes });
    await open.close();
    counts.BYTES_READ += piece.end - piece.start;
  }
}

function describeSplit({ path, start, end }: Piece, pieces: readonly Piece[]): string {
  return pieces.length > 1
    ? `${path}, or a file before it in its split`
    : `${path}, bytes ${start} to ${end}`;
}

/** `before`, added to an offset in the piece's file, gives the bytes of the split that are done. */
interface Scale {
  before: number;
  totalBytes: number;
}

async function readPiece(attempt: Attempt, open: OpenPiece, taker: RecordTaker, scale: Scale): Promise<void> {
  while (await open.reader.fill()) {
    for (
      let pending = takeAtHand(attempt, open, taker, scale);
      pending;
      pending = takeAtHand(attempt, open, taker, scale)
    ) {
      await pending;
      if (taker.isDone?.()) return;
    }
    attempt.throwIfFaulted();
    attempt.progress.beat();
  }
}

/** Stops early at a call that has to be awaited. */
function takeAtHand(
  { counts, progress }: Attempt,
  { reader, readTo }: OpenPiece,
  taker: RecordTaker,
  { before, totalBytes }: Scale,
): PromiseLike<unknown> | undefined {
  while (reader.next()) {
    counts.MAP_INPUT_RECORDS++;
    // Offsets in a compressed file run ahead of its bytes.
    progress.reach((before + Math.min(reader.offset, readTo)) / totalBytes);
    const result = taker.take(reader);
    if (isThenable(result)) return result;
  }
  return undefined;
}
