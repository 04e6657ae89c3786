import { KIB } from "../../api/limits.ts";
import { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { asData } from "../engine/encoding/data.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import { Field, writeText } from "../engine/field.ts";
import type { FormatWriter, Send } from "./format-writer.ts";

const LF = 0x0a;
const FLUSH_BYTES = 512 * KIB;

/** Writes `key<TAB>value` lines: strings and bytes as they are, and anything else as JSON. */
export class TextWriter implements FormatWriter {
  readonly #out = new ByteWriter(Block.scratch(2 * FLUSH_BYTES));
  readonly #key = new Field();
  readonly #value = new Field();
  readonly #separator: Block;
  readonly #send: Send;
  /** Where the last whole line ends. A line that fails half way is written over. */
  #lineStart = 0;

  constructor(send: Send, separator = "\t") {
    this.#send = send;
    this.#separator = new Block(Buffer.from(separator));
  }

  emit(key: unknown, value: unknown): void {
    this.#out.length = this.#lineStart;
    this.#field(key);
    if (value !== undefined) {
      this.#separate();
      this.#field(value);
    }
    this.#endLine();
  }

  write(row: unknown): void {
    this.#out.length = this.#lineStart;
    this.#field(row);
    this.#endLine();
  }

  put(key: Field, value: Field): void {
    const out = this.#out;
    out.length = this.#lineStart;
    out.range(key.block, key.start, key.end);
    if (value.kind !== "absent") {
      this.#separate();
      out.range(value.block, value.start, value.end);
    }
    this.#endLine();
  }

  /** Text and bytes are copied without being decoded. */
  copy(record: RecordView): void {
    this.#key.setKeyOf(record);
    this.#value.setValueOf(record);
    this.put(this.#key, this.#value);
  }

  close(): void {
    this.#flush();
  }

  #flush(): void {
    this.#send(this.#out.block.bytes.subarray(0, this.#lineStart));
    this.#out.clear();
    this.#lineStart = 0;
  }

  #field(given: unknown): void {
    writeText(this.#out, asData(given));
  }

  #separate(): void {
    this.#out.range(this.#separator, 0, this.#separator.bytes.length);
  }

  #endLine(): void {
    this.#out.byte(LF);
    this.#lineStart = this.#out.length;
    if (this.#lineStart >= FLUSH_BYTES) this.#flush();
  }
}
