import { gzipSync } from "node:zlib";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { LIMITS, MIB } from "../../../api/limits.ts";
import type { OutputSpec } from "../../../api/spec/output.ts";
import { asData, asPlainObject, InvalidDataError } from "../../engine/encoding/data.ts";
import { zstdFrame } from "../compression/compress.ts";
import type { FormatWriter, Send } from "../format-writer.ts";
import { OutputColumn } from "./output-column.ts";

/** A row group waits on the heap until it is full. */
const GROUP_LIMITS = { rows: 100_000, heapBytes: 24 * MIB };
const HEAP_BYTES = { cell: 24, array: 160 };

const CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  deflate: "GZIP",
  zstd: "ZSTD",
} as const;
const COMPRESSORS = { GZIP: (bytes: Uint8Array) => gzipSync(bytes), ZSTD: zstdFrame };

/** A row is an object or, if the columns are given, an array of cells. A record with a key is `key` and `value`. */
export class ParquetPart implements FormatWriter {
  isVoid = false;
  readonly #send: Send;
  readonly #output: OutputSpec;
  readonly #groupRows: number;
  readonly #out = new ByteWriter();
  #columns: Map<string, OutputColumn> | undefined;
  #file: ParquetWriter | undefined;
  #rows = 0;
  #heapBytes = 0;

  constructor(send: Send, output: OutputSpec, groupRows = GROUP_LIMITS.rows) {
    const given = output.parquet?.columns;
    this.#send = send;
    this.#output = output;
    this.#groupRows = groupRows;
    this.#columns =
      given && new Map(given.map((column) => [column.name, new OutputColumn(column.name, column)]));
  }

  emit(key: unknown, value: unknown): void {
    const given = this.#output.parquet?.columns;
    if (given) this.write(given.length === 1 && value === undefined ? [key] : [key, value]);
    else this.write({ key, value });
  }

  write(given: unknown): void {
    const row = asData(given);
    const isObject =
      typeof row === "object" && row !== null && !Array.isArray(row) && !(row instanceof Uint8Array);
    let fields: Record<string, unknown>;
    if (isObject) fields = asPlainObject(row);
    else fields = this.#named(Array.isArray(row) ? row : [row]);
    const columns = this.#columns ?? columnsOf(fields);
    const stray = Object.keys(fields).find((name) => !columns.has(name) && fields[name] !== undefined);
    if (stray !== undefined) {
      throw new InvalidDataError(
        `the output has no column ${JSON.stringify(stray)}. List all in output.parquet.columns.`,
      );
    }
    const checked = Array.from(columns.values(), (column) => ({
      column,
      cell: column.check(Object.hasOwn(fields, column.name) ? fields[column.name] : null),
    }));
    this.#columns = columns;
    for (const { column, cell } of checked) {
      column.add(cell);
      this.#heapBytes += heapBytesOf(cell.stored);
    }
    this.#rows++;
    if (this.#rows === this.#groupRows || this.#heapBytes >= GROUP_LIMITS.heapBytes) this.#flush();
  }

  /** With no row and no given columns there is no schema, and a part that made one up would contradict the others. */
  close(): void {
    this.isVoid = !this.#columns;
    if (this.isVoid) return;
    const file = this.#flush();
    // DuckDB knows JSON only by this older mark.
    for (const element of file.schema)
      if (element.logical_type?.type === "JSON") element.converted_type = "JSON";
    file.finish();
    this.#drain();
  }

  #named(cells: readonly unknown[]): Record<string, unknown> {
    const given = this.#output.parquet?.columns;
    if (!given)
      throw new InvalidDataError("a Parquet row must be an object, unless output.parquet.columns is set");
    if (cells.length === given.length)
      return Object.fromEntries(given.map(({ name }, i) => [name, cells[i]]));
    throw new InvalidDataError(
      `the row has ${cells.length} cells, and the output has ${given.length} columns`,
    );
  }

  #flush(): ParquetWriter {
    const columns = [...(this.#columns?.values() ?? [])];
    this.#file ??= new ParquetWriter({
      writer: this.#out,
      schema: [
        { name: "root", num_children: columns.length },
        ...columns.flatMap((column) => column.settle()),
      ],
      codec: CODECS[this.#output.compression ?? "snappy"],
      compressors: COMPRESSORS,
    });
    const columnData = columns.map(({ name, cells }) => ({
      name,
      data: cells,
      // The library's dictionary takes the two zeros for one.
      encoding: cells.some(hasMinusZero) ? ("PLAIN" as const) : undefined,
    }));
    this.#file.write({ columnData, rowGroupSize: this.#groupRows });
    for (const column of columns) column.cells = [];
    this.#rows = 0;
    this.#heapBytes = 0;
    this.#drain();
    return this.#file;
  }

  #drain(): void {
    this.#send(this.#out.getBytes());
    this.#out.index = 0;
  }
}

function columnsOf(fields: Record<string, unknown>): Map<string, OutputColumn> {
  const names = Object.keys(fields);
  if (names.length === 0 || names.length > LIMITS.columns) {
    throw new InvalidDataError(
      `the first row has ${names.length} fields, and needs from 1 to ${LIMITS.columns}`,
    );
  }
  return new Map(names.map((name) => [name, new OutputColumn(name)]));
}

function heapBytesOf(stored: unknown): number {
  if (typeof stored === "string") return HEAP_BYTES.cell + stored.length;
  if (stored instanceof Uint8Array) return HEAP_BYTES.array + stored.length;
  if (!Array.isArray(stored)) return HEAP_BYTES.cell;
  // Each element of a list is an array of its own while it is encoded.
  return stored.reduce(
    (sum: number, element) => sum + HEAP_BYTES.array + heapBytesOf(element),
    HEAP_BYTES.cell,
  );
}

function hasMinusZero(stored: unknown): boolean {
  return Array.isArray(stored) ? stored.some(hasMinusZero) : Object.is(stored, -0);
}
