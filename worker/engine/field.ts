import { type Block, NO_BLOCK } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import { asData } from "./encoding/data.ts";
import { toJson, writeJson } from "./encoding/json.ts";
import { BYTES_KEY, decodeKey, encodeKey, STRING_KEY } from "./encoding/key.ts";
import type { RecordView } from "./encoding/record.ts";
import { BYTES_VALUE, PLAIN_KEY, TEXT_VALUE } from "./encoding/value-tags.ts";

/** A key or a value as the bytes that stand for it in a line. One object serves record after record. */
export class Field {
  /** A `number` is a whole one, such as a line's offset. Its bytes are its digits. */
  kind: "absent" | "text" | "bytes" | "number" = "absent";
  block: Block = NO_BLOCK;
  start = 0;
  end = 0;
  readonly #rendered = new ByteWriter();

  get bytes(): Buffer {
    return this.block.bytes.subarray(this.start, this.end);
  }

  toString(): string {
    return this.block.bytes.toString("utf8", this.start, this.end);
  }

  /** As a module would get it. */
  toData(): string | number | Buffer | undefined {
    if (this.kind === "absent") return undefined;
    if (this.kind === "bytes") return Buffer.from(this.bytes);
    return this.kind === "number" ? Number(this.toString()) : this.toString();
  }

  encodeAsKey(out: ByteWriter): void {
    if (this.kind === "number") {
      encodeKey(out, this.toData());
    } else {
      out.byte(this.kind === "bytes" ? BYTES_KEY : STRING_KEY);
      out.range(this.block, this.start, this.end);
    }
  }

  set(kind: Field["kind"], block: Block, start: number, end: number): void {
    this.kind = kind;
    this.block = block;
    this.start = start;
    this.end = end;
  }

  setData(given: unknown): void {
    const data = asData(given);
    const out = this.#rendered;
    out.length = 0;
    if (data !== undefined) writeText(out, data);
    this.set(kindOf(data), out.block, 0, out.length);
  }

  /** From an encoded key. */
  setKey(block: Block, start: number, end: number): void {
    const tag = block.bytes[start];
    if (tag === STRING_KEY || tag === BYTES_KEY)
      this.set(tag === STRING_KEY ? "text" : "bytes", block, start + 1, end);
    else this.setData(decodeKey(block, start, end));
  }

  setKeyOf(record: RecordView): void {
    const { block, valueStart, contentStart } = record;
    if (contentStart === valueStart) this.setKey(block, record.keyStart, record.keyEnd);
    else if (block.bytes[valueStart + 5] === PLAIN_KEY) this.setKey(block, valueStart + 6, contentStart);
    else this.setData(record.key());
  }

  setValueOf(record: RecordView): void {
    const { block, contentStart, end } = record;
    const tag = contentStart < end ? block.bytes[contentStart] : undefined;
    if (tag === undefined) this.set("absent", block, end, end);
    else if (tag === TEXT_VALUE || tag === BYTES_VALUE)
      this.set(tag === TEXT_VALUE ? "text" : "bytes", block, contentStart + 1, end);
    else this.setData(record.value());
  }
}

/** Takes records without decoding them, so their bytes need not be UTF-8. */
export interface FieldSink {
  put(key: Field, value: Field): void;
}

/** Strings and bytes as they are, and anything else as JSON. */
export function writeText(out: ByteWriter, data: unknown): void {
  if (typeof data === "number") out.decimal(data);
  else if (data instanceof Uint8Array) out.bytes(data);
  else if (typeof data === "string") out.utf8(data);
  else writeJson(out, data);
}

export function textOf(data: unknown): string {
  // Not JSON's null, which would hide a NaN or an infinity.
  return typeof data === "string" || typeof data === "number" ? String(data) : toJson(data);
}

function kindOf(data: unknown): Field["kind"] {
  if (data === undefined) return "absent";
  if (data instanceof Uint8Array) return "bytes";
  return Number.isSafeInteger(data) ? "number" : "text";
}
