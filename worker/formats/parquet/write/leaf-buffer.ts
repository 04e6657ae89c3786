import { KIB } from "../../../../api/limits.ts";
import { Block } from "../../../engine/encoding/block.ts";
import { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { bitsFor, encodeHybrid } from "../hybrid.ts";
import { type Bound, Bounds } from "./bounds.ts";
import type { LeafWriter, SchemaElement } from "./leaves.ts";
import { writePlain } from "./plain.ts";

/** A page ends with the first row that takes it past one of these. */
const PAGE_LIMITS = { entries: 20_000, bytes: 128 * KIB };
const PAGE_ROOM = 160 * KIB;
/** What the levels of an entry take, at the most. */
export const LEVEL_BYTES = 8;
const FIRST_LEVELS = 16;

/** Where a leaf lies in the schema, and how many of the fields down to it are optional or repeated, and repeated. */
export interface Place {
  path: string[];
  definition: number;
  repetition: number;
}

export interface PlainPage {
  /** Values, nulls and empty lists. */
  entries: number;
  values: number;
  /** As a page starts with them. */
  levels: Buffer;
  plain: Buffer;
}

/** What one leaf holds of one row group. */
export interface LeafContent {
  pages: PlainPage[];
  /** It lacks the values that have lengths. */
  bounds: Bounds;
}

/** The values of one leaf, which wait as bytes until their row group is full. */
export class LeafBuffer {
  readonly element: SchemaElement;
  readonly place: Place;
  readonly writer: LeafWriter;
  readonly #tracksBounds: boolean;
  #content: LeafContent = { pages: [], bounds: new Bounds() };
  /** The first few dozen leaves of a task get room in the kernels' memory, where a copy is quickest. */
  readonly #room = Block.spareScratch(PAGE_ROOM);
  #plain = new ByteWriter(this.#room);
  #definitions: Int32Array = new Int32Array(FIRST_LEVELS);
  #repetitions: Int32Array = new Int32Array(FIRST_LEVELS);
  #entries = 0;
  #values = 0;

  constructor(element: SchemaElement, place: Place, writer: LeafWriter) {
    this.element = element;
    this.place = place;
    this.writer = writer;
    this.#tracksBounds = !writer.isUnordered && element.type !== "BYTE_ARRAY";
  }

  /** Returns how many bytes it takes. */
  add(value: unknown, repetition: number): number {
    this.addLevels(this.place.definition, repetition);
    const before = this.#plain.length;
    writePlain(this.#plain, this.element, value);
    if (this.#tracksBounds) this.#content.bounds.add(value as Bound);
    this.#values++;
    return LEVEL_BYTES + this.#plain.length - before;
  }

  /** By themselves, they stand for a null or an empty list. */
  addLevels(definition: number, repetition: number): void {
    const isFull = this.#entries >= PAGE_LIMITS.entries || this.#plain.length >= PAGE_LIMITS.bytes;
    if (isFull && repetition === 0) this.#endPage();
    if (this.#entries === this.#definitions.length) {
      this.#definitions = doubled(this.#definitions);
      if (this.place.repetition > 0) this.#repetitions = doubled(this.#repetitions);
    }
    if (this.place.repetition > 0) this.#repetitions[this.#entries] = repetition;
    this.#definitions[this.#entries++] = definition;
  }

  endGroup(): LeafContent {
    this.#endPage();
    const content = this.#content;
    this.#content = { pages: [], bounds: new Bounds() };
    // Or each of many columns would keep room for the largest page that it ever had.
    this.#plain = new ByteWriter(this.#room);
    return content;
  }

  #endPage(): void {
    const entries = this.#entries;
    const levels = new ByteWriter();
    writeLevels(levels, this.place.repetition, this.#repetitions.subarray(0, entries));
    writeLevels(levels, this.place.definition, this.#definitions.subarray(0, entries));
    const plain = Buffer.from(this.#plain.written());
    this.#content.pages.push({ entries, values: this.#values, levels: levels.written(), plain });
    this.#plain.clear();
    this.#entries = 0;
    this.#values = 0;
  }
}

function doubled(levels: Int32Array): Int32Array {
  const more = new Int32Array(2 * levels.length);
  more.set(levels);
  return more;
}

function writeLevels(out: ByteWriter, most: number, levels: Int32Array): void {
  if (most === 0) return;
  const lengthAt = out.length;
  out.int32(0);
  encodeHybrid(out, bitsFor(most), levels);
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4, true);
}
