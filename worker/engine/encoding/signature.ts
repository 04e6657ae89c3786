/** A table's columns as bytes: JSON, with an array of name, type and whether it is required for each. */
import type { Column, ColumnType } from "./column.ts";

type StoredColumn = [name: string, type: ColumnType | null, isRequired?: true];

export interface Table {
  columns: readonly Column[];
  /** Copying it gives a row all its fields at once, and makes even `__proto__` a plain one. */
  blank: Record<string, unknown>;
}

const signatures = new WeakMap<readonly Column[], Buffer>();
/** Most rows are of the same table as the one before. */
let last: { signature: Buffer; table: Table } | undefined;

export function signatureOf(columns: readonly Column[]): Buffer {
  const known = signatures.get(columns);
  if (known) return known;
  const stored = columns.map(
    ({ name, type = null, isRequired }): StoredColumn => (isRequired ? [name, type, true] : [name, type]),
  );
  const signature = Buffer.from(JSON.stringify(stored));
  signatures.set(columns, signature);
  return signature;
}

export function tableOf(bytes: Buffer, start: number, end: number): Table {
  if (last?.signature.compare(bytes, start, end) === 0) return last.table;
  const signature = Buffer.from(bytes.subarray(start, end));
  const columns = columnsIn(signature.toString());
  const blank = Object.fromEntries(columns.map(({ name }) => [name, null]));
  last = { signature, table: { columns, blank } };
  return last.table;
}

export function columnsIn(signature: string): Column[] {
  const stored: StoredColumn[] = JSON.parse(signature);
  return stored.map(([name, type, isRequired]) => ({ name, type: type ?? undefined, isRequired }));
}
