/** Cuts one column of one row group into pages, and each page into its levels and its values. */
import { crc32 } from "node:zlib";
import type { Compressors, DataReader, Encoding, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { asBuffer } from "../../compression/blocks.ts";
import { bitsFor, decodeHybrid } from "../hybrid.ts";
import type { Chunk } from "./footer.ts";

const LENGTH_BYTES = 4;

/** How many of the fields down to a leaf are optional or repeated, and how many are repeated. */
export interface Depth {
  definition: number;
  repetition: number;
}

export interface Page {
  isDictionary: boolean;
  /** Of its entries, nulls included. */
  count: number;
  /** Undefined where all are zero. */
  definitions?: Int32Array | undefined;
  repetitions?: Int32Array | undefined;
  encoding: Encoding;
  values: Buffer;
}

export class Pages {
  readonly #reader: DataReader;
  readonly #depth: Depth;
  readonly #unpack: (stored: Buffer, sizeBytes: number) => Buffer;

  constructor({ meta }: Chunk, bytes: ArrayBuffer, depth: Depth, codecs: Compressors) {
    this.#reader = { view: new DataView(bytes), offset: 0 };
    this.#depth = depth;
    this.#unpack = (stored, sizeBytes) => asBuffer(decompressPage(stored, sizeBytes, meta.codec, codecs));
  }

  next(): Page | undefined {
    const reader = this.#reader;
    if (reader.offset >= reader.view.byteLength) return undefined;
    const header = parquetHeader(reader);
    const stored = Buffer.from(reader.view.buffer, reader.offset, header.compressed_page_size);
    reader.offset += stored.length;
    if (header.crc !== undefined && crc32(stored) !== header.crc >>> 0)
      throw new Error("a page fails its checksum");
    const {
      dictionary_page_header: dictionary,
      data_page_header: first,
      data_page_header_v2: second,
    } = header;
    if (second) return this.#secondForm(stored, header, second);
    const plain = this.#unpack(stored, header.uncompressed_page_size);
    if (first) return this.#firstForm(plain, first);
    if (!dictionary) throw new Error(`a page has the type ${header.type}`);
    return { isDictionary: true, count: dictionary.num_values, encoding: "PLAIN", values: plain };
  }

  /** All of it is compressed, and each list of levels follows its length. */
  #firstForm(
    plain: Buffer,
    { num_values: count, encoding }: NonNullable<PageHeader["data_page_header"]>,
  ): Page {
    let at = 0;
    const nextLevels = (most: number): Int32Array | undefined => {
      if (most === 0) return undefined;
      const start = at + LENGTH_BYTES;
      at = start + plain.readUInt32LE(at);
      return decodeHybrid(plain.subarray(start, at), bitsFor(most), count);
    };
    const repetitions = nextLevels(this.#depth.repetition);
    const definitions = nextLevels(this.#depth.definition);
    return { isDictionary: false, count, definitions, repetitions, encoding, values: plain.subarray(at) };
  }

  /** Only its values are compressed. */
  #secondForm(
    stored: Buffer,
    header: PageHeader,
    form: NonNullable<PageHeader["data_page_header_v2"]>,
  ): Page {
    const { num_values: count, encoding, repetition_levels_byte_length: middle } = form;
    const end = middle + form.definition_levels_byte_length;
    const levelsIn = (bytes: Buffer, most: number): Int32Array | undefined =>
      most === 0 ? undefined : decodeHybrid(bytes, bitsFor(most), count);
    const sizeBytes = header.uncompressed_page_size - end;
    const isPacked = form.is_compressed !== false && sizeBytes > 0;
    return {
      isDictionary: false,
      count,
      repetitions: levelsIn(stored.subarray(0, middle), this.#depth.repetition),
      definitions: levelsIn(stored.subarray(middle, end), this.#depth.definition),
      encoding,
      values: isPacked ? this.#unpack(stored.subarray(end), sizeBytes) : stored.subarray(end),
    };
  }
}
