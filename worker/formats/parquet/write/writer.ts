import { permanent } from "../../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../../api/limits.ts";
import type { OutputSpec } from "../../../../api/spec/output.ts";
import { present } from "../../../../platform/assert.ts";
import type { PartColumns } from "../../../../platform/protocol/part-columns.ts";
import { type Column, describeColumnType } from "../../../engine/encoding/column.ts";
import { asData, InvalidDataError } from "../../../engine/encoding/data.ts";
import { ExactObject } from "../../../engine/encoding/exact.ts";
import type { CellRow } from "../../cell-row.ts";
import type { FormatWriter, Send } from "../../format-writer.ts";
import { columnsOf, fieldsOf, Header } from "../../table-row.ts";
import { arrowSchemas } from "../arrow-schema.ts";
import { CODECS, type Codec } from "./codecs.ts";
import { ParquetFile } from "./file.ts";
import { OutputColumn } from "./output-column.ts";

/** A row group waits in memory until it is full. */
const GROUP_LIMITS = { rows: 100_000, bytes: 24 * MIB };

/** A row is an object or, if the columns are given, an array of cells. A record with a key is `key` and `value`. */
export class ParquetPart implements FormatWriter {
  isVoid = false;
  chosenColumns: PartColumns | undefined;
  readonly #send: Send;
  readonly #output: OutputSpec;
  readonly #codec: Codec;
  readonly #groupRows: number;
  #columns: OutputColumn[] | undefined;
  /** Set once the part has a row. */
  #header: Header | undefined;
  /** The columns of the input file whose rows are being copied, once their types have been checked. */
  #copied: readonly Column[] | undefined;
  #arrowSchema: string | undefined;
  #file: ParquetFile | undefined;
  #rows = 0;
  #sizeBytes = 0;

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
    const header = this.#header;
    if (header?.spread(row)) {
      this.#addCells(header.cells);
      return;
    }
    const fields = fieldsOf(row);
    const cells = fields ? undefined : this.#checkWidth(Array.isArray(row) ? row : [row]);
    const columns = this.#columns ?? outputColumnsOf(row);
    if (row instanceof ExactObject && row.columns !== this.#copied) this.#admit(row.columns, columns);
    if (fields) checkFields(fields, columns);
    else for (const [place, column] of columns.entries()) column.check(cells?.[place]);
    this.#columns = columns;
    this.#header ??= new Header(columns.map(({ name }) => name));
    this.#addChecked(columns);
  }

  writeCells({ columns, cells }: CellRow): boolean {
    if (!this.#header?.matches(columns)) return false;
    if (columns !== this.#copied) this.#admit(columns, present(this.#columns, "the part's columns"));
    this.#addCells(cells);
    return true;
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

  #addCells(cells: readonly unknown[]): void {
    const columns = present(this.#columns, "the part's columns");
    for (let place = 0; place < columns.length; place++) columns[place]!.check(cells[place]);
    this.#addChecked(columns);
  }

  #addChecked(columns: readonly OutputColumn[]): void {
    for (const column of columns) this.#sizeBytes += column.add();
    this.#rows++;
    if (this.#rows === this.#groupRows || this.#sizeBytes >= GROUP_LIMITS.bytes) this.#flush(columns);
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
    this.#sizeBytes = 0;
    return this.#file;
  }
}

function checkFields(fields: Record<string, unknown>, columns: readonly OutputColumn[]): void {
  const names = Object.keys(fields);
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
