import type { Dialect } from "./dialect.ts";
import { followsEscape, RowParser } from "./row-parser.ts";

/**
 * RFC 4180. A quote counts only at the start of a cell, as in spreadsheets, so `5" disk` is plain text. An escape counts only
 * before a quote and, inside quotes, before itself, as in Spark and PostgreSQL. So `C:\dir` stays as it is.
 */
export class QuotedParser extends RowParser {
  readonly switchByte: number;
  readonly #delimiter: string;
  readonly #quote: string;
  readonly #escapeMark: string;
  /** Matches an escaped character inside quotes. */
  readonly #escaped: RegExp;
  #quoted = "";

  constructor(dialect: Dialect) {
    super(dialect);
    this.#delimiter = dialect.delimiter;
    this.#quote = dialect.quote;
    this.#escapeMark = dialect.escapeMark;
    this.switchByte = dialect.quote.charCodeAt(0);
    // The spec allows only punctuation for both, which a backslash makes literal.
    const quote = `\\${dialect.quote}`;
    const mark = `\\${dialect.escapeMark}`;
    this.#escaped = new RegExp(
      dialect.escapeMark ? `(?:${mark}|${quote}(?=${quote}))([${mark}${quote}])` : `${quote}(${quote})`,
      "g",
    );
  }

  endsOpen(line: string, startsOpen: boolean): boolean {
    if (!line.includes(this.#quote) || (!startsOpen && this.isComment(line))) return startsOpen;
    this.parse(line, startsOpen);
    return this.isOpen;
  }

  protected readCell(text: string, start: number): number {
    const isQuoted = this.isOpen || text[start] === this.#quote;
    const at = isQuoted ? this.#readQuoted(text, start) : start;
    if (this.isOpen) return text.length + 1;
    const found = text.indexOf(this.#delimiter, at);
    const end = found < 0 ? text.length : found;
    if (isQuoted) this.#addQuoted(end > at);
    else this.cells.push(this.#bare(text.slice(at, end)));
    return end + this.#delimiter.length;
  }

  #bare(cell: string): string {
    return this.#escapeMark === ""
      ? cell
      : cell.replaceAll(this.#escapeMark + this.#quote, () => this.#quote);
  }

  #addQuoted(isFollowedByText: boolean): void {
    if (isFollowedByText) this.isMalformed = true;
    if (this.#quoted === "") {
      this.quotedEmpties ??= [];
      this.quotedEmpties.push(this.cells.length);
    }
    this.cells.push(this.#quoted);
  }

  /** Returns the place after the closing quote, if the text has it. */
  #readQuoted(text: string, start: number): number {
    const from = this.isOpen ? start : start + 1;
    const first = text.indexOf(this.#quote, from);
    let quote = first;
    while (quote >= 0) {
      const isEscaped = this.#escapeMark !== "" && followsEscape(text, from, quote, this.#escapeMark);
      if (!isEscaped && text[quote + 1] !== this.#quote) break;
      quote = text.indexOf(this.#quote, quote + (isEscaped ? 1 : 2));
    }
    this.isOpen = quote < 0;
    if (this.isOpen) return text.length;
    const content = text.slice(from, quote);
    // A regular expression makes one flat string, where joining the pieces would keep an object for each.
    this.#quoted =
      quote === first && this.#escapeMark === "" ? content : content.replace(this.#escaped, "$1");
    return quote + 1;
  }
}
