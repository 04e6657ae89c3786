/** What a module gets for each of Parquet's types. What a number or a Date would round becomes text. */

import { DEFAULT_PARSERS, parseFloat16 } from "hyparquet/src/convert.js";
import type { LeafType, SimpleType } from "../../../engine/encoding/column.ts";
import { JsonLiteral } from "../../../engine/encoding/exact.ts";
import { asBuffer } from "../../compression/blocks.ts";
import { parseExactJson, parseJson } from "../../parse-json.ts";
import { wholeNumber } from "../../whole-number.ts";
import { DAY_NANOS, JULIAN_EPOCH, UNIT_DIGITS } from "../time.ts";
import { dateOf, timestamps } from "./times.ts";

type Convert = (stored: unknown) => unknown;
type Whole = number | bigint;

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const JSON_NULL = new JsonLiteral("null");

/** A number of these types needs no conversion. */
const PLAIN_NUMBERS: readonly LeafType[] = [
  "int8",
  "int16",
  "int32",
  "int64",
  "uint8",
  "uint16",
  "float",
  "double",
];
/** A module can change a value of these types, so no two rows may share one. */
const MUTABLE = ["bytes", "json", "interval", "fixed", "marked"];

export interface Conversion {
  convert: Convert;
  keepsNumbers: boolean;
  /** Rows may share a value, so a dictionary is converted once. */
  isShared: boolean;
}

export function conversionFor(type: LeafType, isCopy: boolean): Conversion {
  return {
    convert: converterFor(type, isCopy),
    keepsNumbers: PLAIN_NUMBERS.includes(type),
    isShared: !MUTABLE.includes(typeof type === "string" ? type : type.kind),
  };
}

export function converterFor(type: LeafType, isCopy: boolean): Convert {
  if (typeof type === "string") return simpleConverter(type, isCopy);
  switch (type.kind) {
    case "decimal":
      return decimals(type.scale);
    case "timestamp":
      return timestamps(UNIT_DIGITS[type.unit], type.isUtc);
    case "time":
      return times(UNIT_DIGITS[type.unit], type.isUtc);
    default:
      return bytesOf;
  }
}

function simpleConverter(type: SimpleType, isCopy: boolean): Convert {
  switch (type) {
    case "string":
      return textOf;
    case "bytes":
      return bytesOf;
    case "int64":
      return (n) => wholeNumber(BigInt(n as Whole));
    case "uint64":
      return (n) => wholeNumber(BigInt.asUintN(64, BigInt(n as Whole)));
    case "uint32":
      return (n) => (n as number) >>> 0;
    case "int96":
      return int96Of;
    case "date":
      return (days) => dateOf(days as number);
    case "json":
      return isCopy
        ? (bytes) => parseExactJson(textOf(bytes)) ?? JSON_NULL
        : (bytes) => parseJson(textOf(bytes));
    case "uuid":
      return (bytes) => DEFAULT_PARSERS.uuidFromBytes(bytes as Uint8Array);
    case "float16":
      return (bytes) => parseFloat16(bytes as Uint8Array);
    case "interval":
      return (bytes) => intervalOf(asBuffer(bytes as Uint8Array));
    default:
      return (stored) => stored;
  }
}

/** A copy, since rows share a dictionary's bytes. */
function bytesOf(bytes: unknown): Buffer {
  return Buffer.from(bytes as Uint8Array);
}

function textOf(bytes: unknown): string {
  try {
    return UTF8.decode(bytes as Uint8Array);
  } catch {
    throw new Error("its text is not UTF-8. Store it as binary, or set map.maxBadRecords to skip such rows.");
  }
}

function decimals(scale: number): Convert {
  return (stored) => {
    const unscaled =
      stored instanceof Uint8Array
        ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${asBuffer(stored).toString("hex")}`))
        : BigInt(stored as Whole);
    if (scale === 0) return String(unscaled);
    const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, "0");
    return `${unscaled < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  };
}

const nanosToText = timestamps(UNIT_DIGITS.NANOS, false);

/** The library gives its twelve bytes as one number: the Julian day, and below it the nanoseconds of that day. */
function int96Of(stored: unknown): string {
  const bits = stored as bigint;
  return nanosToText(((bits >> 64n) - JULIAN_EPOCH) * DAY_NANOS + BigInt.asUintN(64, bits));
}

function times(digits: number, isUtc: boolean): Convert {
  const timestampOf = timestamps(digits, isUtc);
  return (stored) => timestampOf(stored).replace("1970-01-01T", "").replace("1970-01-02T00", "24");
}

function intervalOf(bytes: Buffer): Record<string, number> {
  return { months: bytes.readUInt32LE(0), days: bytes.readUInt32LE(4), milliseconds: bytes.readUInt32LE(8) };
}
