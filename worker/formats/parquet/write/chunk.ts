/** One leaf of one row group, as pages. The library writes their headers, which are Thrift. */
import { crc32 } from "node:zlib";
import { ByteWriter as ThriftWriter } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import type { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { present } from "../../../../platform/assert.ts";
import { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { bitsFor, encodeHybrid } from "../hybrid.ts";
import type { Bounds } from "./bounds.ts";
import type { Codec } from "./codecs.ts";
import { boundsIn, Dictionary } from "./dictionary.ts";
import type { LeafBuffer, LeafContent, PlainPage } from "./leaf-buffer.ts";
import { packBits, widthOf } from "./plain.ts";

export type RowGroup = Parameters<typeof writeMetadata>[1]["row_groups"][number];
type PageHeader = Omit<
  Parameters<typeof writePageHeader>[1],
  "compressed_page_size" | "uncompressed_page_size"
>;

/** The page that is being put together. */
const page = new ByteWriter();

export interface Chunk {
  pieces: Uint8Array[];
  plainBytes: number;
  /** Its entry in the footer, if it starts at this offset. */
  describe(offset: number): RowGroup["columns"][number];
}

/** Takes the row group's values out of a leaf. */
export function chunkOf(leaf: LeafBuffer, codec: Codec): Chunk {
  return new ChunkWriter(leaf, leaf.endGroup(), codec).write();
}

/** It starts with a dictionary, and goes on without once that is full. */
class ChunkWriter {
  readonly #leaf: LeafBuffer;
  readonly #pages: PlainPage[];
  readonly #bounds: Bounds;
  readonly #codec: Codec;
  readonly #dictionary: Dictionary;
  readonly #encodings = new Set<"PLAIN" | "RLE" | "RLE_DICTIONARY">(["PLAIN", "RLE"]);
  #usesDictionary: boolean;
  #plainBytes = 0;

  constructor(leaf: LeafBuffer, { pages, bounds }: LeafContent, codec: Codec) {
    this.#leaf = leaf;
    this.#pages = pages;
    this.#bounds = bounds;
    this.#codec = codec;
    this.#dictionary = new Dictionary(widthOf(leaf.element));
    this.#usesDictionary = leaf.element.type !== "BOOLEAN";
  }

  write(): Chunk {
    const { element, place, writer } = this.#leaf;
    const body = this.#pages.flatMap((each) => this.#dataPage(each));
    const head = this.#encodings.has("RLE_DICTIONARY") ? this.#dictionaryPage() : [];
    const pieces = [...head, ...body];
    const [least, greatest] = writer.isUnordered ? [] : (this.#bounds.range ?? []);
    const entries = this.#pages.reduce((sum, each) => sum + each.entries, 0);
    const values = this.#pages.reduce((sum, each) => sum + each.values, 0);
    const meta = {
      type: present(element.type, "a leaf's type"),
      encodings: [...this.#encodings],
      path_in_schema: place.path,
      codec: this.#codec.name,
      num_values: BigInt(entries),
      total_uncompressed_size: BigInt(this.#plainBytes),
      total_compressed_size: BigInt(sizeOf(pieces)),
      statistics: { null_count: BigInt(entries - values), min_value: least, max_value: greatest },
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

  #dataPage({ entries, values, levels, plain }: PlainPage): Uint8Array[] {
    const places = this.#usesDictionary && values > 0 ? this.#dictionary.enter(plain, values) : undefined;
    if (values > 0 && !places) this.#usesDictionary = false;
    page.clear();
    page.bytes(levels);
    if (places) this.#writePlaces(places);
    else this.#writeValues(plain);
    const encoding = places ? "RLE_DICTIONARY" : "PLAIN";
    this.#encodings.add(encoding);
    const ofLevels = { definition_level_encoding: "RLE", repetition_level_encoding: "RLE" } as const;
    return this.#packed({
      type: "DATA_PAGE",
      data_page_header: { num_values: entries, encoding, ...ofLevels },
    });
  }

  #dictionaryPage(): Uint8Array[] {
    const { plain, count } = this.#dictionary;
    page.clear();
    this.#writeValues(plain);
    return this.#packed({
      type: "DICTIONARY_PAGE",
      dictionary_page_header: { num_values: count, encoding: "PLAIN" },
    });
  }

  #writePlaces(places: Int32Array): void {
    const bits = Math.max(bitsFor(this.#dictionary.count - 1), 1);
    page.byte(bits);
    encodeHybrid(page, bits, places);
  }

  #writeValues(plain: Buffer): void {
    const { element, writer } = this.#leaf;
    page.bytes(element.type === "BOOLEAN" ? packBits(plain) : plain);
    if (element.type !== "BYTE_ARRAY" || writer.isUnordered) return;
    const found = boundsIn(plain);
    if (!found) this.#bounds.isInDoubt = true;
    for (const bound of found ?? []) this.#bounds.add(bound);
  }

  #packed(header: PageHeader): Uint8Array[] {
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
