/**
 * What JavaScript's own values would lose in a copy: the digits of a number, the order of fields, and the types of columns.
 * Readers make these only for records that no code sees. A module that later reads them from `records` gets plain values.
 */
import type { Column } from "./column.ts";

/** Some exports write every number with a point. */
const WHOLE_NUMBER = /^(-?\d+)(?:\.0+)?$/;
const INDEX = /^(?:0|[1-9]\d*)$/;

/** A number as JSON had it, such as `1.0` or `1e400`, a JSON `null` that is not a missing cell, or `BLANK_CELL`. */
export class JsonLiteral {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** As a module would get it. A whole number that a double would round is a bigint. */
  get value(): number | bigint | "" | null {
    if (this.text === BLANK_CELL.text) return "";
    if (this.text === "null") return null;
    const digits = WHOLE_NUMBER.exec(this.text)?.[1];
    return digits && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(this.text);
  }
}

/** A number or a bigint, if that would be printed with the same digits. */
export function exactNumber(text: string): unknown {
  const literal = new JsonLiteral(text);
  const { value } = literal;
  return String(value) === text ? value : literal;
}

/** An empty cell of CSV that had no quotes. In any other format it is an empty string. */
export const BLANK_CELL: JsonLiteral = new JsonLiteral('""');

/** An object whose fields have the order of `columns`, and their types. Rows of one table share one list of columns. */
export class ExactObject {
  readonly fields: Record<string, unknown>;
  readonly columns: readonly Column[];

  constructor(fields: Record<string, unknown>, columns: readonly Column[]) {
    this.fields = fields;
    this.columns = columns;
  }

  get names(): string[] {
    return this.columns.map(({ name }) => name);
  }
}

/** JavaScript puts a field with such a name, as `2021`, before all others. */
export function movesToFront(name: string): boolean {
  const first = name.charCodeAt(0);
  return first >= 0x30 && first <= 0x39 && INDEX.test(name);
}

/** An object that keeps these fields in this order. It is a plain one where that does. */
export function inOrder(fields: Record<string, unknown>, names: readonly string[]): object {
  if (!names.some(movesToFront)) return fields;
  return new ExactObject(
    fields,
    Array.from(new Set(names), (name) => ({ name })),
  );
}
