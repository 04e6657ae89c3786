/**
 * The values of a page as they are stored, except that text is a string if it is valid, and a whole number is a bigint only
 * if it must be. The usual encodings are decoded a batch at a time, so that values die young. The library does the others.
 */

import { isUtf8 } from "node:buffer";
import type { SchemaElement, SchemaTree } from "hyparquet";
import { readDataPage } from "hyparquet/src/datapage.js";
import { decodeShortAscii } from "../../../engine/encoding/text.ts";
import { asBuffer } from "../../compression/blocks.ts";
import { decodeHybrid } from "../hybrid.ts";
import type { Page } from "./pages.ts";

/** Fills a stretch of `batch` with the next values. */
export type ValueReader = (batch: unknown[], start: number, end: number) => void;

export interface LeafForm {
  element: SchemaElement;
  isText: boolean;
}

/** A whole number of 64 bits is safe in a double if its high half is within this. */
const SAFE_HIGH = 2 ** 21 - 1;

/** `present` is the number of the page's entries that are not null. */
export function valuesOf(
  page: Page,
  present: number,
  form: LeafForm,
  dictionary: readonly unknown[],
): ValueReader {
  const { encoding, values: bytes } = page;
  if (present === 0) return () => {};
  if (encoding === "PLAIN_DICTIONARY" || encoding === "RLE_DICTIONARY")
    return lookups(decodeHybrid(bytes.subarray(1), bytes.readUInt8(0), present), dictionary);
  const plain = encoding === "PLAIN" ? plainValues(bytes, form) : undefined;
  return plain ?? libraryValues(page, present, form);
}

function lookups(places: Int32Array, dictionary: readonly unknown[]): ValueReader {
  let at = 0;
  return (batch, start, end) => {
    for (let i = start; i < end; i++) {
      const value = dictionary[places[at++]!];
      if (value === undefined) throw new Error("a page names a value that its dictionary lacks");
      batch[i] = value;
    }
  };
}

/** A DataView throws at the page's end, so a damaged count cannot read on. */
function plainValues(bytes: Buffer, { element, isText }: LeafForm): ValueReader | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  switch (element.type) {
    case "INT32":
      return (batch, start, end) => {
        for (let i = start; i < end; i++, at += 4) batch[i] = view.getInt32(at, true);
      };
    case "INT64":
      return (batch, start, end) => {
        for (let i = start; i < end; i++, at += 8) batch[i] = wholeAt(view, at);
      };
    case "FLOAT":
      return (batch, start, end) => {
        for (let i = start; i < end; i++, at += 4) batch[i] = view.getFloat32(at, true);
      };
    case "DOUBLE":
      return (batch, start, end) => {
        for (let i = start; i < end; i++, at += 8) batch[i] = view.getFloat64(at, true);
      };
    case "BYTE_ARRAY":
      return (batch, start, end) => {
        for (let i = start; i < end; i++) {
          const valueAt = at + 4;
          at = valueAt + view.getUint32(at, true);
          if (at > bytes.length) throw new Error("a value runs past its page");
          batch[i] = isText ? textIn(bytes, valueAt, at) : bytes.subarray(valueAt, at);
        }
      };
    default:
      return undefined;
  }
}

function wholeAt(view: DataView, at: number): number | bigint {
  const low = view.getInt32(at, true);
  const high = view.getInt32(at + 4, true);
  // Without arithmetic in doubles, a small number needs no memory of its own.
  if (high === low >> 31) return low;
  return Math.abs(high) <= SAFE_HIGH ? high * 2 ** 32 + (low >>> 0) : view.getBigInt64(at, true);
}

/** Each string is a copy, so one that a module keeps does not hold its page. */
function textIn(bytes: Buffer, start: number, end: number): string | Buffer {
  const ascii = decodeShortAscii(bytes, start, end);
  if (ascii !== undefined) return ascii;
  const text = bytes.toString(undefined, start, end);
  if (!text.includes("\ufffd")) return text;
  const stored = bytes.subarray(start, end);
  return isUtf8(stored) ? text : stored;
}

function libraryValues(
  { encoding, values: bytes }: Page,
  present: number,
  { element, isText }: LeafForm,
): ValueReader {
  // The levels are already read, so the library is told of a column that has none.
  const leaf: SchemaTree = {
    element: { ...element, repetition_type: "REQUIRED" },
    children: [],
    count: 1,
    path: [],
  };
  const header = {
    num_values: present,
    encoding,
    definition_level_encoding: "RLE",
    repetition_level_encoding: "RLE",
  } as const;
  const decoder = { type: element.type, element, schemaPath: [leaf, leaf] } as Parameters<
    typeof readDataPage
  >[2];
  const { dataPage: values } = readDataPage(bytes, header, decoder);
  let at = 0;
  return (batch, start, end) => {
    for (let i = start; i < end; i++) {
      const value = values[at++];
      if (value === undefined) throw new Error("a page lacks a value");
      batch[i] = isText ? textIn(asBuffer(value), 0, value.length) : value;
    }
  };
}
