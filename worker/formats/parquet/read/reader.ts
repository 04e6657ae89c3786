import type { Compressors, SchemaTree } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { PermanentError } from "../../../../api/job-error.ts";
import { clip } from "../../../../api/limits.ts";
import { present } from "../../../../platform/assert.ts";
import type { Column, TypedColumn } from "../../../engine/encoding/column.ts";
import type { Field } from "../../../engine/field.ts";
import { CellRow } from "../../cell-row.ts";
import { blockUnpacker } from "../../compression/blocks.ts";
import { damaged } from "../../damage.ts";
import { Ranges } from "../../ranges.ts";
import {
  BadRecordError,
  NO_RECORDS,
  type RecordReader,
  type StoredPiece,
  type UsedFields,
} from "../../record-reader.ts";
import { arrowSchemas } from "../arrow-schema.ts";
import { columnOf } from "./columns.ts";
import { type Group, NAME, readFooter } from "./footer.ts";
import { type Depth, Pages } from "./pages.ts";
import { Rows, type Selection } from "./rows.ts";

/** Node's own codecs are quicker than the library's, and check their checksums. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: await blockUnpacker("gzip"),
  ZSTD: await blockUnpacker("zstd"),
};

/** A piece owns the row groups that start in it. */
export async function readParquet(stored: StoredPiece): Promise<RecordReader> {
  const { piece } = stored;
  if (piece.sizeBytes === 0) return NO_RECORDS;
  const ranges = new Ranges(stored);
  const { columns, groups, arrowSchema } = await readFooter(ranges, piece.sizeBytes);
  const owned = groups.filter(({ start }) => start >= piece.start && start < piece.end);
  const selection = narrowed(select(columns, stored), stored.usedFields);
  const isAsStored = !stored.input.parquet?.columns && !stored.input.parquet?.binaryAsString;
  if (arrowSchema && isAsStored) arrowSchemas.set(selection.columns, arrowSchema);
  return new ParquetReader(ranges, owned, selection);
}

/** The file's columns, with their types. */
export async function columnsIn(stored: StoredPiece): Promise<TypedColumn[]> {
  const { piece, input } = stored;
  const { columns } = await readFooter(new Ranges(stored), piece.sizeBytes);
  return columns.map((node) => columnOf(node, input.parquet?.binaryAsString ?? false));
}

function select(all: SchemaTree[], { input, isCopy, listedColumns }: StoredPiece): Selection {
  const { columns: listed, binaryAsString = false } = input.parquet ?? {};
  const typed = (node: SchemaTree): Column => columnOf(node, binaryAsString);
  if (!listed) return { nodes: all, columns: all.map(typed), binaryAsString, isCopy };
  const byName = new Map(all.map((node) => [node.element.name, node]));
  const columns = listed.map((name, place): Column => {
    const node = byName.get(name);
    // Any column may be null in another of the entry's files.
    if (node) return listedColumns ? { name, type: typed(node).type } : typed(node);
    if (listedColumns) return { name, type: listedColumns[place]?.type };
    throw new PermanentError(unknownColumn(name, [...byName.keys()], "the file's"));
  });
  return { nodes: listed.flatMap((name) => byName.get(name) ?? []), columns, binaryAsString, isCopy };
}

function narrowed(selection: Selection, used: UsedFields | undefined): Selection {
  if (!used) return selection;
  const nodes = selection.nodes.filter(({ element }) => used.has(element.name));
  return { ...selection, nodes, columns: selection.columns.filter(({ name }) => used.has(name)) };
}

export function unknownColumn(name: string, known: readonly string[], whose: string): string {
  const names = clip(known.map((each) => JSON.stringify(each)).join(", "), 2000);
  return `parquet.columns names ${JSON.stringify(name)}, but ${whose} columns are ${names}`;
}

class ParquetReader implements RecordReader {
  readonly shape = "row";
  /** That of the row's group. */
  offset = 0;
  /** The row's number in its file. */
  lineNumber: number | undefined;
  readonly #ranges: Ranges;
  readonly #groups: Iterator<Group, undefined>;
  readonly #selection: Selection;
  readonly #cellRow: CellRow;
  #rows: Rows | undefined;
  #rowsRead = 0;
  #rowsEnd = 0;

  constructor(ranges: Ranges, groups: Group[], selection: Selection) {
    this.#ranges = ranges;
    this.#groups = groups.values();
    this.#selection = selection;
    this.#cellRow = new CellRow(selection.columns);
  }

  async fill(): Promise<boolean> {
    // Lets go of the last group's bytes before the next are read.
    this.#rows = undefined;
    const group = this.#groups.next().value;
    if (!group) return false;
    this.offset = group.start;
    this.lineNumber = undefined;
    this.#rowsRead = group.firstRow;
    this.#rowsEnd = group.firstRow + group.rows;
    this.#rows = await this.#load(group);
    return true;
  }

  next(): boolean {
    if (!this.#rows || this.#rowsRead === this.#rowsEnd) return false;
    this.lineNumber = ++this.#rowsRead;
    try {
      this.#rows.next();
    } catch (error) {
      throw damaged(NAME, error);
    }
    return true;
  }

  record(): unknown {
    return this.#readable().current;
  }

  cells(): CellRow {
    this.#readable().copyCells(this.#cellRow.cells);
    return this.#cellRow;
  }

  line(into: Field): void {
    into.setData(this.record());
  }

  #readable(): Rows {
    const rows = present(this.#rows, "a row group");
    if (rows.fault) throw new BadRecordError(rows.fault);
    return rows;
  }

  async #load({ chunks, rows }: Group): Promise<Rows> {
    const wanted = new Set(this.#selection.nodes.map(({ element }) => element.name));
    const leaves = new Map<string, (depth: Depth) => Pages>();
    let plainBytes = 0;
    for (const chunk of chunks.filter(({ meta }) => wanted.has(meta.path_in_schema[0] ?? ""))) {
      const { codec, path_in_schema } = chunk.meta;
      if (codec !== "UNCOMPRESSED" && !CODECS[codec]) {
        throw new PermanentError(
          `the ${NAME}'s codec ${codec} is not supported. Write it with snappy, gzip or zstd.`,
        );
      }
      plainBytes += Number(chunk.meta.total_uncompressed_size);
      const { buffer } = await this.#ranges.read(chunk.start, chunk.sizeBytes);
      leaves.set(JSON.stringify(path_in_schema), (depth) => new Pages(chunk, buffer, depth, CODECS));
    }
    return new Rows(this.#selection, { rows, plainBytes }, ({ path }, depth) => {
      const pages = leaves.get(JSON.stringify(path))?.(depth);
      if (!pages) throw damaged(NAME, "a row group lacks a column");
      return pages;
    });
  }
}
