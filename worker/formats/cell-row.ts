/** The way from a reader to a writer for rows that no code sees. It makes no object for a row, and no string of a text. */

import type { Block } from "../engine/encoding/block.ts";
import type { Column } from "../engine/encoding/column.ts";
import { Utf8Text } from "../engine/encoding/utf8-text.ts";

/** A reader fills one of these again and again. A cell is an exact value, or a `Utf8Text`. */
export class CellRow {
  readonly columns: readonly Column[];
  readonly cells: unknown[];
  readonly #texts: Utf8Text[] = [];

  /** No two columns have the same name. */
  constructor(columns: readonly Column[]) {
    this.columns = columns;
    this.cells = columns.map(() => null);
  }

  setText(place: number, block: Block, start: number, end: number): void {
    this.#texts[place] ??= new Utf8Text();
    const text = this.#texts[place];
    text.block = block;
    text.start = start;
    text.end = end;
    this.cells[place] = text;
  }
}
