import { PermanentError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import type { InputSpec } from "../../../api/spec/input.ts";
import { LineDecoder } from "../decoding.ts";
import type { LineReader } from "../line-reader.ts";
import { BadRecordError } from "../record-reader.ts";
import { dialectOf } from "./dialect.ts";
import { QuotedParser } from "./quoted-parser.ts";
import { RegularRow } from "./regular-row.ts";
import type { RowParser } from "./row-parser.ts";
import { swallowsRows } from "./swallowed-rows.ts";
import { UnquotedParser } from "./unquoted-parser.ts";

const QUOTE_ADVICE =
  'Double each quote inside a quoted cell. Or set csv.escape to a backslash if one stands before them, or csv.quote to "" if they are plain text.';

export function parserFor({ csv }: InputSpec): RowParser {
  const dialect = dialectOf(csv);
  return dialect.quote ? new QuotedParser(dialect) : new UnquotedParser(dialect);
}

/** The rows that start in one range of a file. The last may reach far past its end. */
export class Rows {
  offset = 0;
  lineNumber: number | undefined;
  /** Set if the current row is a regular one, which has been neither decoded nor parsed. */
  regular: RegularRow | undefined;
  isComment = false;
  #text = "";
  #spansLines = false;
  readonly #regularRow: RegularRow | undefined;
  readonly #lines: LineReader;
  readonly #decoder: LineDecoder;
  readonly #parser: RowParser;
  /** The range starts inside a row that belongs to an earlier one. */
  #isSkipping: boolean;
  #isAltered = false;

  constructor(lines: LineReader, input: InputSpec, startsInQuotes = false) {
    this.#lines = lines;
    this.#decoder = new LineDecoder(input);
    this.#parser = parserFor(input);
    this.#regularRow = this.#decoder.isPlain ? RegularRow.of(this.#parser.dialect) : undefined;
    this.#isSkipping = startsInQuotes;
  }

  /** The current row as it stands in the file. */
  get text(): string {
    this.#parseRegular();
    return this.#text;
  }

  /** As a spreadsheet saves an empty row, too: nothing but delimiters. */
  get isBlank(): boolean {
    if (this.regular?.isPlainlyFilled) return false;
    this.#parseRegular();
    const { cells, dialect } = this.#parser;
    return cells.every((cell) => cell.trim() === "") && !(dialect.quote && this.text.includes(dialect.quote));
  }

  get swallowsRows(): boolean {
    const { cells, dialect } = this.#parser;
    return this.#spansLines && swallowsRows(this.text, cells.length, dialect.delimiter);
  }

  /** The places of the cells that are empty, but written as two quotes. */
  get quotedEmpties(): readonly number[] | undefined {
    this.#parseRegular();
    return this.#parser.quotedEmpties;
  }

  get isWellFormed(): boolean {
    return this.regular !== undefined || (!this.#isAltered && !this.#parser.isMalformed);
  }

  cells(): string[] {
    this.#parseRegular();
    this.checkEncoding();
    if (this.#parser.isMalformed) throw new BadRecordError(`text follows a closing quote. ${QUOTE_ADVICE}`);
    return this.#parser.cells;
  }

  checkEncoding(): void {
    if (this.#isAltered) throw new BadRecordError(this.#decoder.complaint);
  }

  /** An open quote is not a bad record, which could be skipped: all the rest of the file would go with it. */
  async fill(): Promise<boolean> {
    const lines = this.#lines;
    if (lines.isHolding && lines.isOverLimit) {
      throw new PermanentError(
        `a quoted cell is not closed within ${LIMITS.recordBytes / MIB} MiB. ${QUOTE_ADVICE}`,
      );
    }
    if (await lines.fill()) return true;
    if (!lines.isHolding) return false;
    if (this.#parser.dialect.quote)
      throw new PermanentError(`a quoted cell is never closed. ${QUOTE_ADVICE}`);
    throw new PermanentError("the file ends in an escape. If that is plain text, remove csv.escape.");
  }

  /** A row of several lines waits as bytes until its quote closes, since strings would take several times the room. */
  next(): boolean {
    const lines = this.#lines;
    while (lines.next()) {
      if (this.#isSkipping) {
        this.#isSkipping = this.#staysOpen();
      } else if (!lines.isHolding) {
        this.offset = lines.offset;
        this.lineNumber = lines.lineNumber;
        this.#spansLines = false;
        if (this.#split()) return true;
        this.#parse();
        if (this.isComment || !this.#parser.isOpen) return true;
        lines.hold();
      } else if (!this.#staysOpen()) {
        lines.joinHeld();
        this.#spansLines = true;
        this.#parse();
        return true;
      }
    }
    return false;
  }

  #split(): boolean {
    this.regular = this.#regularRow?.split(this.#lines) ? this.#regularRow : undefined;
    this.isComment = false;
    this.#isAltered = false;
    return this.regular !== undefined;
  }

  #parseRegular(): void {
    if (this.regular) this.#parse();
  }

  #parse(): void {
    this.regular = undefined;
    this.#text = this.#decoder.lenient(this.#lines);
    this.#isAltered = this.#decoder.wasAltered;
    this.isComment = this.#parser.isComment(this.#text);
    if (!this.isComment) this.#parser.parse(this.#text);
  }

  /** For a line that starts inside a cell. One without a quote need not be decoded. */
  #staysOpen(): boolean {
    const { block, start, end } = this.#lines;
    const { switchByte } = this.#parser;
    let at = start;
    while (at < end && block.bytes[at] !== switchByte) at++;
    if (at === end && switchByte !== undefined) return true;
    return this.#parser.endsOpen(this.#decoder.lenient(this.#lines), true);
  }
}
