/** Each item is a type code and its content. Items stay as they were printed, which is also how they sort. */
import { AttemptError } from "../../../../api/job-error.ts";
import type { Block } from "../../../engine/encoding/block.ts";
import type { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { checkDepth } from "../../../engine/encoding/data.ts";
import type { Field } from "../../../engine/field.ts";
import { javaBytes, javaDouble, javaFloat } from "../../../formats/java-text.ts";
import { binaryReader, measureSized } from "./binary.ts";
import type { OutputReader, RecordEncoder } from "./framing.ts";
import { writeLong } from "./raw-bytes.ts";

const BYTES = 0;
const LONG = 4;
const STRING = 7;
const VECTOR = 8;
const LIST = 9;
const MAP = 10;
const END_OF_LIST = 255;

const SCALARS = new Map<number, { sizeBytes: number; show(view: DataView, at: number): unknown }>([
  [1, { sizeBytes: 1, show: (view, at) => view.getInt8(at) }],
  [2, { sizeBytes: 1, show: (view, at) => view.getInt8(at) !== 0 }],
  [3, { sizeBytes: 4, show: (view, at) => view.getInt32(at) }],
  [LONG, { sizeBytes: 8, show: (view, at) => view.getBigInt64(at) }],
  [5, { sizeBytes: 4, show: (view, at) => javaFloat(view.getFloat32(at)) }],
  [6, { sizeBytes: 8, show: (view, at) => javaDouble(view.getFloat64(at)) }],
]);

export const readTypedBytes: OutputReader = binaryReader(
  "typedbytes",
  (block, at, limit) => measure(block, at, limit, 0),
  0,
);

/** `isTyped`: fields of bytes are whole items already, because a command printed them so. */
export function typedBytesEncoder(isTyped: boolean): RecordEncoder {
  const writeItem = (out: ByteWriter, field: Field): void => {
    if (field.kind === "number") {
      out.byte(LONG);
      writeLong(out, field);
      return;
    }
    if (field.kind !== "bytes" || !isTyped) {
      out.byte(field.kind === "bytes" ? BYTES : STRING);
      out.int32(field.end - field.start);
    }
    out.range(field.block, field.start, field.end);
  };
  return (out, key, value) => {
    writeItem(out, key);
    writeItem(out, value);
  };
}

function measure(
  block: Block,
  start: number,
  limit: number,
  depth: number,
  onElement?: (at: number) => void,
): number {
  if (start >= limit) return start + 1;
  const code = block.view.getUint8(start);
  const scalar = SCALARS.get(code);
  if (scalar) return start + 1 + scalar.sizeBytes;
  // Codes from 50 to 200 are an application's own.
  if (code === BYTES || code === STRING || (code >= 50 && code <= 200))
    return measureSized(block, start + 1, limit);
  if (code !== VECTOR && code !== LIST && code !== MAP) {
    throw new AttemptError(`the command printed the type code ${code}. Does it print typedbytes?`);
  }
  return measureContainer(block, start, limit, depth, onElement);
}

function measureContainer(
  block: Block,
  start: number,
  limit: number,
  depth: number,
  onElement?: (at: number) => void,
): number {
  const code = block.view.getUint8(start);
  checkDepth(depth);
  let at = start + (code === LIST ? 1 : 5);
  if (at > limit) return at;
  const itemsPerEntry = code === MAP ? 2 : 1;
  let left = code === LIST ? Number.POSITIVE_INFINITY : block.view.getUint32(start + 1) * itemsPerEntry;
  for (; left > 0 && at <= limit; left--) {
    if (code === LIST && at < limit && block.view.getUint8(at) === END_OF_LIST) return at + 1;
    onElement?.(at);
    at = measure(block, at, limit, depth + 1);
  }
  return at;
}

/** An item as Java prints it. A map keeps the order in which it was written. */
export function showTypedBytes(block: Block, start: number, limit: number): string {
  const code = block.view.getUint8(start);
  const elements: string[] = [];
  const end = measure(block, start, limit, 0, (at) => elements.push(showTypedBytes(block, at, limit)));
  if (code === VECTOR || code === LIST) return `[${elements.join(", ")}]`;
  if (code === MAP) return showMap(elements);
  if (code === STRING) return block.bytes.toString("utf8", start + 5, end);
  const scalar = SCALARS.get(code);
  return scalar
    ? String(scalar.show(block.view, start + 1))
    : javaBytes(block.bytes.subarray(start + 5, end)).replaceAll(" ", "");
}

/** Keys and values alternate in `elements`. */
function showMap(elements: readonly string[]): string {
  const entries: string[] = [];
  for (let i = 0; i < elements.length; i += 2) entries.push(elements.slice(i, i + 2).join("="));
  return `{${entries.join(", ")}}`;
}
