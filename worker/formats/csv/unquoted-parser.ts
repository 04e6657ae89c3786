import type { Dialect } from "./dialect.ts";
import { followsEscape, RowParser } from "./row-parser.ts";

const CONTROLS = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ["b", "\b"],
  ["f", "\f"],
  ["v", "\v"],
  ["0", "\0"],
]);
/** Databases write a null so. Cells are strings, and without its escape this one would pass for a letter. */
const NULL_LETTER = "N";

/** A file without quotes, as MySQL, PostgreSQL and Hive dump it. An escape may stand before any character, even a line end. */
export class UnquotedParser extends RowParser {
  readonly switchByte: undefined;
  readonly #escaped: RegExp | undefined;

  constructor(dialect: Dialect) {
    super(dialect);
    // The spec allows only punctuation, which a backslash makes literal.
    if (dialect.escapeMark) this.#escaped = new RegExp(`\\${dialect.escapeMark}(.)`, "gs");
  }

  endsOpen(line: string, startsOpen: boolean): boolean {
    const isComment = !startsOpen && this.isComment(line);
    return !isComment && followsEscape(line, 0, line.length, this.dialect.escapeMark);
  }

  protected readCell(text: string, start: number): number {
    const { delimiter, escapeMark } = this.dialect;
    let found = text.indexOf(delimiter, start);
    while (found >= 0 && followsEscape(text, start, found, escapeMark))
      found = text.indexOf(delimiter, found + 1);
    const end = found < 0 ? text.length : found;
    const cell = text.slice(start, end);
    this.isOpen = followsEscape(text, start, end, escapeMark);
    this.cells.push(this.#escaped ? cell.replace(this.#escaped, unescaped) : cell);
    return end + delimiter.length;
  }
}

function unescaped(pair: string, character: string): string {
  return character === NULL_LETTER ? pair : (CONTROLS.get(character) ?? character);
}
