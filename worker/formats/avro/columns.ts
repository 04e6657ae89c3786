/** The column types that a copy gives Avro's. What no table has a type for is `json`. */
import type { ColumnType, TypedColumn } from "../../engine/encoding/column.ts";
import type { Primitive, RecordSchema, Schema } from "./schema.ts";

const PRIMITIVE_TYPES: Record<Primitive, ColumnType> = {
  null: "null",
  boolean: "boolean",
  int: "int32",
  long: "int64",
  float: "float",
  double: "double",
  bytes: "bytes",
  string: "string",
};

/** `outer` are the records that this one lies in. */
export function columnsOf(record: RecordSchema, outer: readonly Schema[] = []): TypedColumn[] {
  return record.fields.map(({ name, schema }) => columnOf(name, schema, [...outer, record]));
}

function columnOf(name: string, schema: Schema, outer: readonly Schema[]): TypedColumn {
  const type = typeOf(schema, outer);
  const isNullable = (schema.kind === "union" ? schema.branches : [schema]).some(
    ({ kind }) => kind === "null",
  );
  return isNullable ? { name, type } : { name, type, isRequired: true };
}

function typeOf(schema: Schema, outer: readonly Schema[]): ColumnType {
  switch (schema.kind) {
    case "enum":
      return "string";
    case "fixed":
      return schema.logical ?? { kind: "fixed", length: schema.size };
    case "array":
      return { kind: "list", element: columnOf("element", schema.items, outer) };
    case "map":
      return {
        kind: "map",
        key: { name: "key", type: "string", isRequired: true },
        value: columnOf("value", schema.values, outer),
      };
    case "record":
      if (outer.includes(schema) || schema.fields.length === 0) return "json";
      return { kind: "struct", fields: columnsOf(schema, outer) };
    case "union":
      return commonType(schema.branches.map((branch) => typeOf(branch, outer)));
    default:
      return schema.logical ?? PRIMITIVE_TYPES[schema.kind];
  }
}

function commonType(branches: readonly ColumnType[]): ColumnType {
  const types = [...new Set(branches)].filter((type) => type !== "null");
  if (types.length <= 1) return types[0] ?? "null";
  if (types.every((type) => type === "int32" || type === "int64")) return "int64";
  if (types.every((type) => type === "int32" || type === "float" || type === "double")) return "double";
  return "json";
}
