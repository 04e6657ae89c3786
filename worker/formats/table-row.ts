import type { Column } from "../engine/encoding/column.ts";
import { asPlainObject } from "../engine/encoding/data.ts";
import { ExactObject, JsonLiteral } from "../engine/encoding/exact.ts";

/** A row's cells by name. Undefined if the row is an array or a single value. */
export function fieldsOf(row: unknown): Record<string, unknown> | undefined {
  if (row instanceof ExactObject) return row.fields;
  if (typeof row !== "object" || row === null) return undefined;
  const isOneValue = row instanceof Uint8Array || row instanceof JsonLiteral;
  return Array.isArray(row) || isOneValue ? undefined : asPlainObject(row);
}

/** The columns of a row that has fields, in order. */
export function columnsOf(row: unknown): readonly Column[] {
  return row instanceof ExactObject ? row.columns : Object.keys(asPlainObject(row)).map((name) => ({ name }));
}
