import { crc32 } from "node:zlib";
import type { Compressors, DataReader, DecodedArray, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import type { Chunk } from "./footer.ts";

type Decoder = Parameters<typeof readPage>[2];

/** The library would round decimals and times, so it is told of no types, and hands over what is stored. */
const PARSERS = { ...DEFAULT_PARSERS, timestampFromNanoseconds: (nanos: bigint) => nanos };
const NO_LEVELS = new Uint8Array();

/** The stored values of one column of one row group. Only one page at a time is decoded, since a group can be huge. */
export class Leaf {
  readonly #reader: DataReader;
  readonly #decoder: Decoder;
  readonly #maxDefinition: number;
  #dictionary: DecodedArray | undefined;
  #values: DecodedArray = [];
  /** A column that is not nested has no levels, and its nulls are among its values. */
  #definitions: ArrayLike<number> = NO_LEVELS;
  #repetitions: ArrayLike<number> = NO_LEVELS;
  #count = 0;
  #at = 0;
  #valueAt = 0;

  constructor(schemaPath: SchemaTree[], { meta }: Chunk, bytes: ArrayBuffer, compressors: Compressors) {
    const { type, codec, path_in_schema: pathInSchema } = meta;
    const { name = "", type_length, repetition_type } = schemaPath.at(-1)?.element ?? {};
    const element = { name, type, type_length, repetition_type };
    this.#reader = { view: new DataView(bytes), offset: 0 };
    this.#decoder = {
      pathInSchema,
      type,
      element,
      schemaPath,
      codec,
      compressors,
      parsers: PARSERS,
      utf8: false,
    };
    this.#maxDefinition = getMaxDefinitionLevel(schemaPath);
  }

  /** How many of the optional and repeated fields above the next value are there. */
  get definition(): number {
    return (this.#load() ? this.#definitions[this.#at] : undefined) ?? this.#maxDefinition;
  }

  /** The depth of the list that the next value continues. 0 starts a row. */
  get repetition(): number {
    if (!this.#load()) return 0;
    return this.#repetitions[this.#at] ?? 0;
  }

  take(): unknown {
    if (!this.#load()) throw new Error("a column has fewer rows than its group");
    const at = this.#at++;
    if (at < this.#definitions.length && this.#definitions[at] !== this.#maxDefinition) return null;
    const value: unknown = this.#values[this.#valueAt++];
    if (value === undefined) throw new Error("a page lacks a value");
    return value;
  }

  #load(): boolean {
    while (this.#at === this.#count) {
      if (this.#reader.offset >= this.#reader.view.byteLength) return false;
      this.#readPage();
    }
    return true;
  }

  #readPage(): void {
    const reader = this.#reader;
    const header = parquetHeader(reader);
    const stored = new Uint8Array(reader.view.buffer, reader.offset, header.compressed_page_size);
    if (header.crc !== undefined && crc32(stored) !== header.crc >>> 0)
      throw new Error("a page fails its checksum");
    const page = readPage(reader, header, this.#decoder, this.#dictionary, 0);
    const values = page.data ?? [];
    if (header.type === "DICTIONARY_PAGE") {
      this.#dictionary = convert(values, this.#decoder);
      return;
    }
    this.#values = values;
    this.#definitions = page.definitionLevels ?? NO_LEVELS;
    this.#repetitions = page.repetitionLevels ?? NO_LEVELS;
    this.#count = this.#definitions.length || values.length;
    this.#at = 0;
    this.#valueAt = 0;
  }
}
