import type { CsvOutput } from "../../../api/spec/formats.ts";
import { asData, InvalidDataError } from "../../engine/encoding/data.ts";
import { BLANK_CELL, JsonLiteral } from "../../engine/encoding/exact.ts";
import { textOf } from "../../engine/field.ts";
import type { FormatWriter, Send } from "../format-writer.ts";
import { columnsOf, fieldsOf } from "../table-row.ts";
import { TextWriter } from "../text-writer.ts";

/** Also the usual delimiters, since a spreadsheet may cut at another than ours, and ends that it would trim. */
const NEEDS_QUOTES = /["\r\n,;\t]|^\s|\s$|^$/;
/** A copy adds no quotes for a tab, at which no spreadsheet cuts CSV unasked, unless a formula would follow the cut. */
const COPY_NEEDS_QUOTES = /["\r\n,;]|\t *[=+\-@＝＋－＠]|^\s|\s$|^$/;
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** A row is an object, an array of cells, or one cell. A record with a key has the columns `key` and `value`. */
export class CsvWriter implements FormatWriter {
  readonly #lines: TextWriter;
  readonly #options: CsvOutput;
  readonly #delimiter: string;
  readonly #needsQuotes: RegExp;
  #columns: readonly string[] | undefined;
  #known = new Set<string>();
  #isStarted = false;

  constructor(send: Send, options: CsvOutput, isCopy = false) {
    this.#needsQuotes = isCopy ? COPY_NEEDS_QUOTES : NEEDS_QUOTES;
    this.#lines = new TextWriter(send);
    this.#options = options;
    this.#delimiter = options.delimiter ?? ",";
    if (options.columns) this.#start(options.columns);
  }

  get lacksHeader(): boolean {
    return this.#isStarted && !this.#columns;
  }

  emit(key: unknown, value: unknown): void {
    if (this.#options.columns)
      this.write(this.#options.columns.length === 1 && value === undefined ? [key] : [key, value]);
    else this.write({ key, value });
  }

  write(given: unknown): void {
    const row = asData(given);
    const fields = fieldsOf(row);
    const firstNames = fields && !this.#isStarted ? columnsOf(row).map(({ name }) => name) : undefined;
    const line = this.#lineOf(fields ? this.#cellsOf(fields, firstNames) : this.#checked(asCells(row)));
    if (!this.#isStarted) this.#start(firstNames);
    this.#lines.write(line);
  }

  close(): void {
    this.#lines.close();
  }

  #start(columns: readonly string[] | undefined): void {
    this.#isStarted = true;
    this.#columns = columns;
    this.#known = new Set(columns);
    if (columns && this.#options.header !== false) this.#lines.write(this.#lineOf(columns));
  }

  #cellsOf(fields: Record<string, unknown>, firstNames: readonly string[] | undefined): unknown[] {
    if (firstNames) return firstNames.map((name) => fields[name]);
    const stray = Object.keys(fields).find((name) => !this.#known.has(name) && fields[name] !== undefined);
    if (stray !== undefined) {
      throw new InvalidDataError(
        `the output has no column ${JSON.stringify(stray)}. List all in output.csv.columns.`,
      );
    }
    return (this.#columns ?? []).map((name) => (Object.hasOwn(fields, name) ? fields[name] : null));
  }

  #checked(cells: readonly unknown[]): readonly unknown[] {
    const columns = this.#columns?.length ?? cells.length;
    if (cells.length === columns) return cells;
    throw new InvalidDataError(`the row has ${cells.length} cells, and the output has ${columns} columns`);
  }

  #lineOf(cells: readonly unknown[]): string {
    const texts = Array.from(cells, (cell) => this.#textOf(asData(cell)));
    // Or it would be read as a blank row, and skipped.
    if (texts.join("") === "") texts[0] = '""';
    return texts.join(this.#delimiter);
  }

  #textOf(cell: unknown): string {
    if (cell === null || cell === undefined) return "";
    if (cell instanceof JsonLiteral && cell.text === BLANK_CELL.text) return "";
    const plain = cell instanceof Uint8Array ? Buffer.from(cell).toString("base64") : textOf(cell);
    const isNumber = typeof cell === "number" || typeof cell === "bigint" || cell instanceof JsonLiteral;
    const text = this.#options.escapeFormulas && !isNumber && FORMULA.test(plain) ? `'${plain}` : plain;
    // A cell that ends as a long delimiter starts would be cut early.
    const isCut = (text + this.#delimiter).indexOf(this.#delimiter) < text.length;
    return isCut || this.#needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
}

/** A row that is a single value has one cell. */
function asCells(row: unknown): unknown[] {
  return Array.isArray(row) ? row : [row];
}
