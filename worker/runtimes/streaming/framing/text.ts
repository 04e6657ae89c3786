/** Records as lines, whose bytes are never decoded or escaped. */
import { KIB } from "../../../../api/limits.ts";
import { Block } from "../../../engine/encoding/block.ts";
import { Field } from "../../../engine/field.ts";
import { LineReader, WHOLE_STREAM } from "../../../formats/line-reader.ts";
import { indexIn } from "../../../key-fields/key-ranges.ts";
import type { OutputReader, RecordEncoder } from "./framing.ts";

const LF = 0x0a;
const READ_BYTES = 128 * KIB;

/** The separator is written even before an empty value. An absent key is left off. */
export function textEncoder(separator: string): RecordEncoder {
  const between = new Block(Buffer.from(separator));
  return (out, key, value) => {
    if (key.kind !== "absent") {
      out.range(key.block, key.start, key.end);
      out.range(between, 0, between.bytes.length);
    }
    out.range(value.block, value.start, value.end);
    out.byte(LF);
  };
}

export const encodeKeyOnly: RecordEncoder = (out, key) => {
  out.range(key.block, key.start, key.end);
  out.byte(LF);
};

/** Cuts a line at its nth separator. With fewer, all of it is the key, and the value is empty. */
export class LineCutter {
  readonly key = new Field();
  readonly value = new Field();
  readonly #separator: Buffer;
  readonly #keyFields: number;

  constructor(separator: string, keyFields: number) {
    this.#separator = Buffer.from(separator);
    this.#keyFields = keyFields;
  }

  cut(block: Block, start: number, end: number): void {
    let keyEnd = start;
    let valueStart = start;
    for (let field = 0; field < this.#keyFields && keyEnd >= 0; field++) {
      keyEnd = indexIn(block.bytes, this.#separator, valueStart, end);
      valueStart = keyEnd + this.#separator.length;
    }
    this.key.set("text", block, start, keyEnd < 0 ? end : keyEnd);
    this.value.set("text", block, keyEnd < 0 ? end : valueStart, end);
  }
}

/** Without a cutter, each line is a key that has no value. */
export function textReader(cutter: LineCutter | undefined): OutputReader {
  return async (source, sink) => {
    const lines = new LineReader(source, WHOLE_STREAM, Block.allocate(READ_BYTES), { byteOrderMark: "keep" });
    const { key, value } = cutter ?? { key: new Field(), value: new Field() };
    while (await lines.fill()) {
      while (lines.next()) {
        if (cutter) cutter.cut(lines.block, lines.start, lines.end);
        else lines.line(key);
        sink.put(key, value);
      }
    }
  };
}
