import { isUtf8 } from "node:buffer";
import { Block } from "../../engine/encoding/block.ts";
import type { Field } from "../../engine/field.ts";
import { pairLine } from "../pair-line.ts";
import { NO_RECORDS, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type Entries, openEntries } from "./entries.ts";
import { contentOf, type Writable, writableFor } from "./writables.ts";

export async function readSequenceFile(stored: StoredPiece): Promise<RecordReader> {
  return stored.piece.sizeBytes === 0
    ? NO_RECORDS
    : new SequenceFileReader(await openEntries(stored), stored);
}

/** A command gets keys and values as Java prints them, which is what Hadoop's SequenceFileAsTextInputFormat gives. */
class SequenceFileReader implements RecordReader {
  readonly shape = "pair";
  readonly isPlainPair: boolean;
  readonly #entries: Entries;
  readonly #stored: StoredPiece;
  readonly #key: Writable;
  readonly #value: Writable;

  constructor(entries: Entries, stored: StoredPiece) {
    const { keyClass, valueClass } = entries.header;
    this.#entries = entries;
    this.#stored = stored;
    this.#key = writableFor(keyClass, stored.isRaw);
    this.#value = writableFor(valueClass, stored.isRaw);
    this.isPlainPair = Boolean(this.#key.kind && (this.#value.kind || valueClass.endsWith(".NullWritable")));
  }

  get offset(): number {
    return this.#entries.offset;
  }

  fill(): Promise<boolean> {
    return this.#entries.fill();
  }

  next(): boolean {
    return this.#entries.next();
  }

  record(): unknown {
    const keyBytes = contentOf(this.#key, this.#entries.key);
    const valueBytes = contentOf(this.#value, this.#entries.value);
    const key = this.#key.decode(keyBytes) ?? null;
    const value = this.#value.decode(valueBytes);
    if (isAltered(key, keyBytes) || isAltered(value, valueBytes)) this.#stored.counts.NON_UTF8_LINES++;
    return { key, value };
  }

  fields(key: Field, value: Field): void {
    this.#setField(key, this.#key, this.#entries.key);
    this.#setField(value, this.#value, this.#entries.value);
  }

  line(into: Field): void {
    pairLine(this, into);
  }

  #setField(field: Field, writable: Writable, stored: Buffer): void {
    const { isRaw } = this.#stored;
    const content = contentOf(writable, stored);
    if (isRaw && writable.show) field.setData(writable.show(content));
    else if (writable.kind) field.set(writable.kind, new Block(content), 0, content.length);
    else field.setData(isRaw ? String(writable.decode(content)) : writable.decode(content));
  }
}

function isAltered(decoded: unknown, bytes: Buffer): boolean {
  return typeof decoded === "string" && decoded.includes("\ufffd") && !isUtf8(bytes);
}
