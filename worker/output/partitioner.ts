/** `output.partitionBy`: some fields of a row become its folder. */
import { permanent } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { NULL_VALUE, partitionFolder } from "../../platform/partitions.ts";
import type { Counts } from "../engine/counts.ts";
import type { Column } from "../engine/encoding/column.ts";
import { asData, describeType, InvalidDataError } from "../engine/encoding/data.ts";
import { BLANK_CELL, ExactObject, JsonLiteral } from "../engine/encoding/exact.ts";
import { fieldsOf } from "../formats/table-row.ts";

export class Partitioner {
  readonly #names: readonly string[];
  readonly #counts: Counts;
  /** Rows of one table share one list of columns, before and after. */
  readonly #narrowed = new WeakMap<readonly Column[], Column[]>();

  constructor(names: readonly string[], counts: Counts) {
    this.#names = names;
    this.#counts = counts;
  }

  split(given: unknown): { folder: string; row: unknown } {
    const row = asData(given);
    const fields = fieldsOf(row);
    if (!fields) throw refusal(`needs rows that are objects, and not ${describeType(row)}.`);
    const folder = this.#names.map((name) => partitionFolder(name, this.#valueOf(fields, name))).join("/");
    const others = Object.entries(fields).filter(([name]) => !this.#names.includes(name));
    if (others.length === 0)
      throw refusal("would leave nothing of a row. Give it another field, or partition by fewer.");
    const rest = Object.fromEntries(others);
    return {
      folder,
      row: row instanceof ExactObject ? new ExactObject(rest, this.#narrow(row.columns)) : rest,
    };
  }

  #valueOf(fields: Record<string, unknown>, name: string): string | null {
    // A mistyped name would put every row into the folder for null.
    if (!Object.hasOwn(fields, name)) {
      const has = clip(Object.keys(fields).join(", "), 200);
      throw refusal(`names ${name}, but a row has only ${has}. Check the name, or set the field to null.`);
    }
    const text = textOf(asData(fields[name]), name);
    if (text === "" || text === NULL_VALUE) this.#counts.PARTITIONS_MADE_NULL++;
    return text;
  }

  #narrow(columns: readonly Column[]): Column[] {
    const narrowed = this.#narrowed.get(columns) ?? columns.filter(({ name }) => !this.#names.includes(name));
    this.#narrowed.set(columns, narrowed);
    return narrowed;
  }
}

function textOf(value: unknown, name: string): string | null {
  if (value instanceof JsonLiteral) {
    if (value.text === BLANK_CELL.text) return "";
    return value.value === null ? null : value.text;
  }
  if (value === null || value === undefined) return null;
  if (["string", "number", "bigint", "boolean"].includes(typeof value)) return String(value);
  throw refusal(
    `names ${name}, which holds ${describeType(value)}. Make it a string, a number, a boolean or null.`,
  );
}

function refusal(problem: string): InvalidDataError {
  return permanent(new InvalidDataError(`output.partitionBy ${problem}`));
}
