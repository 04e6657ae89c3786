import type { QuotesAnswer } from "../../../platform/protocol/questions.ts";
import type { Counts } from "../../engine/counts.ts";
import type { Field } from "../../engine/field.ts";
import { LineDecoder, openLines } from "../decoding.ts";
import { BadRecordError, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type Head, readHead } from "./head.ts";
import { RowParser } from "./row-parser.ts";
import { Rows } from "./rows.ts";

export async function readCsv(stored: StoredPiece): Promise<RecordReader> {
  const head = await readHead(stored);
  return new CsvReader(
    new Rows(await openLines(stored), stored.input, stored.piece.inQuotes),
    head,
    stored.counts,
  );
}

/** Only all that came before tells whether a piece starts inside quotes, so each piece is followed from both starts. */
export async function followQuotes(stored: StoredPiece, onBlock: () => void): Promise<QuotesAnswer[number]> {
  const lines = await openLines(stored);
  const decoder = new LineDecoder(stored.input);
  const parser = new RowParser(stored.input.csv?.delimiter);
  let fromOutside = false;
  let fromInside = true;
  while (await lines.fill()) {
    while (lines.next()) {
      const line = decoder.lenient(lines);
      const haveMet: boolean = fromOutside === fromInside;
      fromOutside = parser.endsInQuotes(line, fromOutside);
      fromInside = haveMet ? fromOutside : parser.endsInQuotes(line, fromInside);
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
  /** Copying it gives each row its fields at once, and makes even `__proto__` a plain one. */
  readonly #template: Record<string, string>;

  constructor(rows: Rows, head: Head, counts: Counts) {
    this.#rows = rows;
    this.#head = head;
    this.#counts = counts;
    this.#template = Object.fromEntries((head.columns ?? []).map((name) => [name, ""]));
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
      if (rows.offset < this.#head.dataOffset) continue;
      if (!rows.isBlank) return true;
      this.#counts.BLANK_ROWS++;
    }
    return false;
  }

  record(): unknown {
    const cells = this.#rows.cells();
    const { columns } = this.#head;
    if (!columns) return cells;
    if (cells.length !== columns.length) checkWidth(cells, columns.length);
    const row = { ...this.#template };
    for (let i = 0; i < columns.length; i++) row[columns[i]!] = cells[i]!;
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

/** Empty cells past the last column are harmless. */
function checkWidth(cells: readonly string[], columns: number): void {
  if (cells.length > columns && cells.slice(columns).every((cell) => cell === "")) return;
  const advice =
    "Quote a cell that holds the delimiter, or see csv.delimiter, csv.skipRows and map.maxBadRecords.";
  throw new BadRecordError(`the row has ${cells.length} cells, and there are ${columns} columns. ${advice}`);
}
