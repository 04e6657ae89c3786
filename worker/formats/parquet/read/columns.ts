/** What the elements of a file's schema mean, in all the forms that writers have given them over the years. */
import type { SchemaElement, SchemaTree } from "hyparquet";
import type { ColumnType, LeafType, TypedColumn, WholeType } from "../../../engine/encoding/column.ts";

const TEXT = ["STRING", "UTF8", "ENUM"];

export type Nesting =
  /** Without an `element`, the repeated field is itself the element. */
  | { kind: "list"; repeated: SchemaTree; element?: SchemaTree }
  | { kind: "map"; repeated: SchemaTree; key: SchemaTree; value: SchemaTree }
  | { kind: "struct" };

/** Newer writers give a logical type, and older ones only a converted type. */
export function markOf({ logical_type, converted_type }: SchemaElement): string | undefined {
  return logical_type?.type ?? converted_type;
}

export function nestingOf(group: SchemaTree): Nesting {
  const [repeated, ...others] = group.children;
  if (repeated?.element.repetition_type !== "REPEATED" || others.length > 0) return { kind: "struct" };
  const [first, second] = repeated.children;
  const mark = markOf(group.element);
  if (mark === "MAP" || mark === "MAP_KEY_VALUE")
    return first && second
      ? { kind: "map", repeated, key: first, value: second }
      : { kind: "list", repeated };
  if (mark !== "LIST") return { kind: "struct" };
  // The repeated group only wraps the element, except in the forms that older writers use.
  const isOldName = ["array", `${group.element.name}_tuple`].includes(repeated.element.name);
  const wraps = first && !second && !isOldName && first.element.repetition_type !== "REPEATED";
  return wraps ? { kind: "list", repeated, element: first } : { kind: "list", repeated };
}

export function columnOf(node: SchemaTree, binaryAsString: boolean): TypedColumn {
  const { name, repetition_type: repetition } = node.element;
  const type = repetition === "REPEATED" ? listOf(node, binaryAsString) : typeOf(node, binaryAsString);
  return repetition === "OPTIONAL" ? { name, type } : { name, type, isRequired: true };
}

function listOf(repeated: SchemaTree, binaryAsString: boolean): ColumnType {
  return {
    kind: "list",
    element: { name: "element", type: typeOf(repeated, binaryAsString), isRequired: true },
  };
}

function typeOf(node: SchemaTree, binaryAsString: boolean): ColumnType {
  if (node.children.length === 0) return leafTypeOf(node.element, binaryAsString);
  const column = (child: SchemaTree): TypedColumn => columnOf(child, binaryAsString);
  const nesting = nestingOf(node);
  switch (nesting.kind) {
    case "struct":
      return { kind: "struct", fields: node.children.map(column) };
    case "map":
      return { kind: "map", key: column(nesting.key), value: column(nesting.value) };
    case "list":
      if (!nesting.element) return listOf(nesting.repeated, binaryAsString);
      return { kind: "list", element: column(nesting.element) };
  }
}

export function leafTypeOf(element: SchemaElement, binaryAsString: boolean): LeafType {
  const { logical_type: logical, precision = 0, scale = 0 } = element;
  if (element.type === "INT96") return "int96";
  if (logical?.type === "TIMESTAMP")
    return { kind: "timestamp", unit: logical.unit, isUtc: logical.isAdjustedToUTC };
  if (logical?.type === "TIME") return { kind: "time", unit: logical.unit, isUtc: logical.isAdjustedToUTC };
  if (logical?.type === "DECIMAL")
    return { kind: "decimal", precision: logical.precision, scale: logical.scale };
  if (logical?.type === "INTEGER")
    return `${logical.isSigned ? "int" : "uint"}${logical.bitWidth}` as WholeType;
  const mark = markOf(element) ?? "";
  if (TEXT.includes(mark)) return "string";
  if (/^U?INT_\d+$/.test(mark)) return mark.replace("_", "").toLowerCase() as WholeType;
  switch (mark) {
    case "TIMESTAMP_MILLIS":
      return { kind: "timestamp", unit: "MILLIS", isUtc: true };
    case "TIMESTAMP_MICROS":
      return { kind: "timestamp", unit: "MICROS", isUtc: true };
    case "TIME_MILLIS":
      return { kind: "time", unit: "MILLIS", isUtc: true };
    case "TIME_MICROS":
      return { kind: "time", unit: "MICROS", isUtc: true };
    case "DECIMAL":
      return { kind: "decimal", precision, scale };
    case "DATE":
      return "date";
    case "JSON":
      return "json";
    case "UUID":
      return "uuid";
    case "FLOAT16":
      return "float16";
    case "INTERVAL":
      return "interval";
    case "NULL":
      return "null";
    case "BSON":
    case "GEOMETRY":
    case "GEOGRAPHY":
      return { kind: "marked", mark: logical ?? { type: mark } };
    default:
      return unmarkedTypeOf(element, binaryAsString);
  }
}

function unmarkedTypeOf({ type, type_length: length = 0 }: SchemaElement, binaryAsString: boolean): LeafType {
  switch (type) {
    case "BOOLEAN":
      return "boolean";
    case "INT32":
      return "int32";
    case "INT64":
      return "int64";
    case "FLOAT":
      return "float";
    case "DOUBLE":
      return "double";
    case "FIXED_LEN_BYTE_ARRAY":
      return { kind: "fixed", length };
    default:
      return binaryAsString ? "string" : "bytes";
  }
}
