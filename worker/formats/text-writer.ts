import { KIB } from "../../api/limits.ts";
import type { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { asData } from "../engine/encoding/data.ts";
import { BYTES_KEY, encodeKey, STRING_KEY } from "../engine/encoding/key.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import { BYTES_VALUE, TEXT_VALUE } from "../engine/encoding/value.ts";
import { toJson } from "./json.ts";

const TAB = 0x09;
const LF = 0x0a;
const FLUSH_BYTES = 512 * KIB;

/** Writes `key<TAB>value` lines: strings and bytes as they are, and anything else as JSON. */
export class TextWriter {
  readonly #out = new ByteWriter();
  readonly #keyCheck = new ByteWriter();
  readonly #send: (bytes: Uint8Array) => void;
  /** Where the last whole line ends. A line that fails half way is written over. */
  #lineStart = 0;
  records = 0;

  constructor(send: (bytes: Uint8Array) => void) {
    this.#send = send;
  }

  emit(key: unknown, value: unknown): void {
    if (typeof key !== "string") {
      // The same keys are refused in every stage.
      this.#keyCheck.length = 0;
      encodeKey(this.#keyCheck, key);
    }
    this.#out.length = this.#lineStart;
    this.#field(key);
    if (value !== undefined) {
      this.#out.byte(TAB);
      this.#field(value);
    }
    this.#endLine();
  }

  write(row: unknown): void {
    this.#out.length = this.#lineStart;
    this.#field(row);
    this.#endLine();
  }

  emitLine(block: Block, start: number, end: number): void {
    this.#out.length = this.#lineStart;
    this.#out.range(block, start, end);
    this.#endLine();
  }

  /** Text and bytes are copied without being decoded. */
  copy(record: RecordView): void {
    const out = this.#out;
    const { block, keyStart, contentStart, end } = record;
    out.length = this.#lineStart;
    const keyTag = block.bytes[keyStart];
    if (keyTag === STRING_KEY || keyTag === BYTES_KEY) out.range(block, keyStart + 1, record.keyEnd);
    else this.#field(record.key());
    if (contentStart < end) {
      out.byte(TAB);
      const valueTag = block.bytes[contentStart];
      if (valueTag === TEXT_VALUE || valueTag === BYTES_VALUE) out.range(block, contentStart + 1, end);
      else this.#field(record.value());
    }
    this.#endLine();
  }

  flush(): void {
    this.#send(this.#out.block.bytes.subarray(0, this.#lineStart));
    this.#lineStart = 0;
  }

  #field(given: unknown): void {
    const field = asData(given);
    if (typeof field === "string") this.#out.utf8(field);
    else if (field instanceof Uint8Array) this.#out.bytes(field);
    // Not JSON's null, which would hide a NaN or an infinity.
    else this.#out.utf8(typeof field === "number" ? String(field) : toJson(field));
  }

  #endLine(): void {
    this.#out.byte(LF);
    this.#lineStart = this.#out.length;
    this.records++;
    if (this.#lineStart >= FLUSH_BYTES) this.flush();
  }
}
