import type { CsvOutput } from "../../../api/spec/formats.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { uncounted } from "../../engine/encoding/changes.ts";
import { asData, InvalidDataError } from "../../engine/encoding/data.ts";
import type { CellRow } from "../cell-row.ts";
import type { FormatWriter, Send } from "../format-writer.ts";
import { LineWriter } from "../line-writer.ts";
import { columnsOf, fieldsOf, Header } from "../table-row.ts";
import { CellWriter } from "./cell-writer.ts";

/** A row is an object, an array of cells, or one cell. A record with a key has the columns `key` and `value`. */
export class CsvWriter implements FormatWriter {
  readonly #lines: LineWriter;
  readonly #options: CsvOutput;
  readonly #cells: CellWriter;
  #header: Header | undefined;
  #known = new Set<string>();
  #isStarted = false;

  constructor(send: Send, options: CsvOutput, isCopy = false) {
    this.#lines = new LineWriter(send);
    this.#options = options;
    this.#cells = new CellWriter(options, isCopy);
    if (options.columns) this.#start(options.columns);
  }

  get lacksHeader(): boolean {
    return this.#isStarted && !this.#header;
  }

  emit(key: unknown, value: unknown): void {
    if (this.#options.columns)
      this.write(this.#options.columns.length === 1 && value === undefined ? [key] : [key, value]);
    else this.write({ key, value });
  }

  write(given: unknown): void {
    const row = asData(given);
    if (!this.#isStarted) this.#startWith(row);
    const header = this.#header;
    this.#writeLine(header?.spread(row) ? header.cells : this.#cellsOf(row));
  }

  writeCells({ columns, cells }: CellRow): boolean {
    if (!this.#header?.matches(columns)) return false;
    this.#writeLine(cells);
    return true;
  }

  close(): void {
    this.#lines.flush();
  }

  /** The row is tried first, since one that is refused must not choose the columns. */
  #startWith(row: unknown): void {
    const fields = fieldsOf(row);
    const names = fields && columnsOf(row).map(({ name }) => name);
    const cells = names ? names.map((name) => fields[name]) : asCells(row);
    uncounted(() => this.#cells.writeLine(new ByteWriter(), cells));
    this.#start(names);
  }

  #start(names: readonly string[] | undefined): void {
    this.#isStarted = true;
    this.#header = names && new Header(names);
    this.#known = new Set(names);
    if (names && this.#options.header !== false) this.#writeLine(names);
  }

  #cellsOf(row: unknown): readonly unknown[] {
    const fields = fieldsOf(row);
    if (!fields) return this.#checked(asCells(row));
    const stray = Object.keys(fields).find((name) => !this.#known.has(name) && fields[name] !== undefined);
    if (stray !== undefined) {
      throw new InvalidDataError(
        `the output has no column ${JSON.stringify(stray)}. List all in output.csv.columns.`,
      );
    }
    return (this.#header?.names ?? []).map((name) => (Object.hasOwn(fields, name) ? fields[name] : null));
  }

  #checked(cells: readonly unknown[]): readonly unknown[] {
    const columns = this.#header?.names.length ?? cells.length;
    if (cells.length === columns) return cells;
    throw new InvalidDataError(`the row has ${cells.length} cells, and the output has ${columns} columns`);
  }

  #writeLine(cells: readonly unknown[]): void {
    this.#cells.writeLine(this.#lines.startLine(), cells);
    this.#lines.endLine();
  }
}

/** A row that is a single value has one cell. */
function asCells(row: unknown): unknown[] {
  return Array.isArray(row) ? row : [row];
}
