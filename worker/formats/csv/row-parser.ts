import type { Dialect } from "./dialect.ts";

/** Between lines, the only state that decides anything is whether a cell is open, which is what lets a file be split. */
export abstract class RowParser {
  cells: string[] = [];
  /** The places of the cells that are empty, but written as two quotes. */
  quotedEmpties: number[] | undefined;
  /** The last cell goes on in the next line. */
  isOpen = false;
  /** Text followed a closing quote. */
  isMalformed = false;
  readonly dialect: Dialect;
  /** A line without this character leaves a cell as open, or as closed, as it found it. Undefined if there is none such. */
  abstract readonly switchByte: number | undefined;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** The row is whole unless `isOpen`. A cell keeps the line ends in it. */
  parse(text: string, startsOpen = false): void {
    this.isOpen = startsOpen;
    this.isMalformed = false;
    this.cells = [];
    this.quotedEmpties = undefined;
    for (let at = 0; at <= text.length; ) at = this.readCell(text, at);
  }

  isComment(line: string): boolean {
    const { comment } = this.dialect;
    return comment !== "" && line.startsWith(comment);
  }

  /** Whether a cell is open at the end of a line. The cells are of no use afterwards. */
  abstract endsOpen(line: string, startsOpen: boolean): boolean;

  /** Returns where the next cell starts, which is past the text's end after the last. */
  protected abstract readCell(text: string, start: number): number;
}

/** Escapes pair off from the left, so only an odd run of them escapes what comes at `place`. */
export function followsEscape(text: string, from: number, place: number, escapeMark: string): boolean {
  let at = place;
  while (at > from && text[at - 1] === escapeMark) at--;
  return (place - at) % 2 === 1;
}
