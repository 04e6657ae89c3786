/** One leaf of one row group, as pages. The library writes their headers, which are Thrift. */
import { crc32 } from "node:zlib";
import { ByteWriter as ThriftWriter } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import type { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { MIB } from "../../../../api/limits.ts";
import { present } from "../../../../platform/assert.ts";
import { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { bitsFor, encodeHybrid } from "../hybrid.ts";
import { type Bound, Bounds } from "./bounds.ts";
import type { Codec } from "./codecs.ts";
import { Dictionary } from "./dictionary.ts";
import { writePlain } from "./plain.ts";
import type { ShreddedLeaf } from "./shredding.ts";

export type RowGroup = Parameters<typeof writeMetadata>[1]["row_groups"][number];
type PageHeader = Omit<
  Parameters<typeof writePageHeader>[1],
  "compressed_page_size" | "uncompressed_page_size"
>;

/** A page ends with the first batch that takes it past one of these. */
const PAGE_LIMITS = { entries: 20_000, bytes: MIB };

export interface Chunk {
  pieces: Uint8Array[];
  plainBytes: number;
  /** Its entry in the footer, if it starts at this offset. */
  describe(offset: number): RowGroup["columns"][number];
}

/** It starts with a dictionary, and goes on without once that is full. */
export class ChunkWriter {
  readonly #leaf: ShreddedLeaf;
  readonly #codec: Codec;
  readonly #bounds = new Bounds();
  readonly #dictionary = new Dictionary();
  usesDictionary: boolean;
  /** The values of the open page, in one of two forms. Its levels wait in the leaf. */
  readonly #places: number[] = [];
  readonly #plain = new ByteWriter();
  /** How many of the leaf's levels belong to values that the open page has. */
  #pageEntries = 0;
  readonly #pages: Uint8Array[] = [];
  readonly #encodings = new Set<"PLAIN" | "RLE" | "RLE_DICTIONARY">(["PLAIN", "RLE"]);
  #plainBytes = 0;
  #entries = 0;
  #values = 0;

  constructor(leaf: ShreddedLeaf, codec: Codec, triesDictionary: boolean) {
    this.#leaf = leaf;
    this.#codec = codec;
    this.usesDictionary = triesDictionary && leaf.element.type !== "BOOLEAN";
  }

  /** Encodes the whole rows that the leaf has gained, while they are still in the processor's cache. */
  takeBatch(): void {
    const { element, values, definitions } = this.#leaf;
    if (this.usesDictionary && !this.#dictionary.encode(values, this.#places)) {
      this.#endPage();
      this.usesDictionary = false;
    }
    // Booleans are bits, so a page's are written at once.
    if (element.type !== "BOOLEAN") this.#takeValues();
    this.#pageEntries = definitions.length;
    if (this.#pageEntries >= PAGE_LIMITS.entries || this.#plain.length >= PAGE_LIMITS.bytes) this.#endPage();
  }

  finish(): Chunk {
    const { element, path, writer } = this.#leaf;
    this.#endPage();
    const head = this.#encodings.has("RLE_DICTIONARY") ? this.#dictionaryPage() : [];
    const pieces = [...head, ...this.#pages];
    const [least, greatest] = writer.isUnordered ? [] : (this.#bounds.range ?? []);
    const meta = {
      type: present(element.type, "a leaf's type"),
      encodings: [...this.#encodings],
      path_in_schema: path,
      codec: this.#codec.name,
      num_values: BigInt(this.#entries),
      total_uncompressed_size: BigInt(this.#plainBytes),
      total_compressed_size: BigInt(sizeOf(pieces)),
      statistics: { null_count: BigInt(this.#entries - this.#values), min_value: least, max_value: greatest },
    };
    const describe: Chunk["describe"] = (offset) => ({
      file_offset: BigInt(offset),
      meta_data: {
        ...meta,
        dictionary_page_offset: head.length > 0 ? BigInt(offset) : undefined,
        data_page_offset: BigInt(offset + sizeOf(head)),
      },
    });
    return { pieces, plainBytes: this.#plainBytes, describe };
  }

  #takeValues(): void {
    const { element, values } = this.#leaf;
    if (!this.usesDictionary) {
      writePlain(this.#plain, element, values);
      this.#bounds.add(values as Bound[]);
    }
    this.#values += values.length;
    values.length = 0;
  }

  #endPage(): void {
    const { element, definitions, repetitions, maxDefinition, maxRepetition } = this.#leaf;
    const count = this.#pageEntries;
    if (count === 0) return;
    if (element.type === "BOOLEAN") this.#takeValues();
    const page = new ByteWriter();
    writeLevels(page, maxRepetition, repetitions.splice(0, count));
    writeLevels(page, maxDefinition, definitions.splice(0, count));
    const encoding = this.#places.length > 0 ? "RLE_DICTIONARY" : "PLAIN";
    if (encoding === "PLAIN") page.bytes(this.#plain.written());
    else writePlaces(page, this.#dictionary.entries.length, this.#places.splice(0));
    const levels = { definition_level_encoding: "RLE", repetition_level_encoding: "RLE" } as const;
    this.#pages.push(
      ...this.#packed(
        { type: "DATA_PAGE", data_page_header: { num_values: count, encoding, ...levels } },
        page,
      ),
    );
    this.#encodings.add(encoding);
    this.#entries += count;
    this.#pageEntries = 0;
    this.#plain.length = 0;
  }

  #dictionaryPage(): Uint8Array[] {
    const { entries } = this.#dictionary;
    const page = new ByteWriter();
    writePlain(page, this.#leaf.element, entries);
    this.#bounds.add(entries as Bound[]);
    return this.#packed(
      { type: "DICTIONARY_PAGE", dictionary_page_header: { num_values: entries.length, encoding: "PLAIN" } },
      page,
    );
  }

  #packed(header: PageHeader, page: ByteWriter): Uint8Array[] {
    const stored = this.#codec.pack(page.written());
    const sizes = { compressed_page_size: stored.length, uncompressed_page_size: page.length };
    const out = new ThriftWriter();
    writePageHeader(out, { ...header, ...sizes, crc: crc32(stored) | 0 });
    this.#plainBytes += out.offset + page.length;
    return [out.getBytes(), stored];
  }
}

function sizeOf(pieces: readonly Uint8Array[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

function writeLevels(page: ByteWriter, most: number, levels: readonly number[]): void {
  if (most === 0) return;
  const lengthAt = page.length;
  page.int32(0);
  encodeHybrid(page, bitsFor(most), levels);
  page.block.view.setInt32(lengthAt, page.length - lengthAt - 4, true);
}

function writePlaces(page: ByteWriter, entries: number, places: readonly number[]): void {
  const bits = Math.max(bitsFor(entries - 1), 1);
  page.byte(bits);
  encodeHybrid(page, bits, places);
}
