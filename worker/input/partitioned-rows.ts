/** Under `partitions: true`, a file's `name=value` folders become fields of its rows. */

import type { Partition } from "../../api/module.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { NO_PARTITION } from "../../platform/partitions.ts";
import type { Counts } from "../engine/counts.ts";
import { uncounted } from "../engine/encoding/changes.ts";
import type { Column } from "../engine/encoding/column.ts";
import { asData } from "../engine/encoding/data.ts";
import { ExactObject, inOrder, JsonLiteral, movesToFront } from "../engine/encoding/exact.ts";
import { hasFields } from "../engine/encoding/fields.ts";
import { Field, textOf } from "../engine/field.ts";
import { cellText } from "../formats/csv/cell-text.ts";
import { dialectOf } from "../formats/csv/dialect.ts";
import type { RecordReader } from "../formats/record-reader.ts";

export interface Partitioning {
  input: InputSpec;
  partition: Partition;
  counts: Counts;
  /** No code sees the records. */
  isCopy: boolean;
  /** A module's `map` gets the records, and so loses nothing where a record has no room for the values. */
  hasContext: boolean;
}

export function withPartition(reader: RecordReader, partitioning: Partitioning): RecordReader {
  const { input, partition } = partitioning;
  return input.partitions && partition !== NO_PARTITION ? new PartitionedRows(reader, partitioning) : reader;
}

class PartitionedRows implements RecordReader {
  readonly fields: RecordReader["fields"];
  readonly verbatim: RecordReader["verbatim"];
  readonly #reader: RecordReader;
  readonly #partitioning: Partitioning;
  readonly #names: string[];
  /** In a copy, a name such as `2021` must not move to the front. */
  readonly #keepsOrder: boolean;
  /** Rows of one table share one list of columns, before and after. */
  readonly #widened = new WeakMap<readonly Column[], Column[]>();
  readonly #ownLine = new Field();
  #addedCells: string | undefined;
  /** The current record, once it is made. It may be asked for twice, and must be counted once. */
  #row: unknown;

  constructor(reader: RecordReader, partitioning: Partitioning) {
    this.#reader = reader;
    this.#partitioning = partitioning;
    this.#names = Object.keys(partitioning.partition);
    this.#keepsOrder = partitioning.isCopy && this.#names.some(movesToFront);
    this.fields = reader.fields?.bind(reader);
    this.verbatim = reader.verbatim?.bind(reader);
  }

  get offset(): number {
    return this.#reader.offset;
  }

  get lineNumber(): number | undefined {
    return this.#reader.lineNumber;
  }

  get shape(): RecordReader["shape"] {
    return this.#reader.shape;
  }

  get isPlainPair(): boolean | undefined {
    return this.#reader.isPlainPair;
  }

  fill(): Promise<boolean> {
    return this.#reader.fill();
  }

  next(): boolean {
    this.#row = undefined;
    if (!this.#reader.next()) return false;
    if (this.shape !== "row") this.#countLoss();
    return true;
  }

  record(): unknown {
    if (this.shape !== "row") return this.#reader.record();
    if (this.#row === undefined) this.#row = this.#extend(this.#reader.record());
    return this.#row;
  }

  line(into: Field): void {
    if (this.shape !== "row") this.#reader.line(into);
    else if (this.#partitioning.input.format === "csv") this.#csvLine(into);
    else if (hasFields(this.record())) into.setData(this.record());
    else this.#reader.line(into);
  }

  /** A command gets no header and goes by position, so the values always end the line. */
  #csvLine(into: Field): void {
    const { input, partition } = this.#partitioning;
    if (!this.#addedCells) {
      const dialect = dialectOf(input.csv);
      const cells = Object.values(partition).map(
        (value) => dialect.delimiter + cellText(value ?? "", dialect),
      );
      this.#addedCells = cells.join("");
    }
    this.#reader.line(this.#ownLine);
    into.setData(this.#ownLine.toString() + this.#addedCells);
  }

  #extend(row: unknown): unknown {
    const { input, partition } = this.#partitioning;
    if (row instanceof ExactObject) return new ExactObject(this.#merge(row.fields), this.#widen(row.columns));
    if (hasFields(row)) {
      const fields = this.#merge(row);
      return this.#keepsOrder ? inOrder(fields, [...Object.keys(row), ...this.#names]) : fields;
    }
    if (input.format === "csv" && Array.isArray(row)) return [...row, ...Object.values(partition)];
    this.#countLoss();
    return row;
  }

  /** As in Hive and Spark, the folder wins over a field of its name. Some writers keep the same value in both. */
  #merge(fields: Record<string, unknown>): Record<string, unknown> {
    const { partition, counts } = this.#partitioning;
    for (const name of this.#names) {
      if (Object.hasOwn(fields, name) && differs(fields[name], partition[name]))
        counts.FIELDS_REPLACED_BY_PARTITION++;
    }
    return { ...fields, ...partition };
  }

  #widen(columns: readonly Column[]): Column[] {
    const known = this.#widened.get(columns);
    if (known) return known;
    const isTyped = columns.some(({ type }) => type);
    const byName = new Map(columns.map((column) => [column.name, column]));
    for (const name of this.#names) byName.set(name, isTyped ? { name, type: "string" } : { name });
    const widened = [...byName.values()];
    this.#widened.set(columns, widened);
    return widened;
  }

  #countLoss(): void {
    if (!this.#partitioning.hasContext) this.#partitioning.counts.RECORDS_WITHOUT_PARTITION++;
  }
}

/** A null or an empty cell holds nothing that could be lost. */
function differs(own: unknown, value: string | null | undefined): boolean {
  const text = uncounted(() => textOf(own instanceof JsonLiteral ? own.value : asData(own)));
  return text !== value && text !== "" && text !== "null";
}
