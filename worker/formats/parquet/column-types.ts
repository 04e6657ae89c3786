/** The types of the columns that are written. A value is stored exactly, or not at all. */
import type { ParquetWriter } from "hyparquet-writer";
import { DECIMAL_DIGITS, type ParquetColumn } from "../../../api/spec/formats.ts";
import { asData, InvalidDataError } from "../../engine/encoding/data.ts";
import { toJson } from "../../engine/encoding/json.ts";

export type TypeName = ParquetColumn["type"];
/** The writer has its own copy of the reading library, and of its types. */
export type SchemaElement = ParquetWriter["schema"][number];

interface ColumnType {
  element: Omit<SchemaElement, "name">;
  /** What fits, in words. */
  holds: string;
  /** Undefined if the value does not fit. */
  store(value: unknown, scale: number): unknown;
}

const DAY_MS = 86_400_000;
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,6})0*)?(Z|[+-]\d\d:\d\d)$/;
const DECIMAL = /^(-?\d{1,100})(?:\.(\d{1,100}))?$/;

export const COLUMN_TYPES: Record<TypeName, ColumnType> = {
  string: {
    element: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
    holds: "strings",
    store: (value) => (typeof value === "string" ? value : undefined),
  },
  boolean: {
    element: { type: "BOOLEAN" },
    holds: "booleans",
    store: (value) => (typeof value === "boolean" ? value : undefined),
  },
  int32: {
    element: { type: "INT32" },
    holds: "whole numbers of 32 bits",
    store: (value) => (wholeOf(value, 32) === undefined ? undefined : Number(value)),
  },
  int64: {
    element: { type: "INT64" },
    holds: "whole numbers of 64 bits",
    store: (value) => wholeOf(value, 64),
  },
  double: {
    element: { type: "DOUBLE" },
    holds: "doubles",
    store: (value) => {
      if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
      return typeof value === "number" ? value : undefined;
    },
  },
  decimal: {
    element: {
      type: "FIXED_LEN_BYTE_ARRAY",
      type_length: 16,
      converted_type: "DECIMAL",
      precision: DECIMAL_DIGITS,
    },
    holds: "decimals with no more places than its scale",
    store: unscaledOf,
  },
  bytes: {
    element: { type: "BYTE_ARRAY" },
    holds: "bytes",
    // A copy, since the module may use its buffer again.
    store: (value) => (value instanceof Uint8Array ? new Uint8Array(value) : undefined),
  },
  date: {
    element: { type: "INT32", converted_type: "DATE" },
    holds: "dates such as 2024-01-31",
    store: daysOf,
  },
  timestamp: {
    element: {
      type: "INT64",
      converted_type: "TIMESTAMP_MICROS",
      logical_type: { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "MICROS" },
    },
    holds: "times with a zone, to the microsecond, such as 2024-01-31T12:00:00Z",
    store: microsOf,
  },
  json: {
    // The converted type is added for the footer alone, or the library would encode the text once more.
    element: { type: "BYTE_ARRAY", logical_type: { type: "JSON" } },
    holds: "JSON, which has no bytes, NaN or infinity",
    store: (value) => {
      const text = toJson(value);
      return isJson(value) ? Buffer.from(text) : undefined;
    },
  },
};

/** By the kind of value alone, so that all parts agree: one that saw only whole numbers must still say double. */
export function inferType(value: unknown): TypeName {
  if (value instanceof Uint8Array) return "bytes";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "number") return "double";
  if (typeof value === "bigint") return "int64";
  if (typeof value === "object") return "json";
  throw new InvalidDataError(`a ${typeof value} cannot be a value`);
}

function wholeOf(value: unknown, bits: number): bigint | undefined {
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
  const whole = BigInt(value as number | bigint);
  return BigInt.asIntN(bits, whole) === whole ? whole : undefined;
}

function unscaledOf(value: unknown, scale: number): bigint | undefined {
  const [, whole, fraction = ""] = (typeof value === "object" ? null : DECIMAL.exec(String(value))) ?? [];
  if (whole === undefined || /[1-9]/.test(fraction.slice(scale))) return undefined;
  const unscaled = BigInt(whole + fraction.slice(0, scale).padEnd(scale, "0"));
  return String(unscaled).replace("-", "").length <= DECIMAL_DIGITS ? unscaled : undefined;
}

function daysOf(value: unknown): number | undefined {
  if (typeof value !== "string" || !DATE.test(value)) return undefined;
  // Date takes the 30th of February for a day in March.
  const date = new Date(value);
  return date.toJSON()?.startsWith(value) ? date.getTime() / DAY_MS : undefined;
}

function microsOf(value: unknown): bigint | undefined {
  const [, date, time, fraction = "", zone] = (typeof value === "string" && TIMESTAMP.exec(value)) || [];
  const ms = Date.parse(`${date}T${time}${zone}`);
  if (daysOf(date) === undefined || Number.isNaN(ms)) return undefined;
  return BigInt(ms) * 1000n + BigInt(fraction.padEnd(6, "0"));
}

function isJson(given: unknown): boolean {
  const value = asData(given);
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return true;
  return !(value instanceof Uint8Array) && Object.values(value).every(isJson);
}
