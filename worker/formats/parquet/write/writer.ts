import { permanent } from "../../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../../api/limits.ts";
import type { OutputSpec } from "../../../../api/spec/output.ts";
import type { PartColumns } from "../../../../platform/protocol/part-columns.ts";
import { type Column, describeColumnType } from "../../../engine/encoding/column.ts";
import { asData, InvalidDataError } from "../../../engine/encoding/data.ts";
import { ExactObject } from "../../../engine/encoding/exact.ts";
import type { FormatWriter, Send } from "../../format-writer.ts";
import { columnsOf, fieldsOf } from "../../table-row.ts";
import { arrowSchemas } from "../arrow-schema.ts";
import { CODECS, type Codec } from "./codecs.ts";
import { ParquetFile } from "./file.ts";
import { OutputColumn } from "./output-column.ts";

const BATCH_ROWS = 256;
/** A row group waits in memory until it is full. Its size is judged as if all of its cells were on the heap. */
const GROUP_LIMITS = { rows: 100_000, heapBytes: 24 * MIB };
const HEAP_BYTES = { cell: 24, array: 160 };

/** A row is an object or, if the columns are given, an array of cells. A record with a key is `key` and `value`. */
export class ParquetPart implements FormatWriter {
  isVoid = false;
  chosenColumns: PartColumns | undefined;
  readonly #send: Send;
  readonly #output: OutputSpec;
  readonly #codec: Codec;
  readonly #groupRows: number;
  #columns: OutputColumn[] | undefined;
  /** The columns of the input file whose rows are being copied, once their types have been checked. */
  #copied: readonly Column[] | undefined;
  #arrowSchema: string | undefined;
  #file: ParquetFile | undefined;
  #rows = 0;
  #heapBytes = 0;

  constructor(send: Send, output: OutputSpec, groupRows = GROUP_LIMITS.rows) {
    this.#send = send;
    this.#output = output;
    this.#codec = CODECS[output.compression ?? "snappy"];
    this.#groupRows = groupRows;
    this.#columns = output.parquet?.columns?.map((column) => OutputColumn.fromSpec(column));
  }

  emit(key: unknown, value: unknown): void {
    const given = this.#output.parquet?.columns;
    if (given) this.write(given.length === 1 && value === undefined ? [key] : [key, value]);
    else this.write({ key, value });
  }

  write(given: unknown): void {
    const row = asData(given);
    const fields = fieldsOf(row);
    const cells = fields ? undefined : this.#checkWidth(Array.isArray(row) ? row : [row]);
    const columns = this.#columns ?? outputColumnsOf(row);
    if (row instanceof ExactObject && row.columns !== this.#copied) this.#admit(row.columns, columns);
    if (fields) checkFields(fields, columns);
    else for (const [place, column] of columns.entries()) column.check(cells?.[place]);
    this.#columns = columns;
    this.#addChecked(columns);
  }

  /** With no row and no given columns there is no schema, and a part that made one up would contradict the others. */
  close(): void {
    const columns = this.#columns;
    this.isVoid = !columns;
    if (!columns) return;
    const file = this.#flush(columns);
    const settled = columns.map((column) => column.settle());
    const elements = settled.flatMap(({ writer }) => writer.nodes.map(({ element }) => element));
    file.finish([{ name: "root", num_children: columns.length }, ...elements], this.#arrowSchema);
    if (!this.#output.parquet?.columns)
      this.chosenColumns = settled.map(({ column }) => [column.name, describeColumnType(column.type)]);
  }

  #addChecked(columns: readonly OutputColumn[]): void {
    for (const column of columns) this.#heapBytes += heapBytesOf(column.add());
    this.#rows++;
    if (this.#rows === this.#groupRows || this.#heapBytes >= GROUP_LIMITS.heapBytes) this.#flush(columns);
    else if (this.#rows % BATCH_ROWS === 0) for (const column of columns) column.endBatch(this.#codec);
  }

  /** Meets the rows of another input file. */
  #admit(copied: readonly Column[], columns: readonly OutputColumn[]): void {
    const byName = new Map(columns.map((column) => [column.name, column]));
    for (const { name, type, isRequired } of copied)
      if (type) byName.get(name)?.admit({ name, type, isRequired });
    if (!this.#columns) this.#arrowSchema = arrowSchemas.get(copied);
    this.#copied = copied;
  }

  #checkWidth(cells: readonly unknown[]): readonly unknown[] {
    const given = this.#output.parquet?.columns;
    if (!given)
      throw new InvalidDataError("a Parquet row must be an object, unless output.parquet.columns is set");
    if (cells.length === given.length) return cells;
    throw new InvalidDataError(
      `the row has ${cells.length} cells, and the output has ${given.length} columns`,
    );
  }

  #flush(columns: readonly OutputColumn[]): ParquetFile {
    this.#file ??= new ParquetFile(this.#send);
    if (this.#rows > 0)
      this.#file.addGroup(
        this.#rows,
        columns.flatMap((column) => column.endGroup(this.#codec)),
      );
    this.#rows = 0;
    this.#heapBytes = 0;
    return this.#file;
  }
}

/** Most rows have just the columns' fields, in their order, and then no field has to be looked up. */
function checkFields(fields: Record<string, unknown>, columns: readonly OutputColumn[]): void {
  const names = Object.keys(fields);
  if (names.length === columns.length && columns.every((column, place) => column.name === names[place])) {
    const values = Object.values(fields);
    for (let place = 0; place < values.length; place++) columns[place]!.check(values[place]);
    return;
  }
  const owned = columns.filter(({ name }) => Object.hasOwn(fields, name));
  if (owned.length < names.length) {
    const known = new Set(owned.map(({ name }) => name));
    const stray = names.find((name) => !known.has(name) && fields[name] !== undefined);
    if (stray !== undefined)
      throw new InvalidDataError(
        `the output has no column ${JSON.stringify(stray)}. List all in output.parquet.columns.`,
      );
  }
  for (const column of columns) column.check(Object.hasOwn(fields, column.name) ? fields[column.name] : null);
}

function outputColumnsOf(firstRow: unknown): OutputColumn[] {
  const columns = columnsOf(firstRow);
  if (columns.length === 0 || columns.length > LIMITS.columns) {
    throw permanent(
      new InvalidDataError(
        `the first row has ${columns.length} fields, and needs from 1 to ${LIMITS.columns}`,
      ),
    );
  }
  return columns.map((column) => OutputColumn.fromRow(column));
}

function heapBytesOf(stored: unknown): number {
  if (typeof stored === "string") return HEAP_BYTES.cell + stored.length;
  if (typeof stored !== "object" || stored === null) return HEAP_BYTES.cell;
  if (stored instanceof Uint8Array) return HEAP_BYTES.array + stored.length;
  return (stored as unknown[]).reduce((sum: number, element) => sum + heapBytesOf(element), HEAP_BYTES.array);
}
