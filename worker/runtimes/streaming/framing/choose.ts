import type { Framing } from "../../../../api/spec/streaming.ts";
import { Field, type FieldSink } from "../../../engine/field.ts";
import { javaBytes } from "../../../formats/java-text.ts";
import type { OutputReader, PipeSettings, RecordEncoder } from "./framing.ts";
import { encodeRawBytes, readRawBytes } from "./raw-bytes.ts";
import { encodeKeyOnly, LineCutter, textEncoder, textReader } from "./text.ts";
import { readTypedBytes, showTypedBytes, typedBytesEncoder } from "./typed-bytes.ts";

/** `origin` is how the command before this one printed the records, if there was one. */
export function encoderFor(
  { input = "text", inputSeparator = "\t" }: PipeSettings,
  origin?: Framing,
): RecordEncoder {
  if (input === "typedbytes") return typedBytesEncoder(origin === "typedbytes");
  if (input === "rawbytes") return encodeRawBytes;
  if (input === "keyonlytext") return encodeKeyOnly;
  const encode = textEncoder(inputSeparator);
  if (origin !== "keyonlytext") return encode;
  // Hadoop prints the value that such a record lacks.
  const none = new Field();
  none.setData("(null)");
  return (out, key, value) => encode(out, key, value.kind === "absent" ? none : value);
}

export function readerFor({
  output = "text",
  outputSeparator = "\t",
  keyFields = 1,
}: PipeSettings): OutputReader {
  if (output === "typedbytes") return readTypedBytes;
  if (output === "rawbytes") return readRawBytes;
  return textReader(output === "text" ? new LineCutter(outputSeparator, keyFields) : undefined);
}

export function isBinary(framing: Framing | undefined): boolean {
  return framing === "rawbytes" || framing === "typedbytes";
}

/** Binary records reach a part in the words that Hadoop has for them. */
export function inWords(framing: Framing | undefined, part: FieldSink): FieldSink {
  if (!isBinary(framing)) return part;
  const shownKey = new Field();
  const shownValue = new Field();
  const show = (field: Field): string =>
    framing === "rawbytes" ? javaBytes(field.bytes) : showTypedBytes(field.block, field.start, field.end);
  return {
    put: (key, value) => {
      shownKey.setData(show(key));
      shownValue.setData(show(value));
      part.put(shownKey, shownValue);
    },
  };
}
