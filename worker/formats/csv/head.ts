/** The start of a file: its columns, where its data begins, and the mistakes that show there. */

import { JobError, PermanentError } from "../../../api/job-error.ts";
import { clip, KIB, LIMITS } from "../../../api/limits.ts";
import type { CsvInput } from "../../../api/spec/formats.ts";
import { openLines } from "../decoding.ts";
import { WHOLE_STREAM } from "../line-reader.ts";
import type { StoredPiece } from "../record-reader.ts";
import { dialectOf } from "./dialect.ts";
import { Rows } from "./rows.ts";

const USUAL_DELIMITERS = [",", ";", "\t", "|"];
const HEAD_BYTES = 16 * KIB;
const NOTE_ROWS = 20;

export interface Head {
  /** Undefined makes each row an array. */
  columns: readonly string[] | undefined;
  dataOffset: number;
}

interface Row {
  offset: number;
  text: string;
  /** Without the empty ones at its end, which spreadsheets add. None, if the row does not parse. */
  cells: string[];
}

export async function readHead(stored: StoredPiece): Promise<Head> {
  const { csv = {} } = stored.input;
  const hasHeader = csv.header ?? csv.columns === undefined;
  try {
    const rows = await firstRows(stored, hasHeader);
    const header = hasHeader ? rows.shift() : undefined;
    if (header) checkHeader(header, rows, csv);
    const columns = csv.columns ?? header?.cells.map((name) => name.trim());
    if (columns) checkNames(columns);
    return { columns, dataOffset: rows[0]?.offset ?? Number.POSITIVE_INFINITY };
  } catch (error) {
    // Every attempt would meet it again.
    throw error instanceof PermanentError
      ? new JobError("InvalidInput", `${stored.piece.path}: ${error.message}`)
      : error;
  }
}

/** The header, if there is one, and the first row of data. After a header of one cell, a few more. */
async function firstRows(stored: StoredPiece, hasHeader: boolean): Promise<Row[]> {
  const lines = await openLines({ ...stored, block: stored.block.slice(0, HEAD_BYTES) }, WHOLE_STREAM);
  const rows = new Rows(lines, stored.input);
  const found: Row[] = [];
  let toSkip = stored.input.csv?.skipRows ?? 0;
  while (await rows.fill()) {
    while (rows.next()) {
      const isSkipped = toSkip > 0;
      toSkip--;
      if (isSkipped || rows.isComment || rows.isBlank) continue;
      found.push(rowOf(rows, hasHeader && found.length === 0, stored.input.csv));
      if (found.length === rowsWanted(hasHeader, found)) return found;
    }
  }
  return found;
}

function rowsWanted(hasHeader: boolean, [first]: readonly Row[]): number {
  if (!hasHeader) return 1;
  return first?.cells.length === 1 ? NOTE_ROWS : 2;
}

function rowOf(rows: Rows, isHeader: boolean, csv: CsvInput = {}): Row {
  if (isHeader) checkDelimiter(rows, csv);
  const cells = isHeader || rows.isWellFormed ? rows.cells() : [];
  const width = cells.findLastIndex((cell) => cell !== "") + 1;
  return { offset: rows.offset, text: rows.text, cells: cells.slice(0, width) };
}

function checkDelimiter({ text }: Rows, csv: CsvInput): void {
  const { delimiter, quote } = dialectOf(csv);
  if (text.includes("\0"))
    throw new PermanentError("the file looks like UTF-16. Set the input's encoding to utf-16.");
  const [, announced] = /^sep=(.)$/i.exec(text) ?? [];
  if (announced)
    throw headerError(text, `Set csv.delimiter to ${JSON.stringify(announced)}, and csv.skipRows to 1.`);

  const unquoted = quote ? text.replace(new RegExp(`\\${quote}[^\\${quote}]*\\${quote}`, "g"), "") : text;
  const times = (candidate: string): number => unquoted.split(candidate).length - 1;
  const [likeliest = delimiter] = USUAL_DELIMITERS.toSorted((a, b) => times(b) - times(a));
  if (times(likeliest) <= 2 * times(delimiter)) return;
  const advice = `Set csv.delimiter to ${JSON.stringify(likeliest)}, or quote the names if they hold it.`;
  throw headerError(text, `It is not cut by ${JSON.stringify(delimiter)}. ${advice}`);
}

function checkHeader(header: Row, rows: readonly Row[], { skipRows = 0, columns }: CsvInput): void {
  // Under several lines of notes, the table starts at the first wide row. In a table of one column, such a row is alone.
  const start = Math.max(
    rows.findIndex(({ cells }) => cells.length > 1),
    0,
  );
  const width = rows[start]?.cells.length ?? 0;
  const isTable =
    start === 0 || (rows.length > start + 1 && rows.slice(start).every(({ cells }) => cells.length > 1));
  if (columns || !isTable || width < 2 || width < 2 * header.cells.length) return;
  const ifTitle = `If it is a title, set csv.skipRows to the number of rows above the header, such as ${skipRows + start + 1}.`;
  const advice = header.text.startsWith("#")
    ? `If it is a comment, set csv.comment to "#". ${ifTitle}`
    : ifTitle;
  throw headerError(header.text, `${start === 0 ? "The next" : "A later"} row has ${width} cells. ${advice}`);
}

function checkNames(columns: readonly string[]): void {
  if (columns.length > LIMITS.columns) {
    throw new PermanentError(`the header has more than ${LIMITS.columns} columns. Set csv.header to false.`);
  }
  const twice = firstRepeated(columns);
  if (twice === undefined) return;
  const advice =
    "Set csv.columns to other names, and csv.header to true. If a title comes first, set csv.skipRows.";
  throw new PermanentError(`the header has two columns named ${JSON.stringify(clip(twice, 80))}. ${advice}`);
}

function headerError(text: string, problem: string): PermanentError {
  return new PermanentError(
    `the first row, ${JSON.stringify(clip(text, 120))}, does not look like its header. ${problem}`,
  );
}

function firstRepeated(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) return name;
    seen.add(name);
  }
  return undefined;
}
