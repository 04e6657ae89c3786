import type { Compressors, SchemaTree } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { AttemptError } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import type { Field } from "../../engine/field.ts";
import { blockUnpacker } from "../compression/blocks.ts";
import { damaged } from "../damage.ts";
import { Ranges } from "../ranges.ts";
import { BadRecordError, NO_RECORDS, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type Group, NAME, readFooter } from "./footer.ts";
import { Leaf } from "./leaf.ts";
import { Rows } from "./rows.ts";

/** Node's own codecs are quicker than the library's, and check their checksums. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: await blockUnpacker("gzip"),
  ZSTD: await blockUnpacker("zstd"),
};

/** A piece owns the row groups that start in it. */
export async function readParquet(stored: StoredPiece): Promise<RecordReader> {
  const { piece, input } = stored;
  if (piece.sizeBytes === 0) return NO_RECORDS;
  const ranges = new Ranges(stored);
  const { columns, groups } = await readFooter(ranges, piece.sizeBytes);
  const owned = groups.filter(({ start }) => start >= piece.start && start < piece.end);
  return new ParquetReader(
    ranges,
    owned,
    input.parquet?.columns?.map((name) => columnNamed(name, columns)) ?? columns,
  );
}

function columnNamed(name: string, columns: SchemaTree[]): SchemaTree {
  const column = columns.find(({ element }) => element.name === name);
  if (column) return column;
  const names = clip(columns.map(({ element }) => JSON.stringify(element.name)).join(", "), 2000);
  throw new AttemptError(
    `parquet.columns names ${JSON.stringify(name)}, but the file's columns are ${names}`,
  );
}

class ParquetReader implements RecordReader {
  readonly shape = "row";
  /** That of the row's group. */
  offset = 0;
  /** The row's number in its file. */
  lineNumber: number | undefined;
  readonly #ranges: Ranges;
  readonly #groups: Iterator<Group, undefined>;
  readonly #columns: SchemaTree[];
  #rows: Rows | undefined;
  #row: unknown;
  #rowsRead = 0;
  #rowsEnd = 0;

  constructor(ranges: Ranges, groups: Group[], columns: SchemaTree[]) {
    this.#ranges = ranges;
    this.#groups = groups.values();
    this.#columns = columns;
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
      this.#row = this.#rows.next();
    } catch (error) {
      throw damaged(NAME, error);
    }
    return true;
  }

  record(): unknown {
    if (this.#rows?.fault) throw new BadRecordError(this.#rows.fault);
    return this.#row;
  }

  line(into: Field): void {
    into.setData(this.record());
  }

  async #load({ chunks }: Group): Promise<Rows> {
    const wanted = new Set(this.#columns.map(({ element }) => element.name));
    const leaves = new Map<string, (path: SchemaTree[]) => Leaf>();
    for (const chunk of chunks.filter(({ meta }) => wanted.has(meta.path_in_schema[0] ?? ""))) {
      const { codec, path_in_schema } = chunk.meta;
      if (codec !== "UNCOMPRESSED" && !CODECS[codec]) {
        throw new AttemptError(
          `the ${NAME}'s codec ${codec} is not supported. Write it with snappy, gzip or zstd.`,
        );
      }
      const { buffer } = await this.#ranges.read(chunk.start, chunk.sizeBytes);
      leaves.set(JSON.stringify(path_in_schema), (path) => new Leaf(path, chunk, buffer, CODECS));
    }
    return new Rows(this.#columns, (path) => {
      const leaf = leaves.get(JSON.stringify(path.at(-1)?.path))?.(path);
      if (!leaf) throw damaged(NAME, "a row group lacks a column");
      return leaf;
    });
  }
}
