/** Hadoop's common classes of keys and values. */
import { PermanentError } from "../../../api/job-error.ts";
import { damaged } from "../damage.ts";
import { javaBytes, javaDouble, javaFloat } from "../java-text.ts";
import { wholeNumber } from "../whole-number.ts";
import { NAME, readVint, vintSize } from "./data-input.ts";

export interface Writable {
  /** Set if the content is the datum itself. */
  kind?: "text" | "bytes";
  /** How many of the stored bytes only give the length of the rest. */
  prefixBytes?(stored: Buffer): number;
  /** How many bytes the whole must have. */
  sizeBytes(stored: Buffer): number;
  decode(content: Buffer): unknown;
  /** As Java's `toString`, where that differs from JavaScript's. */
  show?(content: Buffer): string;
}

const fixed = (size: number, decode: Writable["decode"], show?: Writable["show"]): Writable => ({
  sizeBytes: () => size,
  decode,
  show,
});
const VINT: Writable = { sizeBytes: (stored) => vintSize(stored, 0), decode: (bytes) => readVint(bytes, 0) };
/** A class of the user's own, whose bytes a module can decode. */
const OPAQUE: Writable = {
  kind: "bytes",
  sizeBytes: ({ length }) => length,
  decode: (bytes) => Buffer.from(bytes),
};

const WRITABLES: Record<string, Writable> = {
  Text: {
    kind: "text",
    prefixBytes: (stored) => vintSize(stored, 0),
    sizeBytes: (stored) => vintSize(stored, 0) + Number(readVint(stored, 0)),
    decode: (bytes) => bytes.toString(),
  },
  BytesWritable: {
    ...OPAQUE,
    prefixBytes: () => 4,
    sizeBytes: (stored) => 4 + stored.readInt32BE(),
    show: javaBytes,
  },
  NullWritable: fixed(
    0,
    () => undefined,
    () => "(null)",
  ),
  BooleanWritable: fixed(1, (bytes) => bytes[0] !== 0),
  ByteWritable: fixed(1, (bytes) => bytes.readInt8()),
  ShortWritable: fixed(2, (bytes) => bytes.readInt16BE()),
  IntWritable: fixed(4, (bytes) => bytes.readInt32BE()),
  LongWritable: fixed(8, (bytes) => wholeNumber(bytes.readBigInt64BE())),
  VIntWritable: VINT,
  VLongWritable: VINT,
  FloatWritable: fixed(
    4,
    (bytes) => bytes.readFloatBE(),
    (bytes) => javaFloat(bytes.readFloatBE()),
  ),
  DoubleWritable: fixed(
    8,
    (bytes) => bytes.readDoubleBE(),
    (bytes) => javaDouble(bytes.readDoubleBE()),
  ),
};

export function writableFor(className: string, isForCommand: boolean): Writable {
  const known = Object.entries(WRITABLES).find(([name]) => className === `org.apache.hadoop.io.${name}`);
  if (known || !isForCommand) return known?.[1] ?? OPAQUE;
  const advice = "Use a module, whose map gets its bytes.";
  throw new PermanentError(`only Java can turn the ${NAME}'s class ${className} into text. ${advice}`);
}

/** A SequenceFile has no checksums, so its lengths are all that can be checked. */
export function contentOf(writable: Writable, stored: Buffer): Buffer {
  try {
    if (writable.sizeBytes(stored) !== stored.length) throw new RangeError();
  } catch {
    throw damaged(NAME, "a key or a value has the wrong length for its class");
  }
  return writable.prefixBytes ? stored.subarray(writable.prefixBytes(stored)) : stored;
}
