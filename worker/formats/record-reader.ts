import { PermanentError } from "../../api/job-error.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { Piece } from "../../platform/protocol/task.ts";
import type { Counts } from "../engine/counts.ts";
import type { Block } from "../engine/encoding/block.ts";
import type { Column } from "../engine/encoding/column.ts";
import type { Field } from "../engine/field.ts";
import type { CellRow } from "./cell-row.ts";
import type { ByteSource } from "./chunks.ts";

/**
 * The records of one piece of a split. Call `next` until it returns false, then `fill`, until that returns false.
 * So there is one promise for each block, and none for each record.
 */
export interface RecordReader {
  /** Where the current record starts in its file, and on which line if that is known. */
  readonly offset: number;
  readonly lineNumber?: number;
  /** What a job without `map` makes of it: a `line` is a key, a `row` has no key, and a `pair` is `{ key, value }`. */
  readonly shape: "line" | "row" | "pair";
  fill(): Promise<boolean>;
  next(): boolean;
  /** The current record as a module's `map` gets it. */
  record(): unknown;
  /** In a copy, the current row cell by cell, if it is a usual one. */
  cells?(): CellRow | undefined;
  /** The current record as one line, for a command or a job without code. */
  line(into: Field): void;
  /** The current pair's key and value, each as it would stand in a line. */
  fields?(key: Field, value: Field): void;
  /** The current pair holds only text and bytes, so `fields` loses nothing of it, and need not decode it. */
  readonly isPlainPair?: boolean;
  /** The current record as it stands in the file, in a reader whose `line` can throw. */
  verbatim?(): string;
}

/** Thrown by `record` and `line` for a record that does not parse. Those after it can still be read. */
export class BadRecordError extends PermanentError {}

/** The fields that code can read of an object. Each has those that it can read of that field in turn, or undefined for all. */
export type UsedFields = ReadonlyMap<string, UsedFields | undefined>;

/** All that a format needs to read one piece. */
export interface StoredPiece {
  piece: Piece;
  input: InputSpec;
  /** Memory that the readers of a split use in turn. */
  block: Block;
  counts: Counts;
  /** The records go to a command, which gets their bytes whatever they are. */
  isRaw: boolean;
  /** No code sees the records, so `record` gives exact values, which keep digits, order and types. */
  isCopy: boolean;
  /** No JavaScript sees the records, so a long string may be a `Utf8Text`. */
  keepsBytes?: boolean | undefined;
  /** No other fields of a row can be read by the code that gets it, so a reader may leave them out. */
  usedFields?: UsedFields | undefined;
  /** The columns of `parquet.columns`, as planning found them in one or another of the entry's files. */
  listedColumns?: readonly Column[] | undefined;
  /** Such a file is one piece, and can be opened only at its start. */
  isCompressed: boolean;
  /** The file's content from here on, unpacked. The source that was opened before is closed. */
  open(position: number): Promise<ByteSource>;
}

export type InputFormat = (stored: StoredPiece) => Promise<RecordReader>;

/** A file of no bytes has no records, even in a format that starts with a header. */
export const NO_RECORDS: RecordReader = {
  offset: 0,
  shape: "row",
  fill: async () => false,
  next: () => false,
  record: () => undefined,
  line: () => {},
};
