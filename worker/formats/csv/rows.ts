import { AttemptError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import type { InputSpec } from "../../../api/spec/input.ts";
import { LineDecoder } from "../decoding.ts";
import type { LineReader } from "../line-reader.ts";
import { BadRecordError } from "../record-reader.ts";
import { RowParser } from "./row-parser.ts";

const QUOTE_ADVICE = "A quote inside a quoted cell must be doubled.";

/** The rows that start in one range of a file. The last may reach far past its end. */
export class Rows {
  offset = 0;
  lineNumber: number | undefined;
  /** The current row as it stands in the file. */
  text = "";
  readonly #lines: LineReader;
  readonly #decoder: LineDecoder;
  readonly #parser: RowParser;
  /** The range starts inside a row that belongs to an earlier one. */
  #isSkipping: boolean;
  #ending = "";
  #isAltered = false;

  constructor(lines: LineReader, input: InputSpec, startsInQuotes = false) {
    this.#lines = lines;
    this.#decoder = new LineDecoder(input);
    this.#parser = new RowParser(input.csv?.delimiter);
    this.#isSkipping = startsInQuotes;
  }

  /** As a spreadsheet saves an empty row, too: nothing but delimiters. */
  get isBlank(): boolean {
    return this.#parser.cells.every((cell) => cell.trim() === "") && !this.text.includes('"');
  }

  get isWellFormed(): boolean {
    return !this.#isAltered && !this.#parser.isMalformed;
  }

  cells(): string[] {
    this.checkEncoding();
    if (this.#parser.isMalformed) throw new BadRecordError(`text follows a closing quote. ${QUOTE_ADVICE}`);
    return this.#parser.cells;
  }

  checkEncoding(): void {
    if (this.#isAltered) throw new BadRecordError(this.#decoder.complaint);
  }

  async fill(): Promise<boolean> {
    if (await this.#lines.fill()) return true;
    // Not a bad record, which could be skipped: all the rest of the file would go with it.
    if (this.#lines.readsPastEnd) throw new AttemptError(`a quoted cell is never closed. ${QUOTE_ADVICE}`);
    return false;
  }

  next(): boolean {
    const lines = this.#lines;
    while (lines.next()) {
      const line = this.#decoder.lenient(lines);
      if (this.#isSkipping) {
        this.#isSkipping = this.#parser.endsInQuotes(line, true);
        continue;
      }
      if (this.#parser.isInQuotes) this.#extend(line);
      else this.#begin(line);
      this.#parser.feed(line, this.#ending);
      lines.readsPastEnd = this.#parser.isInQuotes;
      if (!lines.readsPastEnd) return true;
      this.#ending = lines.ending;
    }
    return false;
  }

  #begin(line: string): void {
    this.offset = this.#lines.offset;
    this.lineNumber = this.#lines.lineNumber;
    this.text = line;
    this.#isAltered = this.#decoder.wasAltered;
  }

  #extend(line: string): void {
    if (this.#lines.position - this.offset > LIMITS.recordBytes) {
      throw new AttemptError(
        `a quoted cell is not closed within ${LIMITS.recordBytes / MIB} MiB. ${QUOTE_ADVICE}`,
      );
    }
    this.text += this.#ending + line;
    this.#isAltered ||= this.#decoder.wasAltered;
  }
}
