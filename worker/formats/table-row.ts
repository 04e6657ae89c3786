import type { Column } from "../engine/encoding/column.ts";
import { asPlainObject, isPlainObject } from "../engine/encoding/data.ts";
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

/** The names of a table's columns. Most rows have just these, in this order, and then no field has to be looked up. */
export class Header {
  readonly names: readonly string[];
  /** Those of the row that `spread` last took. */
  readonly cells: unknown[];
  #matched: readonly Column[] | undefined;

  constructor(names: readonly string[]) {
    this.names = names;
    this.cells = names.map(() => null);
  }

  /** Returns false unless the row is a plain object with just these fields. */
  spread(row: unknown): boolean {
    if (!isPlainObject(row)) return false;
    const { names, cells } = this;
    let count = 0;
    for (const name in row) {
      if (name !== names[count]) return false;
      cells[count++] = row[name];
    }
    return count === names.length;
  }

  matches(columns: readonly Column[]): boolean {
    if (columns === this.#matched) return true;
    const { names } = this;
    if (columns.length !== names.length || columns.some(({ name }, place) => name !== names[place]))
      return false;
    this.#matched = columns;
    return true;
  }
}
