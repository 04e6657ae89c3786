import type { OutputSpec } from "../../api/spec/output.ts";
import type { PartColumns } from "../../platform/protocol/part-columns.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import type { Field } from "../engine/field.ts";
import type { CellRow } from "./cell-row.ts";

/** Turns records into the bytes of one part. A record that is refused with an InvalidDataError leaves no trace. */
export interface FormatWriter {
  emit(key: unknown, value: unknown): void;
  write(row: unknown): void;
  /** Returns false, and does nothing, for a row that must come through `write`, as the first with its columns may. */
  writeCells?(row: CellRow): boolean;
  /** Short cuts for a format that need not decode what a command printed, or what the shuffle brought. */
  put?(key: Field, value: Field): void;
  copy?(record: RecordView): void;
  close(): unknown;
  /** Set by `close` if what was sent is no file that others could read, so that the part is left out. */
  readonly isVoid?: boolean;
  /** Set by `close` if the part's own rows chose its types, so that other parts may differ. */
  readonly chosenColumns?: PartColumns | undefined;
  /** The format would start with a header, but neither the spec nor the part's rows gave any names. */
  readonly lacksHeader?: boolean;
}

/** The bytes may be reused as soon as it returns. Each call is compressed by itself, so it takes large blocks. */
export type Send = (bytes: Uint8Array) => void;

/** `isCopy`: the rows come from no code, and may hold exact values. */
export type OutputFormat = (
  send: Send,
  output: OutputSpec,
  isCopy?: boolean,
) => FormatWriter | Promise<FormatWriter>;
