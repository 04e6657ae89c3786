/** Parquet's plain encoding: each value in full, one after another. */

import { unconvert } from "hyparquet-writer/src/unconvert.js";
import type { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { Utf8Text } from "../../../engine/encoding/utf8-text.ts";
import type { SchemaElement } from "./leaves.ts";

const WIDTHS = { BOOLEAN: 1, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12, BYTE_ARRAY: 0 };

/** The bytes of each value, or zero if each has its own length. */
export function widthOf({ type = "BYTE_ARRAY", type_length = 0 }: SchemaElement): number {
  return type === "FIXED_LEN_BYTE_ARRAY" ? type_length : WIDTHS[type];
}

/** A boolean takes a byte, until `packBits` has its whole page. */
export function writePlain(out: ByteWriter, element: SchemaElement, value: unknown): void {
  switch (element.type) {
    case "BYTE_ARRAY":
      writeWithLength(out, value as string | Uint8Array | Utf8Text);
      break;
    case "INT64":
    case "DOUBLE":
    case "INT32":
    case "FLOAT":
      writeNumber(out, element.type, value as number | bigint);
      break;
    case "BOOLEAN":
      out.byte(Number(value));
      break;
    default:
      // The library knows the bytes of a decimal, a UUID and a float of 16 bits.
      out.bytes(unconvert(element, [value])[0]);
  }
}

export function packBits(booleans: Buffer): Buffer {
  const bits = Buffer.alloc(Math.ceil(booleans.length / 8));
  for (let i = 0; i < booleans.length; i++) bits[i >> 3]! |= booleans[i]! << (i & 7);
  return bits;
}

function writeWithLength(out: ByteWriter, value: string | Uint8Array | Utf8Text): void {
  const lengthAt = out.length;
  out.int32(0);
  if (typeof value === "string") out.utf8(value);
  else if (value instanceof Utf8Text) out.range(value.block, value.start, value.end);
  else out.bytes(value);
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4, true);
}

function writeNumber(out: ByteWriter, type: SchemaElement["type"], value: number | bigint): void {
  out.reserve(8);
  const { view } = out.block;
  const at = out.length;
  if (type === "INT64") setWhole(view, at, value);
  else if (type === "DOUBLE") view.setFloat64(at, Number(value), true);
  else if (type === "INT32") view.setInt32(at, Number(value), true);
  else view.setFloat32(at, Number(value), true);
  out.length += type === "INT64" || type === "DOUBLE" ? 8 : 4;
}

function setWhole(view: DataView, at: number, value: number | bigint): void {
  if (typeof value === "bigint") {
    view.setBigInt64(at, value, true);
  } else {
    view.setInt32(at, value, true);
    view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }
}
