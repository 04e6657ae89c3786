import type { QuotesAnswer } from "../../../platform/protocol/questions.ts";
import type { Counts } from "../../engine/counts.ts";
import { STAGE_BYTES } from "../../engine/encoding/block.ts";
import type { Column } from "../../engine/encoding/column.ts";
import { BLANK_CELL, ExactObject, movesToFront } from "../../engine/encoding/exact.ts";
import { compileRow, type Row, type RowMaker, rowMaker } from "../../engine/encoding/row-maker.ts";
import type { Field } from "../../engine/field.ts";
import { CellRow } from "../cell-row.ts";
import { LineDecoder, openLines } from "../decoding.ts";
import { BadRecordError, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type Head, readHead } from "./head.ts";
import { RegularRow } from "./regular-row.ts";
import { parserFor, Rows } from "./rows.ts";

export async function readCsv(stored: StoredPiece): Promise<RecordReader> {
  const head = await readHead(stored);
  return new CsvReader(new Rows(await openLines(stored), stored.input, stored.piece.inQuotes), head, stored);
}

/** Only all that came before tells whether a piece starts inside quotes, so each piece is followed from both starts. */
export async function followQuotes(stored: StoredPiece, onBlock: () => void): Promise<QuotesAnswer[number]> {
  const lines = await openLines(stored);
  const decoder = new LineDecoder(stored.input);
  const parser = parserFor(stored.input);
  const regular = decoder.isPlain ? RegularRow.of(parser.dialect) : undefined;
  const endsOpen = (startsOpen: boolean): boolean =>
    regular?.endsOpen(lines, startsOpen) ?? parser.endsOpen(decoder.lenient(lines), startsOpen);
  let fromOutside = false;
  let fromInside = true;
  while (await lines.fill()) {
    while (lines.next()) {
      if (regular?.followsManyLines) lines.extend(STAGE_BYTES);
      const haveMet: boolean = fromOutside === fromInside;
      fromOutside = endsOpen(fromOutside);
      fromInside = haveMet ? fromOutside : endsOpen(fromInside);
    }
    onBlock();
  }
  return [fromOutside, fromInside];
}

class CsvReader implements RecordReader {
  readonly shape = "row";
  readonly #rows: Rows;
  readonly #head: Head;
  readonly #counts: Counts;
  readonly #isCopy: boolean;
  /** A spec that names its quote has no need of a warning about it. */
  readonly #doubtsQuotes: boolean;
  readonly #makeRow: RowMaker;
  /** Makes only the fields that are used. */
  readonly #readRow: (row: RegularRow) => Row;
  /** Set for a copy in which a plain object would change the columns' order. */
  readonly #order: readonly Column[] | undefined;
  readonly #cellRow: CellRow | undefined;

  constructor(rows: Rows, head: Head, { counts, input, isCopy, usedFields }: StoredPiece) {
    this.#isCopy = isCopy;
    this.#doubtsQuotes = input.csv?.quote === undefined;
    this.#rows = rows;
    this.#head = head;
    this.#counts = counts;
    const fields = (head.columns ?? []).map((name, place) => [name, place] as const);
    this.#makeRow = rowMaker(fields);
    const used = fields.filter(([name]) => usedFields?.has(name) ?? true);
    this.#readRow = compileRow(["row"], used, (place) => `row.cell(${place})`);
    this.#cellRow = isCopy && head.columns ? new CellRow(head.columns.map((name) => ({ name }))) : undefined;
    this.#order = head.columns?.some(movesToFront) ? this.#cellRow?.columns : undefined;
  }

  get offset(): number {
    return this.#rows.offset;
  }

  get lineNumber(): number | undefined {
    return this.#rows.lineNumber;
  }

  fill(): Promise<boolean> {
    return this.#rows.fill();
  }

  next(): boolean {
    const rows = this.#rows;
    while (rows.next()) {
      if (rows.offset < this.#head.dataOffset || rows.isComment) continue;
      if (this.#doubtsQuotes && rows.swallowsRows) this.#counts.CELLS_HOLDING_ROWS++;
      if (!rows.isBlank) return true;
      this.#counts.BLANK_ROWS++;
    }
    return false;
  }

  record(): unknown {
    const { regular } = this.#rows;
    const { columns } = this.#head;
    if (regular && !this.#isCopy) {
      if (!columns) return regular.cells();
      if (regular.width === columns.length) return this.#readRow(regular);
    }
    const texts = this.#rows.cells();
    const cells = this.#isCopy ? withBlanks(texts, this.#rows.quotedEmpties) : texts;
    if (!columns) return cells;
    if (texts.length !== columns.length) checkWidth(texts, columns.length);
    const row = this.#makeRow(cells);
    return this.#order ? new ExactObject(row, this.#order) : row;
  }

  cells(): CellRow | undefined {
    const { regular } = this.#rows;
    const row = this.#cellRow;
    if (!regular || regular.width !== row?.cells.length) return undefined;
    for (let place = 0; place < regular.width; place++) {
      const start = regular.startOf(place);
      const end = regular.endOf(place);
      if (start === end) row.cells[place] = regular.isQuoted(place) ? "" : BLANK_CELL;
      else if (regular.isVerbatim(place)) row.setText(place, regular.block, start, end);
      else row.cells[place] = regular.cell(place);
    }
    return row;
  }

  line(into: Field): void {
    this.#rows.checkEncoding();
    into.setData(this.#rows.text);
  }

  verbatim(): string {
    return this.#rows.text;
  }
}

/** Databases read an empty cell as null, unless it is quoted. So a copy keeps the two apart. */
function withBlanks(
  texts: readonly string[],
  quotedEmpties: readonly number[] | undefined,
): readonly unknown[] {
  if (!texts.includes("")) return texts;
  const cells = texts.map((text) => text || BLANK_CELL);
  for (const place of quotedEmpties ?? []) cells[place] = "";
  return cells;
}

/** Empty cells past the last column are harmless. */
function checkWidth(cells: readonly string[], columns: number): void {
  if (cells.length > columns && cells.slice(columns).every((cell) => cell === "")) return;
  const advice =
    "Quote a cell that holds the delimiter, or see csv.delimiter, csv.skipRows and map.maxBadRecords.";
  throw new BadRecordError(`the row has ${cells.length} cells, and there are ${columns} columns. ${advice}`);
}
