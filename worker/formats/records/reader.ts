import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import type { Counts } from "../../engine/counts.ts";
import { Block } from "../../engine/encoding/block.ts";
import { decodeValue } from "../../engine/encoding/decode-value.ts";
import { RecordView } from "../../engine/encoding/record.ts";
import { BYTES_VALUE, TEXT_VALUE } from "../../engine/encoding/value-tags.ts";
import type { Field } from "../../engine/field.ts";
import { blockUnpacker, type Unpack } from "../compression/blocks.ts";
import { damaged } from "../damage.ts";
import { pairLine } from "../pair-line.ts";
import { Ranges } from "../ranges.ts";
import { NO_RECORDS, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type BlockEntry, NAME, readIndex, SIGNATURE_LENGTH } from "./layout.ts";

type PlacedBlock = BlockEntry & { offset: number };

/** A piece owns the blocks that start in it. */
export async function readRecordsFile(stored: StoredPiece): Promise<RecordReader> {
  const { start, end, sizeBytes } = stored.piece;
  if (sizeBytes === 0) return NO_RECORDS;
  const ranges = new Ranges(stored);
  const { codec, blocks } = await readIndex(ranges, sizeBytes);
  const owned: PlacedBlock[] = [];
  let offset = SIGNATURE_LENGTH;
  for (const block of blocks) {
    if (offset >= start && offset < end) owned.push({ ...block, offset });
    offset += block.storedBytes;
  }
  return new RecordsReader(ranges, owned, codec === "none" ? undefined : await blockUnpacker(codec), stored);
}

class RecordsReader implements RecordReader {
  /** That of the record's block. */
  offset = 0;
  readonly #ranges: Ranges;
  readonly #blocks: Iterator<PlacedBlock, undefined>;
  readonly #unpack: Unpack | undefined;
  readonly #counts: Counts;
  readonly #isCopy: boolean;
  readonly #view = new RecordView();

  constructor(
    ranges: Ranges,
    blocks: PlacedBlock[],
    unpack: Unpack | undefined,
    { counts, isCopy }: StoredPiece,
  ) {
    this.#ranges = ranges;
    this.#blocks = blocks.values();
    this.#unpack = unpack;
    this.#counts = counts;
    this.#isCopy = isCopy;
  }

  get shape(): "row" | "pair" {
    return this.#view.keyStart === this.#view.keyEnd ? "row" : "pair";
  }

  get isPlainPair(): boolean {
    const { keyStart, valueStart, end } = this.#view;
    return (
      this.shape === "pair" &&
      this.#plainKind(keyStart) !== undefined &&
      (valueStart === end || this.#plainKind(valueStart) !== undefined)
    );
  }

  async fill(): Promise<boolean> {
    const entry = this.#blocks.next().value;
    if (!entry) return false;
    this.offset = entry.offset;
    const stored = await this.#ranges.read(entry.offset, entry.storedBytes);
    if (crc32(stored) !== entry.checksum) throw damaged(NAME, "a block fails its checksum");
    const plain = this.#unpack?.(stored) ?? stored;
    if (plain.length !== entry.plainBytes) throw damaged(NAME, "a block has the wrong size");
    this.#view.block = new Block(plain);
    this.#view.end = 0;
    return true;
  }

  next(): boolean {
    const view = this.#view;
    if (view.end === view.block.bytes.length) return false;
    view.moveTo(view.block, view.end);
    if (view.end > view.block.bytes.length) throw damaged(NAME, "a record runs past its block");
    return true;
  }

  record(): unknown {
    const { block, keyStart, keyEnd, valueStart, end } = this.#view;
    const key = decodeValue(block, keyStart, keyEnd);
    const value = decodeValue(block, valueStart, end, this.#isCopy && keyStart === keyEnd);
    if (this.#isAltered(key, keyStart, keyEnd) || this.#isAltered(value, valueStart, end)) {
      this.#counts.NON_UTF8_LINES++;
    }
    return keyStart === keyEnd ? value : { key, value };
  }

  fields(key: Field, value: Field): void {
    const view = this.#view;
    this.#setField(key, view.keyStart, view.keyEnd);
    this.#setField(value, view.valueStart, view.end);
  }

  line(into: Field): void {
    if (this.shape === "pair") pairLine(this, into);
    else this.#setField(into, this.#view.valueStart, this.#view.end);
  }

  #setField(field: Field, start: number, end: number): void {
    const { block } = this.#view;
    const kind = start < end && this.#plainKind(start);
    if (kind) field.set(kind, block, start + 1, end);
    else field.setData(decodeValue(block, start, end, true));
  }

  #plainKind(start: number): "text" | "bytes" | undefined {
    const tag = this.#view.block.bytes[start];
    if (tag === TEXT_VALUE) return "text";
    return tag === BYTES_VALUE ? "bytes" : undefined;
  }

  #isAltered(decoded: unknown, start: number, end: number): boolean {
    const isSuspect = typeof decoded === "string" && decoded.includes("\ufffd");
    return isSuspect && !isUtf8(this.#view.block.bytes.subarray(start + 1, end));
  }
}
