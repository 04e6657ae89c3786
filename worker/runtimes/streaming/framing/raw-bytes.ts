import type { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import type { Field } from "../../../engine/field.ts";
import { binaryReader, measureSized } from "./binary.ts";
import type { OutputReader, RecordEncoder } from "./framing.ts";

export const readRawBytes: OutputReader = binaryReader("rawbytes", measureSized, 4);

export const encodeRawBytes: RecordEncoder = (out, key, value) => {
  writeItem(out, key);
  writeItem(out, value);
};

/** What is not bytes goes as Hadoop serializes it: a number as a LongWritable, and text as a Text. */
function writeItem(out: ByteWriter, field: Field): void {
  const lengthAt = out.length;
  out.int32(0);
  if (field.kind === "number") {
    writeLong(out, field);
  } else {
    if (field.kind === "text") writeHadoopLength(out, field.end - field.start);
    out.range(field.block, field.start, field.end);
  }
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4);
}

export function writeLong(out: ByteWriter, field: Field): void {
  out.reserve(8);
  out.length = out.block.bytes.writeBigInt64BE(BigInt(field.toString()), out.length);
}

/** One byte, or a byte that says how many follow. */
function writeHadoopLength(out: ByteWriter, length: number): void {
  const count = Math.ceil((32 - Math.clz32(length)) / 8);
  if (length > 127) out.byte(-112 - count);
  for (let shift = 8 * Math.max(count - 1, 0); shift >= 0; shift -= 8) out.byte(length >> shift);
}
