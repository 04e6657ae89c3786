/** JSON, in which a bigint keeps all of its digits and bytes become base64. */
import { kernels } from "../../kernels/kernels.ts";
import { addressOf, Block } from "./block.ts";
import { ByteWriter } from "./byte-writer.ts";
import { noteChange } from "./changes.ts";
import { asData, asPlainObject, checkDepth } from "./data.ts";
import { ExactObject, JsonLiteral } from "./exact.ts";
import { decodeText } from "./text.ts";
import { Utf8Text } from "./utf8-text.ts";

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes them.
const MAY_NEED_ESCAPES = /["\\\x00-\x1f\ud800-\udfff]/;

const ESCAPED_AT_ONCE = 8192;
const escaped = Block.fixed(6 * ESCAPED_AT_ONCE + 16);
const scratch = new ByteWriter(4096);

export function toJson(value: unknown): string {
  scratch.clear();
  writeJson(scratch, value);
  return decodeText(scratch.block.bytes, 0, scratch.length);
}

export function writeJson(out: ByteWriter, given: unknown, depth = 0): void {
  const value = given instanceof Utf8Text ? given : asData(given);
  if (typeof value === "string") writeString(out, value);
  else if (value instanceof Utf8Text) writeUtf8Text(out, value);
  else if (typeof value === "number") writeNumber(out, value);
  else if (value === null || value === undefined) out.utf8("null");
  else if (typeof value === "bigint" || typeof value === "boolean") out.utf8(String(value));
  else if (value instanceof JsonLiteral) out.utf8(value.text);
  else if (value instanceof Uint8Array) writeString(out, Buffer.from(value).toString("base64"));
  else writeContainer(out, value, depth);
}

/** What comes before a field's value. */
export function writeName(out: ByteWriter, name: string, isFirst: boolean): void {
  out.byte(isFirst ? OPEN_OBJECT : COMMA);
  writeString(out, name);
  out.byte(COLON);
}

function writeString(out: ByteWriter, text: string): void {
  if (MAY_NEED_ESCAPES.test(text)) {
    out.utf8(JSON.stringify(text));
    return;
  }
  out.byte(QUOTE);
  out.utf8(text);
  out.byte(QUOTE);
}

function writeUtf8Text(out: ByteWriter, { block, start, end }: Utf8Text): void {
  out.byte(QUOTE);
  for (let at = start; at < end; at += ESCAPED_AT_ONCE) {
    const length = Math.min(end - at, ESCAPED_AT_ONCE);
    const address = addressOf(block, at, at + length);
    out.range(escaped, 0, kernels.escapeJson(address, address + length, escaped.address) - escaped.address);
  }
  out.byte(QUOTE);
}

function writeNumber(out: ByteWriter, value: number): void {
  if (Number.isFinite(value)) {
    out.decimal(value);
  } else {
    noteChange("NON_FINITE_NUMBERS");
    out.utf8("null");
  }
}

function writeContainer(out: ByteWriter, value: unknown, depth: number): void {
  checkDepth(depth);
  if (Array.isArray(value)) {
    writeArray(out, value, depth);
  } else if (value instanceof ExactObject) {
    writeObject(out, value.fields, value.names, depth);
  } else {
    const fields = asPlainObject(value);
    writeObject(out, fields, Object.keys(fields), depth);
  }
}

function writeArray(out: ByteWriter, elements: readonly unknown[], depth: number): void {
  out.byte(OPEN_ARRAY);
  for (let i = 0; i < elements.length; i++) {
    if (i > 0) out.byte(COMMA);
    writeJson(out, elements[i], depth + 1);
  }
  out.byte(CLOSE_ARRAY);
}

function writeObject(
  out: ByteWriter,
  fields: Record<string, unknown>,
  names: readonly string[],
  depth: number,
): void {
  const start = out.length;
  for (const name of names) {
    const field = fields[name];
    if (field === undefined) continue;
    writeName(out, name, out.length === start);
    writeJson(out, field, depth + 1);
  }
  if (out.length === start) out.byte(OPEN_OBJECT);
  out.byte(CLOSE_OBJECT);
}
