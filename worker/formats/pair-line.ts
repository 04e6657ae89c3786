import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { Field } from "../engine/field.ts";
import type { RecordReader } from "./record-reader.ts";

const TAB = 0x09;
const key = new Field();
const value = new Field();
const joined = new ByteWriter();

/** A reader's current pair as a text part would have it. It is valid until the next call. */
export function pairLine(reader: Required<Pick<RecordReader, "fields">>, into: Field): void {
  reader.fields(key, value);
  joined.length = 0;
  joined.range(key.block, key.start, key.end);
  if (value.kind !== "absent") {
    joined.byte(TAB);
    joined.range(value.block, value.start, value.end);
  }
  into.set("text", joined.block, 0, joined.length);
}
