import type { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { asData } from "../engine/encoding/data.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import { Field, writeText } from "../engine/field.ts";
import type { FormatWriter, Send } from "./format-writer.ts";
import { LineWriter } from "./line-writer.ts";

/** Writes `key<TAB>value` lines: strings and bytes as they are, and anything else as JSON. */
export class TextWriter implements FormatWriter {
  readonly #lines: LineWriter;
  readonly #key = new Field();
  readonly #value = new Field();
  readonly #separator: Buffer;

  constructor(send: Send, separator = "\t") {
    this.#lines = new LineWriter(send);
    this.#separator = Buffer.from(separator);
  }

  emit(key: unknown, value: unknown): void {
    const out = this.#lines.startLine();
    writeText(out, asData(key));
    if (value !== undefined) {
      this.#separate(out);
      writeText(out, asData(value));
    }
    this.#lines.endLine();
  }

  write(row: unknown): void {
    this.emit(row, undefined);
  }

  put(key: Field, value: Field): void {
    const out = this.#lines.startLine();
    out.range(key.block, key.start, key.end);
    if (value.kind !== "absent") {
      this.#separate(out);
      out.range(value.block, value.start, value.end);
    }
    this.#lines.endLine();
  }

  /** Text and bytes are copied without being decoded. */
  copy(record: RecordView): void {
    this.#key.setKeyOf(record);
    this.#value.setValueOf(record);
    this.put(this.#key, this.#value);
  }

  close(): void {
    this.#lines.flush();
  }

  #separate(out: ByteWriter): void {
    for (let i = 0; i < this.#separator.length; i++) out.byte(this.#separator[i]!);
  }
}
