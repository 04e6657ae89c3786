import type { CsvOutput } from "../../../api/spec/formats.ts";
import { asData, asPlainObject, InvalidDataError } from "../../engine/encoding/data.ts";
import { textOf } from "../../engine/field.ts";
import type { FormatWriter, Send } from "../format-writer.ts";
import { TextWriter } from "../text-writer.ts";

/** Also the usual delimiters, since a spreadsheet may cut at another than ours, and ends that it would trim. */
const NEEDS_QUOTES = /["\r\n,;\t]|^\s|\s$|^$/;
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** A row is an object, an array of cells, or one cell. A record with a key has the columns `key` and `value`. */
export class CsvWriter implements FormatWriter {
  readonly #lines: TextWriter;
  readonly #options: CsvOutput;
  readonly #delimiter: string;
  #columns: readonly string[] | undefined;
  #known = new Set<string>();
  #isStarted = false;

  constructor(send: Send, options: CsvOutput) {
    this.#lines = new TextWriter(send);
    this.#options = options;
    this.#delimiter = options.delimiter ?? ",";
    if (options.columns) this.#start(options.columns);
  }

  emit(key: unknown, value: unknown): void {
    if (this.#options.columns)
      this.write(this.#options.columns.length === 1 && value === undefined ? [key] : [key, value]);
    else this.write({ key, value });
  }

  write(given: unknown): void {
    const row = asData(given);
    const isObject =
      typeof row === "object" && row !== null && !Array.isArray(row) && !(row instanceof Uint8Array);
    const fields = isObject ? asPlainObject(row) : undefined;
    const line = this.#lineOf(fields ? this.#cellsOf(fields) : this.#checked(asCells(row)));
    if (!this.#isStarted) this.#start(fields && Object.keys(fields));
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

  #cellsOf(fields: Record<string, unknown>): unknown[] {
    if (!this.#isStarted) return Object.values(fields);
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
    const plain = cell instanceof Uint8Array ? Buffer.from(cell).toString("base64") : textOf(cell);
    const isNumber = typeof cell === "number" || typeof cell === "bigint";
    const text = this.#options.escapeFormulas && !isNumber && FORMULA.test(plain) ? `'${plain}` : plain;
    // A cell that ends as a long delimiter starts would be cut early.
    const isCut = (text + this.#delimiter).indexOf(this.#delimiter) < text.length;
    return isCut || NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
}

/** A row that is a single value has one cell. */
function asCells(row: unknown): unknown[] {
  return Array.isArray(row) ? row : [row];
}
