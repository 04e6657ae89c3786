const QUOTE = '"';

/**
 * RFC 4180, a line at a time. A quote counts only at the start of a cell, as in spreadsheets, so `5" disk` is plain
 * text. Between lines, the only state that decides anything is `isInQuotes`, which is what lets a file be split.
 */
export class RowParser {
  cells: string[] = [];
  isInQuotes = false;
  /** Text followed a closing quote. */
  isMalformed = false;
  readonly #delimiter: string;
  #quoted = "";

  constructor(delimiter = ",") {
    this.#delimiter = delimiter;
  }

  /** The row is whole unless `isInQuotes`. `ending` is what ended the line before, which a quoted cell keeps. */
  feed(line: string, ending: string): void {
    if (this.isInQuotes) {
      this.#quoted += ending;
    } else {
      this.isMalformed = false;
      this.cells = [];
    }
    for (let at = 0; at <= line.length; ) at = this.#readCell(line, at);
  }

  /** Follows the quotes of a line, and keeps none of its cells. */
  endsInQuotes(line: string, startsInQuotes: boolean): boolean {
    if (!line.includes(QUOTE)) return startsInQuotes;
    this.isInQuotes = startsInQuotes;
    this.#quoted = "";
    this.cells = [];
    this.feed(line, "");
    return this.isInQuotes;
  }

  /** Returns where the next cell starts, which is past the line's end after the last. */
  #readCell(line: string, start: number): number {
    const isQuoted = this.isInQuotes || line[start] === QUOTE;
    const at = isQuoted ? this.#readQuoted(line, start) : start;
    if (this.isInQuotes) return line.length + 1;
    const found = line.indexOf(this.#delimiter, at);
    const end = found < 0 ? line.length : found;
    this.cells.push(isQuoted ? this.#quoted : line.slice(at, end));
    if (isQuoted && end > at) this.isMalformed = true;
    return end + this.#delimiter.length;
  }

  /** Returns the place after the closing quote, if the line has it. */
  #readQuoted(line: string, start: number): number {
    let at = this.isInQuotes ? start : start + 1;
    if (!this.isInQuotes) this.#quoted = "";
    let quote = line.indexOf(QUOTE, at);
    for (; quote >= 0 && line[quote + 1] === QUOTE; quote = line.indexOf(QUOTE, at)) {
      this.#quoted += line.slice(at, quote + 1);
      at = quote + 2;
    }
    this.isInQuotes = quote < 0;
    this.#quoted += line.slice(at, quote < 0 ? line.length : quote);
    return quote + 1;
  }
}
