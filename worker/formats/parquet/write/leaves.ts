/** How each type that is not nested is written. A value is stored exactly, or not at all. */

import type { ParquetWriter } from "hyparquet-writer";
import { noteChange, uncounted } from "../../../engine/encoding/changes.ts";
import type { LeafType, SimpleType, TimeUnit } from "../../../engine/encoding/column.ts";
import { asData } from "../../../engine/encoding/data.ts";
import { JsonLiteral } from "../../../engine/encoding/exact.ts";
import { toJson } from "../../../engine/encoding/json.ts";
import { fieldsOf } from "../../table-row.ts";
import { wholeNumber } from "../../whole-number.ts";
import { UNIT_DIGITS } from "../time.ts";
import { daysOf, int96Of, ticksOf } from "./times.ts";

/** The writer has its own copy of the reading library, and of its types. */
export type SchemaElement = ParquetWriter["schema"][number];
type Element = Omit<SchemaElement, "name">;

export interface LeafWriter {
  element: Element;
  /** Its bytes do not sort as its values do, so it gets no minimum and maximum. */
  isUnordered?: boolean;
  /** What fits, in words. */
  holds: string;
  /** Undefined if the value does not fit. */
  store(value: unknown): unknown;
}

const DECIMAL = /^(-?\d{1,100})(?:\.(\d{1,100}))?$/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const UNIT_NAMES: Record<TimeUnit, string> = {
  MILLIS: "millisecond",
  MICROS: "microsecond",
  NANOS: "nanosecond",
};

const BYTES: LeafWriter = {
  element: { type: "BYTE_ARRAY" },
  holds: "bytes",
  // A copy, since the module may use its buffer again.
  store: (value) => (value instanceof Uint8Array ? new Uint8Array(value) : undefined),
};

const SIMPLE: Record<SimpleType, LeafWriter> = {
  int8: wholes(8, true),
  int16: wholes(16, true),
  int32: wholes(32, true),
  int64: wholes(64, true),
  uint8: wholes(8, false),
  uint16: wholes(16, false),
  uint32: wholes(32, false),
  uint64: wholes(64, false),
  bytes: BYTES,
  null: {
    element: { type: "INT32", logical_type: { type: "NULL" } },
    holds: "only nulls",
    store: () => undefined,
  },
  string: {
    element: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
    holds: "strings",
    store: (given) => {
      const value = given instanceof JsonLiteral ? given.value : given;
      return typeof value === "string" ? wellFormed(value) : undefined;
    },
  },
  boolean: {
    element: { type: "BOOLEAN" },
    holds: "booleans",
    store: (value) => (typeof value === "boolean" ? value : undefined),
  },
  double: { element: { type: "DOUBLE" }, holds: "doubles", store: doubleOf },
  float: { element: { type: "FLOAT" }, holds: "floats, up to 3.4e38", store: floatOf },
  float16: {
    element: { type: "FIXED_LEN_BYTE_ARRAY", type_length: 2, logical_type: { type: "FLOAT16" } },
    holds: "floats of 16 bits",
    store: doubleOf,
  },
  date: {
    element: { type: "INT32", converted_type: "DATE" },
    holds: "dates such as 2024-01-31",
    store: daysOf,
  },
  int96: {
    element: { type: "INT96" },
    isUnordered: true,
    holds: "times without a zone",
    store: int96Of,
  },
  uuid: {
    element: { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, logical_type: { type: "UUID" } },
    holds: "UUIDs",
    store: (value) => (typeof value === "string" && UUID.test(value) ? value : undefined),
  },
  interval: {
    element: { type: "FIXED_LEN_BYTE_ARRAY", type_length: 12, converted_type: "INTERVAL" },
    isUnordered: true,
    holds: "intervals",
    store: intervalOf,
  },
  json: {
    element: { type: "BYTE_ARRAY", converted_type: "JSON", logical_type: { type: "JSON" } },
    isUnordered: true,
    holds: "JSON, which has no bytes, NaN or infinity",
    store: (value) => {
      const text = uncounted(() => toJson(value));
      return isJson(value) ? text : undefined;
    },
  },
};

export function leafWriterFor(type: LeafType): LeafWriter {
  if (typeof type === "string") return SIMPLE[type];
  switch (type.kind) {
    case "decimal":
      return decimals(type.precision, type.scale);
    case "timestamp":
      return timestamps(type.unit, type.isUtc);
    case "time":
      return times(type.unit, type.isUtc);
    case "fixed":
      return {
        element: { type: "FIXED_LEN_BYTE_ARRAY", type_length: type.length },
        holds: `runs of ${type.length} bytes`,
        store: (value) => (Object(value).length === type.length ? BYTES.store(value) : undefined),
      };
    case "marked":
      return {
        ...BYTES,
        element: { type: "BYTE_ARRAY", logical_type: type.mark as Element["logical_type"] },
        isUnordered: true,
      };
  }
}

function wholes(bitWidth: 8 | 16 | 32 | 64, isSigned: boolean): LeafWriter {
  const type = bitWidth === 64 ? "INT64" : "INT32";
  // Only the older mark, since the library writes the newer one in a form that other readers refuse.
  const mark: Element = { converted_type: `${isSigned ? "INT" : "UINT"}_${bitWidth}` };
  const wrap = isSigned ? BigInt.asIntN : BigInt.asUintN;
  const least = isSigned ? -(2 ** (bitWidth - 1)) : 0;
  const bound = least + 2 ** bitWidth;
  return {
    element: isSigned && bitWidth >= 32 ? { type } : { type, ...mark },
    holds: `whole numbers of ${bitWidth} bits${isSigned ? "" : ", from 0"}`,
    store: (given) => {
      const value = given instanceof JsonLiteral ? given.value : given;
      if (typeof value === "bigint") return wrap(bitWidth, value) === value ? wholeNumber(value) : undefined;
      const fits =
        typeof value === "number" && Number.isSafeInteger(value) && value >= least && value < bound;
      // The sum turns minus zero into zero.
      return fits ? value + 0 : undefined;
    },
  };
}

function decimals(precision: number, scale: number): LeafWriter {
  const bytes = Math.max(Math.ceil((precision * Math.log2(10) + 1) / 8), 16);
  const physical: Element =
    precision > 18
      ? { type: "FIXED_LEN_BYTE_ARRAY", type_length: bytes }
      : { type: precision > 9 ? "INT64" : "INT32" };
  const bound = 10n ** BigInt(precision);
  return {
    element: { ...physical, converted_type: "DECIMAL", precision, scale },
    holds: "decimals with no more places than its scale",
    store: (value) => {
      const [, whole, fraction = ""] = DECIMAL.exec(digitsOf(value)) ?? [];
      if (whole === undefined || /[1-9]/.test(fraction.slice(scale))) return undefined;
      const unscaled = BigInt(whole + fraction.slice(0, scale).padEnd(scale, "0"));
      return -bound < unscaled && unscaled < bound ? unscaled : undefined;
    },
  };
}

function digitsOf(value: unknown): string {
  if (value instanceof JsonLiteral) return DECIMAL.test(value.text) ? value.text : String(value.value);
  return typeof value === "object" ? "" : String(value);
}

function timestamps(unit: TimeUnit, isUtc: boolean): LeafWriter {
  const example = isUtc ? "2024-01-31T12:00:00Z" : "2024-01-31T12:00:00";
  return {
    element: {
      type: "INT64",
      // The older mark stands for UTC.
      converted_type: isUtc && unit !== "NANOS" ? `TIMESTAMP_${unit}` : undefined,
      logical_type: { type: "TIMESTAMP", isAdjustedToUTC: isUtc, unit },
    },
    holds: `times ${isUtc ? "with" : "without"} a zone, to the ${UNIT_NAMES[unit]}, such as ${example}`,
    store: (value) => SIMPLE.int64.store(ticksOf(value, UNIT_DIGITS[unit], isUtc)),
  };
}

function times(unit: TimeUnit, isUtc: boolean): LeafWriter {
  const whole = unit === "MILLIS" ? SIMPLE.int32 : SIMPLE.int64;
  return {
    element: { ...whole.element, logical_type: { type: "TIME", isAdjustedToUTC: isUtc, unit } },
    holds: "times of day",
    store: (value) => whole.store(ticksOf(`1970-01-01T${value}`, UNIT_DIGITS[unit], isUtc)),
  };
}

function wellFormed(text: string): string {
  if (text.isWellFormed()) return text;
  noteChange("LONE_SURROGATES");
  return text.toWellFormed();
}

function doubleOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : undefined;
  const number = value instanceof JsonLiteral ? Number(value.text) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** To ask for a float is to ask for rounding, but not for infinity. */
function floatOf(value: unknown): number | undefined {
  const double = typeof value === "bigint" ? Number(value) : doubleOf(value);
  if (double === undefined) return undefined;
  const float = Math.fround(double);
  return Number.isFinite(float) === Number.isFinite(double) ? float : undefined;
}

function intervalOf(value: unknown): Buffer | undefined {
  const { months, days, milliseconds } = fieldsOf(value) ?? {};
  const bytes = Buffer.alloc(12);
  for (const [place, count] of [months, days, milliseconds].entries()) {
    if (SIMPLE.uint32.store(count) === undefined) return undefined;
    bytes.writeUInt32LE(Number(count), 4 * place);
  }
  return bytes;
}

function isJson(given: unknown): boolean {
  const value = asData(given);
  if (typeof value === "number") return Number.isFinite(value);
  if (value instanceof Uint8Array) return false;
  return (Array.isArray(value) ? value : Object.values(fieldsOf(value) ?? {})).every(isJson);
}
