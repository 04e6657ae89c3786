/** The types that a typed file gives its columns. `records` files store them, so none may ever change its meaning. */

export type TimeUnit = "MILLIS" | "MICROS" | "NANOS";

export type WholeType = `${"int" | "uint"}${8 | 16 | 32 | 64}`;

export type SimpleType =
  | WholeType
  | "null"
  | "boolean"
  | "float16"
  | "float"
  | "double"
  | "string"
  | "bytes"
  | "json"
  | "uuid"
  | "date"
  | "interval"
  /** The timestamp of Impala and Spark. */
  | "int96";

export type LeafType =
  | SimpleType
  | { kind: "decimal"; precision: number; scale: number }
  | { kind: "time" | "timestamp"; unit: TimeUnit; isUtc: boolean }
  | { kind: "fixed"; length: number }
  /** Bytes whose meaning only Parquet's own mark tells, such as a geometry. */
  | { kind: "marked"; mark: { type: string } };

export type NestedType =
  | { kind: "list"; element: TypedColumn }
  | { kind: "map"; key: TypedColumn; value: TypedColumn }
  | { kind: "struct"; fields: readonly TypedColumn[] };

export type ColumnType = LeafType | NestedType;

export interface Column {
  name: string;
  type?: ColumnType | undefined;
  /** It holds no null. */
  isRequired?: boolean | undefined;
}

export type TypedColumn = Column & { type: ColumnType };

export function isNested(type: ColumnType): type is NestedType {
  return typeof type === "object" && (type.kind === "list" || type.kind === "map" || type.kind === "struct");
}

/** The same column, with nulls allowed at every depth. */
export function nullable({ name, type }: TypedColumn): TypedColumn {
  if (!isNested(type)) return { name, type };
  if (type.kind === "list") return { name, type: { kind: "list", element: nullable(type.element) } };
  if (type.kind === "map") return { name, type: { kind: "map", key: type.key, value: nullable(type.value) } };
  return { name, type: { kind: "struct", fields: type.fields.map(nullable) } };
}

/** Two types that read the same here are one type to any program that reads a table. */
export function describeColumnType(type: ColumnType): string {
  if (typeof type === "string") return type;
  switch (type.kind) {
    case "decimal":
      return `decimal(${type.precision}, ${type.scale})`;
    case "time":
    case "timestamp":
      return `${type.kind}(${type.unit.toLowerCase()}, ${type.isUtc ? "UTC" : "local"})`;
    case "fixed":
      return `bytes(${type.length})`;
    case "marked":
      return type.mark.type.toLowerCase();
    case "list":
      return `list<${describeColumnType(type.element.type)}>`;
    case "map":
      return `map<${describeColumnType(type.key.type)}, ${describeColumnType(type.value.type)}>`;
    case "struct":
      return `struct<${type.fields.map((field) => `${field.name}: ${describeColumnType(field.type)}`).join(", ")}>`;
  }
}
