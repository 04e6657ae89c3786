/**
 * A file's schema, with its names resolved. Only what decoding needs is checked: writers differ on which names and
 * defaults they allow, and neither changes what the bytes mean.
 */
import { clip } from "../../../api/limits.ts";
import type { LeafType, TimeUnit } from "../../engine/encoding/column.ts";

const PRIMITIVES = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"] as const;
const UNITS: Record<string, TimeUnit> = { millis: "MILLIS", micros: "MICROS", nanos: "NANOS" };

export type Primitive = (typeof PRIMITIVES)[number];

export interface RecordSchema {
  kind: "record";
  fields: { name: string; schema: Schema }[];
}

/** `logical` is what the stored value stands for. */
export type Schema =
  | { kind: Primitive; logical?: LeafType | undefined }
  | { kind: "fixed"; size: number; logical?: LeafType | undefined }
  | { kind: "enum"; symbols: string[] }
  | { kind: "array"; items: Schema }
  | { kind: "map"; values: Schema }
  | { kind: "union"; branches: Schema[] }
  | RecordSchema;

type Attributes = Record<string, unknown>;

export function parseSchema(text: string): Schema {
  const named = new Map<string, Schema>();

  function parse(json: unknown, namespace: string): Schema {
    if (Array.isArray(json))
      return { kind: "union", branches: json.map((branch) => parse(branch, namespace)) };
    const attributes: Attributes = typeof json === "string" ? { type: json } : Object(json);
    const { type } = attributes;
    const primitive = PRIMITIVES.find((name) => name === type);
    if (primitive) return { kind: primitive, logical: logicalTypeOf(attributes) };
    if (typeof type === "object" && type !== null) return parse(type, namespace);
    const known = typeof json === "string" ? undefined : parseComplex(attributes, namespace);
    return known ?? named.get(fullName(String(type), namespace)) ?? named.get(String(type)) ?? invalid(json);
  }

  function parseComplex(attributes: Attributes, outer: string): Schema | undefined {
    const { type, items, values, size, symbols, fields } = attributes;
    if (type === "array") return { kind: "array", items: parse(items, outer) };
    if (type === "map") return { kind: "map", values: parse(values, outer) };
    const name = fullName(String(attributes.name), String(attributes.namespace ?? outer));
    const define = (schema: Schema): Schema => {
      named.set(name, schema);
      return schema;
    };
    if (type === "fixed" && isCount(size))
      return define({ kind: "fixed", size, logical: logicalTypeOf(attributes) });
    if (type === "enum" && Array.isArray(symbols))
      return define({ kind: "enum", symbols: symbols.map(String) });
    const isRecord = (type === "record" || type === "error") && Array.isArray(fields);
    return isRecord ? parseRecord(name, fields) : undefined;
  }

  function parseRecord(name: string, fields: readonly unknown[]): Schema {
    // It is defined before its fields, which may refer to it.
    const record: RecordSchema = { kind: "record", fields: [] };
    named.set(name, record);
    const namespace = name.slice(0, Math.max(name.lastIndexOf("."), 0));
    record.fields = fields.map((field) => {
      const { name, type }: Attributes = Object(field);
      return typeof name === "string" ? { name, schema: parse(type, namespace) } : invalid(field);
    });
    const names = new Set(record.fields.map((field) => field.name));
    if (names.size < fields.length) throw new Error(`two fields of ${name} have the same name`);
    return record;
  }

  return parse(JSON.parse(text), "");
}

/** Avro says to ignore a logical type that is unknown, or that does not fit the type it stands on. */
function logicalTypeOf({ type, logicalType, size, precision, scale = 0 }: Attributes): LeafType | undefined {
  switch (`${logicalType} on ${type}`) {
    case "date on int":
      return "date";
    case "time-millis on int":
      return { kind: "time", unit: "MILLIS", isUtc: false };
    case "time-micros on long":
      return { kind: "time", unit: "MICROS", isUtc: false };
    case "uuid on string":
      return "uuid";
    case "uuid on fixed":
      return size === 16 ? "uuid" : undefined;
    case "duration on fixed":
      return size === 12 ? "interval" : undefined;
    case "decimal on bytes":
    case "decimal on fixed": {
      const isValid = isCount(precision) && isCount(scale) && precision >= Math.max(scale, 1);
      return isValid ? { kind: "decimal", precision, scale } : undefined;
    }
  }
  const [, local, unitName = ""] =
    /^(local-)?timestamp-(millis|micros|nanos)$/.exec(String(logicalType)) ?? [];
  const unit = UNITS[unitName];
  return unit && type === "long" ? { kind: "timestamp", unit, isUtc: !local } : undefined;
}

function fullName(name: string, namespace: string): string {
  return name.includes(".") || namespace === "" ? name : `${namespace}.${name}`;
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

function invalid(json: unknown): never {
  throw new Error(`${clip(JSON.stringify(json) ?? "a missing type", 200)} is not valid in a schema`);
}
