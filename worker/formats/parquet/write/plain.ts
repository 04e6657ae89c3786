/** Parquet's plain encoding: each value in full, one after another. */
import { unconvert } from "hyparquet-writer/src/unconvert.js";
import type { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import type { SchemaElement } from "./leaves.ts";

export function writePlain(out: ByteWriter, element: SchemaElement, values: readonly unknown[]): void {
  switch (element.type) {
    case "BOOLEAN":
      writeBits(out, values);
      break;
    case "BYTE_ARRAY":
      for (const value of values) writeWithLength(out, value as string | Uint8Array);
      break;
    case "INT96":
    case "FIXED_LEN_BYTE_ARRAY":
      // The library knows the bytes of a decimal, a UUID and a float of 16 bits.
      for (const bytes of unconvert(element, values as unknown[])) out.bytes(bytes);
      break;
    default:
      writeNumbers(out, element, values as readonly (number | bigint)[]);
  }
}

function writeBits(out: ByteWriter, values: readonly unknown[]): void {
  for (let start = 0; start < values.length; start += 8) {
    let byte = 0;
    for (let bit = 0; bit < 8; bit++) if (values[start + bit]) byte |= 1 << bit;
    out.byte(byte);
  }
}

function writeWithLength(out: ByteWriter, value: string | Uint8Array): void {
  const lengthAt = out.length;
  out.int32(0);
  if (typeof value === "string") out.utf8(value);
  else out.bytes(value);
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4, true);
}

function writeNumbers(out: ByteWriter, { type }: SchemaElement, values: readonly (number | bigint)[]): void {
  const width = type === "INT32" || type === "FLOAT" ? 4 : 8;
  out.reserve(width * values.length);
  const { view } = out.block;
  for (let i = 0, at = out.length; i < values.length; i++, at += width) {
    const value = values[i]!;
    if (type === "DOUBLE") view.setFloat64(at, Number(value), true);
    else if (type === "FLOAT") view.setFloat32(at, Number(value), true);
    else if (type === "INT32") view.setInt32(at, Number(value), true);
    else setWhole(view, at, value);
  }
  out.length += width * values.length;
}

function setWhole(view: DataView, at: number, value: number | bigint): void {
  if (typeof value === "bigint") {
    view.setBigInt64(at, value, true);
  } else {
    view.setInt32(at, value, true);
    view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }
}
