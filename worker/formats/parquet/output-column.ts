import { clip } from "../../../api/limits.ts";
import type { ParquetColumn } from "../../../api/spec/formats.ts";
import { asData, InvalidDataError } from "../../engine/encoding/data.ts";
import { toJson } from "../../engine/encoding/json.ts";
import { COLUMN_TYPES, inferType, type SchemaElement, type TypeName } from "./column-types.ts";

/** A value that fits, and the type that the column has once it takes it. */
export interface Cell {
  stored: unknown;
  type: TypeName | undefined;
}

/** One column's cells in the row group that is being filled. */
export class OutputColumn {
  readonly name: string;
  cells: unknown[] = [];
  readonly #given: ParquetColumn | undefined;
  #type: TypeName | undefined;
  #isSettled: boolean;
  #isWhole = true;

  constructor(name: string, given?: ParquetColumn) {
    this.name = name;
    this.#given = given;
    this.#type = given?.type;
    this.#isSettled = given !== undefined;
  }

  /** Changes nothing, so that a row which another column refuses leaves no trace. */
  check(given: unknown): Cell {
    const value = asData(given) ?? null;
    if (value === null) return { stored: null, type: this.#type };
    const type = this.#typeWith(value);
    if (!this.#given?.list) return { stored: this.#store(value, type), type };
    if (!Array.isArray(value)) throw this.#misfit(value, "lists");
    return { stored: Array.from(value, (element) => this.#store(asData(element) ?? null, type)), type };
  }

  add({ stored, type }: Cell): void {
    if (this.#type === "double" && type === "int64") {
      this.cells = this.cells.map((cell) => (cell === null ? null : BigInt(cell as number)));
    }
    if (typeof stored === "number" && !Number.isSafeInteger(stored)) this.#isWhole = false;
    this.#type = type;
    this.cells.push(stored);
  }

  /** Its part of the file's schema, after which its type cannot change. */
  settle(): SchemaElement[] {
    this.#isSettled = true;
    this.#type ??= "string";
    const { name } = this;
    const leaf = {
      ...COLUMN_TYPES[this.#type].element,
      scale: this.#given?.scale,
      repetition_type: "OPTIONAL" as const,
    };
    if (!this.#given?.list) return [{ ...leaf, name }];
    return [
      { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      { ...leaf, name: "element" },
    ];
  }

  /** Readers give large whole numbers as bigints and small ones as numbers, so one column may get both. */
  #typeWith(value: unknown): TypeName {
    const widens = !this.#isSettled && this.#type === "double" && this.#isWhole && typeof value === "bigint";
    return widens ? "int64" : (this.#type ?? inferType(value));
  }

  #store(value: unknown, type: TypeName): unknown {
    if (value === null) return null;
    const stored = COLUMN_TYPES[type].store(value, this.#given?.scale ?? 0);
    if (stored === undefined) throw this.#misfit(value, COLUMN_TYPES[type].holds);
    return stored;
  }

  #misfit(value: unknown, holds: string): InvalidDataError {
    const shown = clip(typeof value === "number" ? String(value) : toJson(value), 100);
    const advice = this.#given
      ? "Convert the value, or change the type in output.parquet.columns."
      : "The first rows chose its type. Convert the value, or give the types in output.parquet.columns.";
    return new InvalidDataError(
      `${shown} does not fit the column ${JSON.stringify(this.name)}, which holds ${holds}. ${advice}`,
    );
  }
}
