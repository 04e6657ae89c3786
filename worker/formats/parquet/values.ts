/** What a module gets for each of Parquet's types. What a number or a Date would round becomes text. */
import type { SchemaElement } from "hyparquet";
import { DEFAULT_PARSERS, parseFloat16 } from "hyparquet/src/convert.js";
import { asBuffer } from "../compression/blocks.ts";
import { parseJson } from "../json-lines.ts";
import { wholeNumber } from "../whole-number.ts";

type Convert = (stored: unknown) => unknown;
type Whole = number | bigint;

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const DAY_MS = 86_400_000;
/** DuckDB and PostgreSQL store infinity as the largest number. */
const ENDLESS = { days: 2 ** 31 - 1, ticks: 2n ** 63n - 1n };

/** Newer writers give a logical type, and older ones only a converted type. */
export function typeOf({ logical_type, converted_type }: SchemaElement): string | undefined {
  return logical_type?.type ?? converted_type;
}

export function isText(element: SchemaElement): boolean {
  return ["STRING", "UTF8", "ENUM"].includes(typeOf(element) ?? "");
}

export function converterFor(element: SchemaElement): Convert {
  const { logical_type: logical } = element;
  if (isText(element)) return textOf;
  if (element.type === "INT96") return timestamps(DIGITS.NANOS, false);
  if (logical?.type === "TIMESTAMP") return timestamps(DIGITS[logical.unit], logical.isAdjustedToUTC);
  if (logical?.type === "TIME") return times(DIGITS[logical.unit], logical.isAdjustedToUTC);
  switch (typeOf(element)) {
    case "TIMESTAMP_MILLIS":
      return timestamps(DIGITS.MILLIS, true);
    case "TIMESTAMP_MICROS":
      return timestamps(DIGITS.MICROS, true);
    case "TIME_MILLIS":
      return times(DIGITS.MILLIS, true);
    case "TIME_MICROS":
      return times(DIGITS.MICROS, true);
    case "DATE":
      return (days) => dateOf(days as number);
    case "DECIMAL":
      return decimals((logical?.type === "DECIMAL" ? logical.scale : element.scale) ?? 0);
    case "JSON":
      return (bytes) => parseJson(textOf(bytes));
    case "UUID":
      return (bytes) => DEFAULT_PARSERS.uuidFromBytes(bytes as Uint8Array);
    case "FLOAT16":
      return (bytes) => parseFloat16(bytes as Uint8Array);
    case "INTERVAL":
      return (bytes) => intervalOf(asBuffer(bytes as Uint8Array));
    default:
      return plainConverter(element);
  }
}

function plainConverter({ type, logical_type: logical, converted_type }: SchemaElement): Convert {
  const isUnsigned = logical?.type === "INTEGER" ? !logical.isSigned : converted_type?.startsWith("UINT");
  if (type === "INT64")
    return (n) => wholeNumber(isUnsigned ? BigInt.asUintN(64, n as bigint) : (n as bigint));
  if (type === "INT32" && isUnsigned) return (n) => (n as number) >>> 0;
  // A copy, since rows share a dictionary's bytes.
  return type?.endsWith("BYTE_ARRAY") ? (bytes) => Buffer.from(bytes as Uint8Array) : (stored) => stored;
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

function dateOf(days: number): string {
  if (Math.abs(days) === ENDLESS.days) return days > 0 ? "infinity" : "-infinity";
  return isoText(days * DAY_MS).slice(0, -"T00:00:00.000Z".length);
}

/** Every digit of the column's unit is shown, so that the texts sort as the times do. */
function timestamps(digits: number, isUtc: boolean): (stored: unknown) => string {
  const perSecond = 10n ** BigInt(digits);
  return (stored) => {
    const ticks = BigInt(stored as Whole);
    if (ticks === ENDLESS.ticks || ticks === -ENDLESS.ticks) return ticks > 0 ? "infinity" : "-infinity";
    const fraction = ((ticks % perSecond) + perSecond) % perSecond;
    const seconds = isoText(Number((ticks - fraction) / perSecond) * 1000).slice(0, -"000Z".length);
    return `${seconds}${String(fraction).padStart(digits, "0")}${isUtc ? "Z" : ""}`;
  };
}

function times(digits: number, isUtc: boolean): Convert {
  const timestampOf = timestamps(digits, isUtc);
  return (stored) => timestampOf(stored).replace("1970-01-01T", "").replace("1970-01-02T00", "24");
}

function isoText(ms: number): string {
  const date = new Date(ms);
  if (Number.isNaN(date.getTime())) throw new Error("a date is more than 270,000 years away");
  return date.toISOString();
}

function intervalOf(bytes: Buffer): Record<string, number> {
  return { months: bytes.readUInt32LE(0), days: bytes.readUInt32LE(4), milliseconds: bytes.readUInt32LE(8) };
}
