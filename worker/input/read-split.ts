import { mix } from "../../platform/digest.ts";
import { partitionOf } from "../../platform/partitions.ts";
import type { Piece } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { describePlace } from "../attempt/bad-records.ts";
import { isThenable } from "../attempt/user-module.ts";
import { Block } from "../engine/encoding/block.ts";
import type { OpenPiece } from "../formats/open-piece.ts";
import { BadRecordError, type RecordReader, type UsedFields } from "../formats/record-reader.ts";
import { type Origin, originOfSplit, readModuleSplit } from "./module-format.ts";
import { entryOf, openEach, READ_BYTES, readerOf } from "./pieces.ts";

export interface RecordTaker {
  /** The records go to a command, which gets their bytes whatever they are. */
  isRaw?: boolean;
  /** No code sees the records. */
  isCopy?: boolean;
  /** A module's `map` gets the records, with `ctx.input`. */
  hasContext?: boolean;
  /** It takes a `Utf8Text` for a string. */
  keepsBytes?: boolean;
  /** The only fields of a row that it can read. */
  usedFields?: UsedFields | undefined;
  onPiece?(origin: Origin): void;
  /** If it returns a promise, the next record waits for that. */
  take(reader: RecordReader): unknown;
  /** After the last record of each piece. */
  endPiece?(): unknown;
  /** Asked after each wait. The rest of the split is then left unread. */
  isDone?(): boolean;
}

interface Reading {
  reader: RecordReader;
  path: string;
  /** How much of the split is done, once the record at this offset is. */
  fractionAt(offset: number): number;
}

export function originOf(
  { assignment, config }: Attempt,
  piece: Piece | undefined = assignment.pieces[0],
): Origin {
  if (!piece) return originOfSplit(config, assignment.split);
  const { name, path } = entryOf(config, piece);
  return { name, path: piece.path, partition: partitionOf(path, piece.path) };
}

/** Hands each record of the attempt's split to the taker, and counts them. */
export async function readSplit(attempt: Attempt, taker: RecordTaker): Promise<void> {
  const { inputFormat } = attempt.module;
  const { split } = attempt.assignment;
  if (!inputFormat || split === undefined) return readPieces(attempt, taker);
  const { path } = originOf(attempt);
  attempt.place = () => path;
  const reader = await readModuleSplit(inputFormat, attempt, split, taker);
  attempt.place = () => `${path}, record ${reader.offset}`;
  await readRecords(attempt, { reader, path, fractionAt: () => 0 }, taker);
}

/** Opens the split's pieces one after another. */
export async function* piecesOf(
  attempt: Attempt,
  {
    isRaw,
    isCopy,
    keepsBytes,
    usedFields,
  }: Pick<RecordTaker, "isRaw" | "isCopy" | "keepsBytes" | "usedFields"> = {},
): AsyncGenerator<OpenPiece> {
  const { assignment, counts } = attempt;
  const reading = { isRaw, isCopy, keepsBytes, usedFields, block: Block.scratch(READ_BYTES), counts };
  for await (const open of openEach(attempt, assignment.pieces, reading)) {
    attempt.place = () => open.piece.path;
    yield open;
  }
}

async function readPieces(attempt: Attempt, taker: RecordTaker): Promise<void> {
  const { pieces } = attempt.assignment;
  const totalBytes = pieces.reduce((sum, piece) => sum + piece.end - piece.start, 0) || 1;
  for await (const open of piecesOf(attempt, taker)) {
    if (taker.isDone?.()) return;
    const { piece } = open;
    const { path, share } = piece;
    const reader = await readerOf(attempt, open, taker);
    // A command reads ahead, so no offset would be that of the record which it failed on.
    attempt.place = taker.isRaw
      ? () => describeSplit(piece, pieces)
      : () => describePlace({ path, offset: reader.offset, line: reader.lineNumber });
    taker.onPiece?.(originOf(attempt, piece));
    const before = attempt.counts.BYTES_READ - piece.start;
    // Offsets in a compressed file run ahead of its bytes.
    const fractionAt = (offset: number): number => (before + Math.min(offset, open.readTo)) / totalBytes;
    await readRecords(
      attempt,
      { reader, path, fractionAt },
      share === undefined ? taker : thinned(taker, share, attempt),
    );
    if (attempt.counts.MAP_INPUT_RECORDS >= mostRecordsOf(attempt)) return;
  }
}

/** `--sample` bounds what is read of the job's input, and not of an earlier step's result. */
function mostRecordsOf({ config, assignment }: Attempt): number {
  const [first] = assignment.pieces;
  const readsResult = first !== undefined && "output" in first;
  return (readsResult ? undefined : config.sampleRecords) ?? Number.POSITIVE_INFINITY;
}

function describeSplit({ path, start, end }: Piece, pieces: readonly Piece[]): string {
  return pieces.length > 1
    ? `${path}, or a file before it in its split`
    : `${path}, bytes ${start} to ${end}`;
}

/** Takes the same records on every run, but follows no period that the data might share. */
function thinned(taker: RecordTaker, share: number, { counts, assignment }: Attempt): RecordTaker {
  const seed = mix(assignment.attempt.index + 1);
  const isChosen = (): boolean => mix(seed + counts.MAP_INPUT_RECORDS) >>> 0 < share * 2 ** 32;
  return {
    endPiece: () => taker.endPiece?.(),
    isDone: () => taker.isDone?.() ?? false,
    take: (reader) => isChosen() && taker.take(reader),
  };
}

async function readRecords(attempt: Attempt, reading: Reading, taker: RecordTaker): Promise<void> {
  const mostRecords = mostRecordsOf(attempt);
  while (attempt.counts.MAP_INPUT_RECORDS < mostRecords && (await reading.reader.fill())) {
    for (
      let pending = takeAtHand(attempt, reading, taker);
      pending;
      pending = takeAtHand(attempt, reading, taker)
    ) {
      await pending;
      if (taker.isDone?.()) return;
    }
    attempt.throwIfFaulted();
    attempt.progress.beat();
  }
  await taker.endPiece?.();
}

/** The fraction costs more than a quick record does. A slow map is likely to have few records at hand, or to await each. */
function isWorthTelling(taken: number): boolean {
  return taken < 64 || (taken & 63) === 0;
}

/** Stops early at a call that has to be awaited. */
function takeAtHand(
  attempt: Attempt,
  { reader, path, fractionAt }: Reading,
  taker: RecordTaker,
): PromiseLike<unknown> | undefined {
  const { counts, progress } = attempt;
  const mostRecords = mostRecordsOf(attempt);
  try {
    for (let taken = 0; counts.MAP_INPUT_RECORDS < mostRecords && reader.next(); taken++) {
      counts.MAP_INPUT_RECORDS++;
      if (isWorthTelling(taken)) progress.reach(fractionAt(reader.offset));
      else progress.beat();
      const result = taker.take(reader);
      if (isThenable(result)) return result;
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const place = { path, offset: reader.offset, line: reader.lineNumber };
    return attempt.badRecords.skip(error, place, reader.verbatim?.());
  }
}
