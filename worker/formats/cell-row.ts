/** The way from a reader to a writer for rows that no code sees. It makes no object for a row, and no string of a text. */
import { type Block, NO_BLOCK, type Stretch } from "../engine/encoding/block.ts";
import type { Column } from "../engine/encoding/column.ts";
import { decodeText } from "../engine/encoding/text.ts";

/** A reader fills one of these again and again. A cell is an exact value, or a `TextCell`. */
export class CellRow {
  readonly columns: readonly Column[];
  readonly cells: unknown[];
  readonly #texts: TextCell[] = [];

  /** No two columns have the same name. */
  constructor(columns: readonly Column[]) {
    this.columns = columns;
    this.cells = columns.map(() => null);
  }

  setText(place: number, block: Block, start: number, end: number): void {
    this.#texts[place] ??= new TextCell();
    const text = this.#texts[place];
    text.block = block;
    text.start = start;
    text.end = end;
    this.cells[place] = text;
  }
}

/** Valid UTF-8, where it lies in the reader's memory. It lasts until the next row. */
export class TextCell implements Stretch {
  block: Block = NO_BLOCK;
  start = 0;
  end = 0;

  toString(): string {
    return decodeText(this.block.bytes, this.start, this.end);
  }

  /** `marks` has a flag for each of the 256 bytes. */
  hasAny(marks: Uint8Array): boolean {
    const { bytes } = this.block;
    let found = 0;
    for (let at = this.start; at < this.end; at++) found |= marks[bytes[at]!]!;
    return found !== 0;
  }
}

/** For `hasAny`. */
export function marksOf(isMarked: (byte: number) => boolean): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(isMarked(byte)));
}
