import { isDeepStrictEqual } from "node:util";
import { clip } from "../../../../api/limits.ts";
import { DECIMAL_DIGITS, type ParquetColumn } from "../../../../api/spec/formats.ts";
import { uncounted } from "../../../engine/encoding/changes.ts";
import {
  type Column,
  type ColumnType,
  describeColumnType,
  isNested,
  type LeafType,
  nullable,
  type TypedColumn,
} from "../../../engine/encoding/column.ts";
import { asData, InvalidDataError } from "../../../engine/encoding/data.ts";
import { JsonLiteral } from "../../../engine/encoding/exact.ts";
import { toJson } from "../../../engine/encoding/json.ts";
import { Utf8Text } from "../../../engine/encoding/utf8-text.ts";
import { type Chunk, chunkOf } from "./chunk.ts";
import type { Codec } from "./codecs.ts";
import type { LeafBuffer } from "./leaf-buffer.ts";
import { type ColumnWriter, columnWriterFor, Misfit } from "./nesting.ts";
import { type Shredder, shredderFor } from "./shredding.ts";

/** What chose a column's type: `output.parquet.columns`, the file that its rows are copied from, or its first value. */
type Origin = "spec" | "input" | "values";

const ADVICE: Record<Origin, string> = {
  spec: "Convert the value, or change the type in output.parquet.columns.",
  input: "The first input file chose its type. Give the types in output.parquet.columns.",
  values: "The first rows chose its type. Convert the value, or give the types in output.parquet.columns.",
};

const HEAP_BYTES = { cell: 24, array: 160 };

/** A column with a type, and the way to write it. */
interface Typed {
  column: TypedColumn;
  writer: ColumnWriter;
}

/** One column of a part. While its type may change, its cells wait on the heap, at most until the first row group is full. */
export class OutputColumn {
  readonly name: string;
  #cells: unknown[] = [];
  #shredder: Shredder | undefined;
  /** The shredder's one leaf, unless the column is nested. Most cells go straight to it. */
  #flat: LeafBuffer | undefined;
  readonly #origin: Origin;
  #typed: Typed | undefined;
  #isWhole = true;
  /** The value that was checked last, and the type that the column has once it takes that. */
  #checked: unknown;
  #checkedAs: Typed | undefined;

  static fromSpec({ name, type, scale = 0, list }: ParquetColumn): OutputColumn {
    const leaf = leafTypeOf(type, scale);
    const whole: ColumnType = list ? { kind: "list", element: { name: "element", type: leaf } } : leaf;
    return new OutputColumn({ name, type: whole }, "spec");
  }

  static fromRow(column: Column): OutputColumn {
    return new OutputColumn(column, column.type ? "input" : "values");
  }

  private constructor({ name, type, isRequired }: Column, origin: Origin) {
    this.name = name;
    this.#origin = origin;
    this.#typed = type && typedAs({ name, type, isRequired });
  }

  /** Meets this column in another input file. A different type is refused, even if the values would fit. */
  admit({ name, type, isRequired }: TypedColumn): void {
    if (this.#origin === "spec") return;
    const own = this.#typed?.column;
    const ours = describeColumnType(own?.type ?? "null");
    const theirs = describeColumnType(type);
    if (ours !== theirs && theirs !== "null") {
      throw new InvalidDataError(
        `the column ${JSON.stringify(name)} is ${theirs} here, and ${ours} in an earlier file. Give its type in output.parquet.columns.`,
      );
    }
    const allowsOtherNulls = own?.isRequired !== isRequired || !isDeepStrictEqual(own?.type, type);
    if (own && allowsOtherNulls && !this.#shredder) this.#typed = typedAs(nullable(own));
  }

  /** Changes nothing, so that a row which another column refuses leaves no trace. */
  check(given: unknown): void {
    const isPrimitive = typeof given === "string" || typeof given === "number";
    this.#checked = isPrimitive ? this.#flat?.writer.store(given) : undefined;
    if (this.#checked !== undefined) return;
    if (!(given instanceof Utf8Text)) this.#checkValue(asData(given) ?? null);
    else if (this.#flat && this.#typed?.column.type === "string") this.#checked = given;
    else this.#checkValue(given.toJSON());
  }

  #checkValue(value: unknown): void {
    const typed = value === null ? this.#typed : this.#typedFor(value);
    if (this.#origin === "values" && typed?.column.type === "double" && isRounded(value))
      throw this.#misfit(new Misfit(value, "doubles, and would round it"));
    try {
      this.#checked = typed ? typed.writer.store(value) : null;
      this.#checkedAs = typed;
    } catch (error) {
      throw error instanceof Misfit ? this.#misfit(error) : error;
    }
  }

  /** Takes the value that was checked last, and returns about how much memory it takes. */
  add(): number {
    const stored = this.#checked;
    if (this.#flat && stored !== null) return this.#flat.add(stored, 0);
    if (this.#shredder) return this.#shredder.add(stored, 0);
    if (typeof stored === "number" && !Number.isSafeInteger(stored)) this.#isWhole = false;
    this.#typed = this.#checkedAs;
    this.#cells.push(stored);
    if (this.#isFinal()) this.#shred();
    return heapBytesOf(stored);
  }

  endGroup(codec: Codec): Chunk[] {
    return this.#shred().leaves.map((leaf) => chunkOf(leaf, codec));
  }

  #shred(): Shredder {
    this.#shredder ??= shredderFor(this.settle().writer.nodes);
    for (const cell of this.#cells) this.#shredder.add(cell, 0);
    this.#cells = [];
    if (!isNested(this.settle().column.type)) this.#flat = this.#shredder.leaves[0];
    return this.#shredder;
  }

  /** Whole numbers may yet turn out to be int64, and a column without nulls may meet a file that has some. */
  #isFinal(): boolean {
    const typed = this.#typed;
    if (!typed || this.#mayWiden()) return false;
    return typed.writer.nodes.every(({ element }) => element.repetition_type !== "REQUIRED");
  }

  #mayWiden(): boolean {
    return (
      this.#origin === "values" && !this.#shredder && this.#typed?.column.type === "double" && this.#isWhole
    );
  }

  /** A column that has had only nulls holds strings. */
  settle(): Typed {
    this.#typed ??= typedAs({ name: this.name, type: "string" });
    return this.#typed;
  }

  /** Readers give large whole numbers as bigints and small ones as numbers, so one column may get both. */
  #typedFor(value: unknown): Typed {
    const { name } = this;
    if (!this.#typed) return typedAs({ name, type: inferType(value) });
    return this.#mayWiden() && inferType(value) === "int64" ? typedAs({ name, type: "int64" }) : this.#typed;
  }

  #misfit({ value, holds }: Misfit): InvalidDataError {
    const shown = clip(typeof value === "number" ? String(value) : uncounted(() => toJson(value)), 100);
    return new InvalidDataError(
      `${shown} does not fit the column ${JSON.stringify(this.name)}, which holds ${holds}. ${ADVICE[this.#origin]}`,
    );
  }
}

function heapBytesOf(stored: unknown): number {
  if (typeof stored === "string") return HEAP_BYTES.cell + stored.length;
  if (typeof stored !== "object" || stored === null) return HEAP_BYTES.cell;
  if (stored instanceof Uint8Array) return HEAP_BYTES.array + stored.length;
  return (stored as unknown[]).reduce((sum: number, element) => sum + heapBytesOf(element), HEAP_BYTES.array);
}

function typedAs(column: TypedColumn): Typed {
  return { column, writer: columnWriterFor(column) };
}

function leafTypeOf(type: ParquetColumn["type"], scale: number): LeafType {
  if (type === "decimal") return { kind: "decimal", precision: DECIMAL_DIGITS, scale };
  if (type !== "timestamp" && type !== "localTimestamp") return type;
  return { kind: "timestamp", unit: "MICROS", isUtc: type === "timestamp" };
}

/** By the kind of value alone, so that all parts agree: one that saw only whole numbers must still say double. */
function inferType(given: unknown): LeafType {
  const value = given instanceof JsonLiteral ? given.value : given;
  if (value instanceof Uint8Array) return "bytes";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "number") return "double";
  if (typeof value === "bigint") return "int64";
  if (typeof value === "object") return "json";
  throw new InvalidDataError(`a ${typeof value} cannot be a value`);
}

/** Whether a number of JSON has digits that no double would give back. */
function isRounded(value: unknown): boolean {
  if (!(value instanceof JsonLiteral)) return false;
  const digits = significantDigitsOf(value.text);
  if (digits === "") return false;
  return digits.length > 100 || significantDigitsOf(Number(value.text).toPrecision(digits.length)) !== digits;
}

function significantDigitsOf(numeral: string): string {
  return numeral.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
}
