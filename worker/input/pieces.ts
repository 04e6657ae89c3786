/** Opens a piece of an input file or of an earlier step's result, as records. */
import { AttemptError } from "../../api/job-error.ts";
import { MIB } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { present } from "../../platform/assert.ts";
import type { TaskConfig } from "../../platform/protocol/config.ts";
import type { PartPiece, Piece } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Counts } from "../engine/counts.ts";
import { Block } from "../engine/encoding/block.ts";
import { INPUT_FORMATS } from "../formats/formats.ts";
import { type OpenPiece, openPiece } from "../formats/open-piece.ts";
import type { RecordReader } from "../formats/record-reader.ts";
import { partOpener, reportDamage } from "./part-source.ts";

const READ_BYTES = MIB / 2;

export interface Reading {
  /** The records go to a command, which gets their bytes whatever they are. */
  isRaw?: boolean | undefined;
  counts: Counts;
}

/** A step's result is read as an entry of `spec.input` with the format `records` would be. */
export function entryOf({ inputs }: TaskConfig, piece: Piece): InputSpec {
  if ("output" in piece) return { path: piece.path, name: piece.name, format: "records" };
  return present(inputs[piece.input], "a piece's entry in spec.input");
}

/** Opens the pieces one after another. */
export async function* openEach(
  attempt: Attempt,
  pieces: readonly Piece[],
  { isRaw = false, counts }: Reading,
): AsyncGenerator<OpenPiece> {
  const block = Block.allocate(READ_BYTES);
  for (const piece of pieces) {
    const openAt =
      "output" in piece
        ? partOpener(attempt, piece)
        : (position: number) => attempt.storageFor(piece.path, piece.input).open(piece, position);
    const open = openPiece(openAt, { piece, input: entryOf(attempt.config, piece), block, counts, isRaw });
    try {
      yield open;
    } finally {
      await open.close();
    }
    counts.BYTES_READ += piece.end - piece.start;
  }
}

export function readerOf(attempt: Attempt, open: OpenPiece): Promise<RecordReader> {
  const { piece, input } = open;
  const opening = INPUT_FORMATS[input.format ?? "text"](open);
  return "output" in piece ? minding(attempt, piece, opening) : opening;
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
