/**
 * Values as bytes: a tag and its content. No bytes at all means that the record has no value.
 * Files of the format `records` hold these bytes, so no tag may ever change its meaning.
 */

import type { Block } from "./block.ts";
import type { ByteWriter } from "./byte-writer.ts";
import { asData, asPlainObject, checkDepth } from "./data.ts";
import { ExactObject, inOrder, JsonLiteral } from "./exact.ts";
import { NO_FIELDS, objectOf } from "./shapes.ts";
import { signatureOf, tableOf } from "./signature.ts";
import { decodeText } from "./text.ts";
import { readVarint, varintSize } from "./varint.ts";

/** These two run to the end of the value, so that they can be copied to an output without being decoded. */
export const TEXT_VALUE = 0;
export const BYTES_VALUE = 1;
const NULL = 2;
const FALSE = 3;
const TRUE = 4;
const NATURAL = 5;
const DOUBLE = 6;
const BIGINT = 7;
const STRING = 8;
const BYTES = 9;
const ARRAY = 10;
const OBJECT = 11;
const END = 12;
/** Goes before the value when the key's bytes do not say all about it: a length, then the key as a value. */
export const ORIGINAL_KEY = 13;
/** An original key may instead be this tag and the key's own encoding, where other bytes order the record. */
export const PLAIN_KEY = 14;
/** Only copies make these two, and only version 2 of `records` holds them. */
const JSON_LITERAL = 15;
const TYPED_ROW = 16;

/** No string this short needs more than one byte for its length. */
const SHORT_STRING_CHARS = 42;

export function encodeValue(out: ByteWriter, value: unknown): void {
  if (typeof value === "string") {
    out.byte(TEXT_VALUE);
    out.utf8(value);
  } else if (typeof value === "number") {
    encodeNumber(out, value);
  } else if (value instanceof Uint8Array) {
    out.byte(BYTES_VALUE);
    out.bytes(value);
  } else if (value !== undefined) {
    encodeData(out, value, 0);
  }
}

export function encodeOriginalKey(out: ByteWriter, key: unknown): void {
  out.byte(ORIGINAL_KEY);
  const lengthAt = out.length;
  out.int32(0);
  encodeValue(out, key);
  out.block.view.setInt32(lengthAt, out.length - lengthAt - 4);
}

/** Where the value proper starts. It is `start` unless an original key comes first. */
export function skipOriginalKey(block: Block, start: number, end: number): number {
  return start < end && block.bytes[start] === ORIGINAL_KEY
    ? start + 5 + block.view.getInt32(start + 1)
    : start;
}

function encodeData(out: ByteWriter, given: unknown, depth: number): void {
  const value = asData(given);
  if (typeof value === "number") {
    encodeNumber(out, value);
  } else if (typeof value === "string" || typeof value === "bigint") {
    out.byte(typeof value === "string" ? STRING : BIGINT);
    encodeString(out, value.toString());
  } else if (value === null || value === undefined) {
    out.byte(NULL);
  } else if (typeof value === "boolean") {
    out.byte(value ? TRUE : FALSE);
  } else if (value instanceof Uint8Array) {
    out.byte(BYTES);
    out.varint(value.length);
    out.bytes(value);
  } else {
    encodeContainer(out, value, depth);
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

function encodeContainer(out: ByteWriter, value: unknown, depth: number): void {
  checkDepth(depth);
  if (Array.isArray(value)) {
    out.byte(ARRAY);
    for (const element of value) encodeData(out, element, depth + 1);
    out.byte(END);
  } else if (value instanceof ExactObject) {
    if (value.columns.some(({ type }) => type)) encodeTypedRow(out, value, depth);
    else encodeObject(out, value.fields, value.names, depth);
  } else if (value instanceof JsonLiteral) {
    out.byte(JSON_LITERAL);
    encodeString(out, value.text);
  } else {
    const fields = asPlainObject(value);
    encodeObject(out, fields, Object.keys(fields), depth);
  }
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
): void {
  out.byte(OBJECT);
  for (const name of names) {
    const field = fields[name];
    if (field === undefined) continue;
    encodeData(out, field, depth + 1);
    encodeString(out, name);
  }
  out.byte(END);
}

/** Each row names its columns, since a sort puts the rows of many files side by side. */
function encodeTypedRow(out: ByteWriter, { fields, columns }: ExactObject, depth: number): void {
  const signature = signatureOf(columns);
  out.byte(TYPED_ROW);
  out.varint(signature.length);
  out.bytes(signature);
  for (const { name } of columns) encodeData(out, fields[name], depth + 1);
}

/** `isExact` is for a copy. Without it, all values are plain ones, as code expects. */
export function decodeValue(block: Block, start: number, end: number, isExact = false): unknown {
  if (start === end) return undefined;
  const tag = block.bytes[start];
  if (tag === NATURAL) return readVarint(block.bytes, start + 1);
  if (tag === TEXT_VALUE) return decodeText(block.bytes, start + 1, end);
  if (tag === BYTES_VALUE) return Buffer.from(block.bytes.subarray(start + 1, end));
  return new DataReader(block, start, isExact).read();
}

class DataReader {
  readonly #block: Block;
  readonly #isExact: boolean;
  #at: number;

  constructor(block: Block, at: number, isExact: boolean) {
    this.#block = block;
    this.#isExact = isExact;
    this.#at = at;
  }

  read(): unknown {
    const tag = this.#block.bytes[this.#at++];
    switch (tag) {
      case NATURAL:
        return this.#varint();
      case DOUBLE:
        return this.#block.view.getFloat64(this.#take(8));
      case STRING:
        return this.#string();
      case BIGINT:
        return BigInt(this.#string());
      case BYTES:
        return Buffer.from(this.#block.bytes.subarray(this.#take(this.#varint()), this.#at));
      case ARRAY:
        return this.#array();
      case OBJECT:
        return this.#object();
      case JSON_LITERAL:
        return this.#literal();
      case TYPED_ROW:
        return this.#typedRow();
      default:
        return tag === NULL ? null : tag === TRUE;
    }
  }

  /** Moves on by so many bytes, and returns where they start. */
  #take(length: number): number {
    this.#at += length;
    return this.#at - length;
  }

  #varint(): number {
    const value = readVarint(this.#block.bytes, this.#at);
    this.#at += varintSize(value);
    return value;
  }

  #string(): string {
    return decodeText(this.#block.bytes, this.#take(this.#varint()), this.#at);
  }

  #atEnd(): boolean {
    const atEnd = this.#block.bytes[this.#at] === END;
    if (atEnd) this.#at++;
    return atEnd;
  }

  #array(): unknown[] {
    const elements: unknown[] = [];
    while (!this.#atEnd()) elements.push(this.read());
    return elements;
  }

  #literal(): unknown {
    const literal = new JsonLiteral(this.#string());
    return this.#isExact ? literal : literal.value;
  }

  #typedRow(): object {
    const start = this.#take(this.#varint());
    const { columns, blank } = tableOf(this.#block.bytes, start, this.#at);
    const fields = { ...blank };
    for (const { name } of columns) fields[name] = this.read();
    return this.#isExact ? new ExactObject(fields, columns) : fields;
  }

  #object(): object {
    const cells: unknown[] = [];
    let shape = NO_FIELDS;
    while (!this.#atEnd()) {
      cells.push(this.read());
      const nameAt = this.#at;
      const longer = shape.with(this.#block.bytes, this.#take(this.#varint()), this.#at);
      if (!longer) {
        this.#at = nameAt;
        return this.#restOfObject([...shape.names, this.#string()], cells);
      }
      shape = longer;
    }
    return this.#ordered(shape.objectOf(cells), shape.names);
  }

  #restOfObject(names: string[], cells: unknown[]): object {
    while (!this.#atEnd()) {
      cells.push(this.read());
      names.push(this.#string());
    }
    return this.#ordered(objectOf(names, cells), names);
  }

  #ordered(fields: Record<string, unknown>, names: readonly string[]): object {
    return this.#isExact ? inOrder(fields, names) : fields;
  }
}
