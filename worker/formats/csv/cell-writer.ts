import type { CsvOutput } from "../../../api/spec/formats.ts";
import type { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { asData } from "../../engine/encoding/data.ts";
import { BLANK_CELL, JsonLiteral } from "../../engine/encoding/exact.ts";
import { Utf8Text } from "../../engine/encoding/utf8-text.ts";
import { textOf } from "../../engine/field.ts";

/** Also the usual delimiters, since a spreadsheet may cut at another than ours, and ends that it would trim. */
const NEEDS_QUOTES = /["\r\n,;\t]|^\s|\s$|^$/;
/** A copy adds no quotes for a tab, at which no spreadsheet cuts CSV unasked, unless a formula would follow the cut. */
const COPY_NEEDS_QUOTES = /["\r\n,;]|\t *[=+\-@＝＋－＠]|^\s|\s$|^$/;
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Text is as safe as it looks if it has none of these, and a visible character of ASCII at each end. */
const SPECIAL_BYTES = Buffer.from('"\r\n,;\t');
const FORMULA_BYTES = Buffer.from("=+-@");
const IN_NUMBERS = /[\w.+-]/;

/** Writes the cells of a line, with quotes where they are needed. */
export class CellWriter {
  readonly #delimiter: string;
  readonly #escapesFormulas: boolean;
  readonly #needsQuotes: RegExp;
  /** A flag for each byte. */
  readonly #special: Uint8Array;
  readonly #areNumbersSafe: boolean;

  constructor({ delimiter = ",", escapeFormulas = false }: CsvOutput, isCopy: boolean) {
    this.#delimiter = delimiter;
    this.#escapesFormulas = escapeFormulas;
    this.#needsQuotes = isCopy ? COPY_NEEDS_QUOTES : NEEDS_QUOTES;
    const [first] = Buffer.from(delimiter);
    this.#special = Uint8Array.from({ length: 256 }, (_, byte) =>
      Number(byte === first || SPECIAL_BYTES.includes(byte)),
    );
    this.#areNumbersSafe = !IN_NUMBERS.test(delimiter);
  }

  writeLine(out: ByteWriter, cells: readonly unknown[]): void {
    // Or it would be read as a blank row, and skipped.
    if (cells.every(isBlank)) out.utf8('""');
    for (let place = 0; place < cells.length; place++) {
      if (place > 0) out.utf8(this.#delimiter);
      this.#write(out, cells[place]);
    }
  }

  #write(out: ByteWriter, cell: unknown): void {
    if (typeof cell === "number" && this.#areNumbersSafe) out.decimal(cell);
    else if (!(cell instanceof Utf8Text)) out.utf8(this.#textOf(asData(cell)));
    else if (this.#isPlain(cell)) out.range(cell.block, cell.start, cell.end);
    else out.utf8(this.#textOf(cell.toJSON()));
  }

  #isPlain({ block, start, end }: Utf8Text): boolean {
    if (start === end || !isVisible(block.bytes[start]!) || !isVisible(block.bytes[end - 1]!)) return false;
    if (this.#escapesFormulas && FORMULA_BYTES.includes(block.bytes[start]!)) return false;
    let found = 0;
    for (let at = start; at < end; at++) found |= this.#special[block.bytes[at]!]!;
    return found === 0;
  }

  #textOf(cell: unknown): string {
    if (typeof cell !== "string" && isBlank(cell)) return "";
    const plain = cell instanceof Uint8Array ? Buffer.from(cell).toString("base64") : textOf(cell);
    const isNumber = typeof cell === "number" || typeof cell === "bigint" || cell instanceof JsonLiteral;
    const text = this.#escapesFormulas && !isNumber && FORMULA.test(plain) ? `'${plain}` : plain;
    return this.#isCut(text) || this.#needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  /** A cell that ends as a long delimiter starts would be cut early, too. */
  #isCut(text: string): boolean {
    const delimiter = this.#delimiter;
    return delimiter.length === 1
      ? text.includes(delimiter)
      : (text + delimiter).indexOf(delimiter) < text.length;
  }
}

function isBlank(given: unknown): boolean {
  if (given instanceof Utf8Text) return false;
  const cell = asData(given);
  return (
    cell === null || cell === undefined || (cell instanceof JsonLiteral && cell.text === BLANK_CELL.text)
  );
}

function isVisible(byte: number): boolean {
  return byte > 0x20 && byte < 0x80;
}
