/** Opens a piece of an input file or of an earlier step's result, as records. */

import { AttemptError } from "../../api/job-error.ts";
import { MIB } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { present } from "../../platform/assert.ts";
import { partitionOf } from "../../platform/partitions.ts";
import type { TaskConfig } from "../../platform/protocol/config.ts";
import type { PartPiece, Piece } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Counts } from "../engine/counts.ts";
import type { Block } from "../engine/encoding/block.ts";
import type { Column } from "../engine/encoding/column.ts";
import { tableOf } from "../engine/encoding/signature.ts";
import { INPUT_FORMATS } from "../formats/formats.ts";
import { type OpenPiece, openPiece } from "../formats/open-piece.ts";
import type { RecordReader, UsedFields } from "../formats/record-reader.ts";
import { partOpener, reportDamage } from "./part-source.ts";
import { withPartition } from "./partitioned-rows.ts";
import { ReadAhead } from "./read-ahead.ts";

export const READ_BYTES = MIB / 2;

export interface Reading {
  /** The records go to a command, which gets their bytes whatever they are. */
  isRaw?: boolean | undefined;
  /** No code sees the records. */
  isCopy?: boolean | undefined;
  keepsBytes?: boolean | undefined;
  usedFields?: UsedFields | undefined;
  /** The pieces are read through it in turn. */
  block: Block;
  counts: Counts;
}

/** A step's result is read as an entry of `spec.input` with the format `records` would be. */
export function entryOf({ inputs }: TaskConfig, piece: Piece): InputSpec {
  if ("output" in piece) return { path: piece.path, name: piece.name, format: "records" };
  return present(inputs[piece.input], "a piece's entry in spec.input");
}

function listedColumnsOf({ listedColumns }: TaskConfig, piece: Piece): readonly Column[] | undefined {
  const signature = "input" in piece ? listedColumns?.[piece.input] : undefined;
  if (signature === undefined) return undefined;
  const bytes = Buffer.from(signature);
  return tableOf(bytes, 0, bytes.length).columns;
}

/** A command that asks for a binary framing expects bytes that are not text. */
function takesAnyBytes({ streaming }: TaskConfig): boolean {
  return streaming.map?.input === "rawbytes" || streaming.map?.input === "typedbytes";
}

/** Opens the pieces one after another. */
export async function* openEach(
  attempt: Attempt,
  pieces: readonly Piece[],
  reading: Reading,
): AsyncGenerator<OpenPiece> {
  const ahead = new ReadAhead(pieces, attempt.storageFor);
  try {
    yield* openInTurn(attempt, pieces, ahead, reading);
  } finally {
    await ahead.close();
  }
}

async function* openInTurn(
  attempt: Attempt,
  pieces: readonly Piece[],
  ahead: ReadAhead,
  { isRaw = false, isCopy = false, keepsBytes, usedFields, block, counts }: Reading,
): AsyncGenerator<OpenPiece> {
  let previous: Piece | undefined;
  for (const [place, piece] of pieces.entries()) {
    const openAt = "output" in piece ? partOpener(attempt, piece) : ahead.openerOf(piece, place);
    const input = entryOf(attempt.config, piece);
    const listedColumns = listedColumnsOf(attempt.config, piece);
    // A command's rows are written anew once they have gained fields, and must keep their digits and their order.
    const isExact = isCopy || (isRaw && input.partitions === true);
    // A sample has many pieces of one file, and one look at its start does for all.
    const isTrusted = piece.path === previous?.path || takesAnyBytes(attempt.config);
    previous = piece;
    const used = usedFields && input.partitions ? withFolderNames(usedFields, input, piece) : usedFields;
    const open = openPiece(
      openAt,
      { piece, input, listedColumns, block, counts, isRaw, isCopy: isExact, keepsBytes, usedFields: used },
      isTrusted,
    );
    try {
      yield open;
    } finally {
      await open.close();
    }
    counts.BYTES_READ += piece.end - piece.start;
  }
}

/** A field that a folder replaces is counted, whether or not code reads it. */
function withFolderNames(used: UsedFields, input: InputSpec, piece: Piece): UsedFields {
  const names = Object.keys(partitionOf(input.path, piece.path));
  return new Map([...used, ...names.map((name) => [name, undefined] as const)]);
}

/** With `hasContext`, a module's `map` gets the records. */
export async function readerOf(
  attempt: Attempt,
  open: OpenPiece,
  { hasContext = false } = {},
): Promise<RecordReader> {
  const { piece, input, isCopy } = open;
  const opening = INPUT_FORMATS[input.format ?? "text"](open);
  if ("output" in piece) return minding(attempt, piece, opening);
  const partition = partitionOf(input.path, piece.path);
  return withPartition(await opening, { input, partition, counts: attempt.counts, isCopy, hasContext });
}

/** A part that fails its checks is made again, and costs its reader nothing. */
async function minding(
  attempt: Attempt,
  piece: PartPiece,
  opening: Promise<RecordReader>,
): Promise<RecordReader> {
  const onError = (error: unknown): Promise<never> =>
    error instanceof AttemptError ? reportDamage(attempt, piece) : Promise.reject(error);
  const reader = await opening.catch(onError);
  const fill = reader.fill.bind(reader);
  reader.fill = () => fill().catch(onError);
  return reader;
}
