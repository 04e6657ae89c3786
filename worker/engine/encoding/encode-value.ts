import type { ByteWriter } from "./byte-writer.ts";
import { asData, asPlainObject, checkDepth, isPlainObject } from "./data.ts";
import { ExactObject, JsonLiteral } from "./exact.ts";
import type { Layout, LayoutCatalog } from "./layouts.ts";
import { signatureOf } from "./signature.ts";
import { Utf8Text } from "./utf8-text.ts";
import {
  ARRAY,
  BIGINT,
  BYTES,
  BYTES_VALUE,
  DOUBLE,
  END,
  FALSE,
  JSON_LITERAL,
  LAID_OUT,
  NATURAL,
  NULL,
  OBJECT,
  ORIGINAL_KEY,
  STRING,
  TEXT_VALUE,
  TRUE,
  TYPED_ROW,
  WHOLE_FLOAT,
} from "./value-tags.ts";
import { varintSize } from "./varint.ts";
import { WholeFloat, wholeFloats } from "./whole-float.ts";

type Layouts = LayoutCatalog | undefined;

/** No string this short needs more than one byte for its length. */
const SHORT_STRING_CHARS = 42;

/** With `layouts`, the bytes are for the shuffle alone. */
export function encodeValue(out: ByteWriter, value: unknown, layouts?: LayoutCatalog): void {
  if (typeof value === "string") {
    out.byte(TEXT_VALUE);
    out.utf8(value);
  } else if (typeof value === "number") {
    encodeNumber(out, value);
  } else if (value instanceof Uint8Array) {
    out.byte(BYTES_VALUE);
    out.bytes(value);
  } else if (value instanceof Utf8Text) {
    out.byte(TEXT_VALUE);
    out.range(value.block, value.start, value.end);
  } else if (value !== undefined) {
    encodeData(out, value, 0, layouts);
  }
}

export function encodeOriginalKey(out: ByteWriter, key: unknown): void {
  out.byte(ORIGINAL_KEY);
  const lengthAt = out.length;
  out.int32(0);
  encodeValue(out, key);
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4);
}

function encodeData(out: ByteWriter, value: unknown, depth: number, layouts: Layouts): void {
  if (typeof value === "string") {
    out.byte(STRING);
    encodeString(out, value);
  } else if (typeof value === "number") {
    encodeNumber(out, value);
  } else if (value instanceof Utf8Text) {
    out.byte(STRING);
    out.varint(value.end - value.start);
    out.range(value.block, value.start, value.end);
  } else if (value instanceof WholeFloat && wholeFloats.areEncoded) {
    out.byte(WHOLE_FLOAT);
    out.float64(value.value);
  } else {
    encodeOther(out, asData(value), depth, layouts);
  }
}

function encodeOther(out: ByteWriter, value: unknown, depth: number, layouts: Layouts): void {
  if (value === null || value === undefined) {
    out.byte(NULL);
  } else if (typeof value === "string" || typeof value === "number") {
    encodeData(out, value, depth, layouts);
  } else if (typeof value === "bigint") {
    out.byte(BIGINT);
    encodeString(out, value.toString());
  } else if (typeof value === "boolean") {
    out.byte(value ? TRUE : FALSE);
  } else if (value instanceof Uint8Array) {
    out.byte(BYTES);
    out.varint(value.length);
    out.bytes(value);
  } else {
    encodeContainer(out, value, depth, layouts);
  }
}

function isNatural(value: number): boolean {
  return Object.is(value & 0x7fffffff, value);
}

export function numberValueSize(value: number): number {
  return 1 + (isNatural(value) ? varintSize(value) : 8);
}

function encodeNumber(out: ByteWriter, value: number): void {
  if (isNatural(value)) {
    out.byte(NATURAL);
    out.varint(value);
  } else {
    out.byte(DOUBLE);
    out.float64(value);
  }
}

function encodeString(out: ByteWriter, text: string): void {
  const lengthAt = out.length;
  const isShort = text.length <= SHORT_STRING_CHARS;
  out.varint(isShort ? 0 : Buffer.byteLength(text));
  out.utf8(text);
  if (isShort) out.block.bytes[lengthAt] = out.length - lengthAt - 1;
}

function encodeContainer(out: ByteWriter, value: unknown, depth: number, layouts: Layouts): void {
  checkDepth(depth);
  if (Array.isArray(value)) {
    out.byte(ARRAY);
    for (const element of value) encodeData(out, element, depth + 1, layouts);
    out.byte(END);
  } else if (value instanceof ExactObject) {
    if (value.columns.some(({ type }) => type)) encodeTypedRow(out, value, depth, layouts);
    else encodeObject(out, value.fields, value.names, depth, layouts);
  } else if (value instanceof JsonLiteral) {
    out.byte(JSON_LITERAL);
    encodeString(out, value.text);
  } else {
    const fields = asPlainObject(value);
    const layout = isPlainObject(fields) ? layouts?.ofObject(fields) : undefined;
    if (layout) encodeLaidOut(out, fields, layout, depth, layouts);
    else encodeObject(out, fields, Object.keys(fields), depth, layouts);
  }
}

function encodeLaidOut(
  out: ByteWriter,
  fields: Record<string, unknown>,
  layout: Layout,
  depth: number,
  layouts: Layouts,
): void {
  out.byte(LAID_OUT);
  out.float64(layout.id);
  for (const cell of layout.cellsOf(fields)) encodeData(out, cell, depth + 1, layouts);
}

/** Whether the encoding of a value has one of the tags that only copies make. */
export function needsExactTags(value: unknown): boolean {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return false;
  if (value instanceof ExactObject)
    return value.columns.some(({ type }) => type) || needsExactTags(value.fields);
  return value instanceof JsonLiteral || Object.values(value).some(needsExactTags);
}

function encodeObject(
  out: ByteWriter,
  fields: Record<string, unknown>,
  names: readonly string[],
  depth: number,
  layouts: Layouts,
): void {
  out.byte(OBJECT);
  for (const name of names) {
    const field = fields[name];
    if (field === undefined) continue;
    encodeData(out, field, depth + 1, layouts);
    encodeString(out, name);
  }
  out.byte(END);
}

/** Without a layout, each row names its columns, since a sort puts the rows of many files side by side. */
function encodeTypedRow(
  out: ByteWriter,
  { fields, columns }: ExactObject,
  depth: number,
  layouts: Layouts,
): void {
  const layout = layouts?.ofTable(columns);
  if (layout) {
    encodeLaidOut(out, fields, layout, depth, layouts);
    return;
  }
  const signature = signatureOf(columns);
  out.byte(TYPED_ROW);
  out.varint(signature.length);
  out.bytes(signature);
  for (const { name } of columns) encodeData(out, fields[name], depth + 1, layouts);
}
