/** Puts rows together from their leaf columns. */

import type { SchemaTree } from "hyparquet";
import { PermanentError } from "../../../../api/job-error.ts";
import { KIB } from "../../../../api/limits.ts";
import type { Column } from "../../../engine/encoding/column.ts";
import { ExactObject, inOrder, movesToFront } from "../../../engine/encoding/exact.ts";
import { compileRow, type FieldPlace, type Row, rowMaker } from "../../../engine/encoding/row-maker.ts";
import { leafTypeOf, markOf, type Nesting, nestingOf } from "./columns.ts";
import { Leaf, Unreadable } from "./leaf.ts";
import type { Depth, Pages } from "./pages.ts";
import { conversionFor } from "./values.ts";

type Read = () => unknown;

const TOP: Depth = { definition: 0, repetition: 0 };
/** A batch is small, so that its values die young. One of large rows has fewer. */
const BATCH = { rows: 256, bytes: 256 * KIB };

type PagesOf = (leaf: SchemaTree, depth: Depth) => Pages;

/** What to make of a file's columns. */
export interface Selection {
  /** The file's columns to read. */
  nodes: SchemaTree[];
  /** The fields of each row. One that is not among `nodes` is null. */
  columns: readonly Column[];
  binaryAsString: boolean;
  isCopy: boolean;
}

interface GroupSize {
  rows: number;
  /** Of the columns to read, once they are unpacked. */
  plainBytes: number;
}

/** Fills the start of a column's cells with those of the next rows. */
type FillColumn = (cells: unknown[], count: number) => void;

/** The rows of one group. They are decoded a batch at a time, column by column. */
export class Rows {
  readonly #pagesOf: PagesOf;
  readonly #selection: Selection;
  readonly #leaves: Leaf[] = [];
  readonly #fills: FillColumn[];
  readonly #batch: unknown[][];
  /** For each of the selection's columns, its place in the batch. */
  readonly #places: (number | undefined)[];
  readonly #makeRow: (batch: unknown[][], row: number) => Row;
  /** Why some of the batch's rows cannot be given, by their number in it. */
  readonly #faults = new Map<number, string>();
  readonly #mostRows: number;
  #rowsLeft: number;
  #batchRows = 0;
  #row = -1;

  constructor(selection: Selection, { rows, plainBytes }: GroupSize, pagesOf: PagesOf) {
    const { nodes, columns } = selection;
    this.#selection = selection;
    this.#rowsLeft = rows;
    this.#mostRows = Math.min(Math.ceil((rows * BATCH.bytes) / Math.max(plainBytes, 1)), BATCH.rows);
    this.#pagesOf = pagesOf;
    const fields = placesOf(columns, nodes);
    this.#places = fields.map(([, place]) => place);
    this.#makeRow = compileRow(["batch", "row"], fields, (place) => `batch[${place}][row]`);
    this.#fills = nodes.map((node) => this.#column(node));
    this.#batch = nodes.map(() => [null]);
  }

  /** Why a value of the current row cannot be given. The rows after it can still be read. */
  get fault(): string | undefined {
    return this.#faults.size === 0 ? undefined : this.#faults.get(this.#row);
  }

  next(): void {
    if (++this.#row < this.#batchRows) return;
    this.#faults.clear();
    this.#batchRows = Math.min(this.#rowsLeft, this.#mostRows);
    this.#rowsLeft -= this.#batchRows;
    for (const [place, fill] of this.#fills.entries()) fill(this.#batch[place]!, this.#batchRows);
    this.#row = 0;
  }

  get current(): unknown {
    const { isCopy, columns } = this.#selection;
    const row = this.#makeRow(this.#batch, this.#row);
    return isCopy ? new ExactObject(row, columns) : row;
  }

  /** The current row's value for each of the selection's columns. */
  copyCells(cells: unknown[]): void {
    const places = this.#places;
    for (let i = 0; i < places.length; i++) {
      const place = places[i];
      cells[i] = place === undefined ? null : this.#batch[place]![this.#row];
    }
  }

  #column(node: SchemaTree): FillColumn {
    const kind = node.element.repetition_type;
    if (node.children.length > 0 || kind === "REPEATED") {
      const read = this.#field(node, TOP);
      return (cells, count) => {
        for (this.#row = 0; this.#row < count; this.#row++) cells[this.#row] = read();
      };
    }
    const leaf = this.#leaf(node, { ...TOP, definition: Number(kind !== "REQUIRED") });
    return (cells, count) => {
      leaf.fill(cells, count);
      if (leaf.hasUnreadable)
        for (this.#row = 0; this.#row < count; this.#row++) this.#checked(cells[this.#row], node);
    };
  }

  #checked(value: unknown, node: SchemaTree): unknown {
    if (!(value instanceof Unreadable)) return value;
    if (!this.#faults.has(this.#row))
      this.#faults.set(this.#row, `the column ${nameOf(node)} cannot be read: ${value.reason}`);
    return null;
  }

  /** `content` reads the field where it is there, and this adds its being absent or repeated. */
  #field(node: SchemaTree, parent: Depth, content = (depth: Depth) => this.#content(node, depth)): Read {
    const kind = node.element.repetition_type;
    const definition = parent.definition + Number(kind !== "REQUIRED");
    const repetition = parent.repetition + Number(kind === "REPEATED");
    const before = this.#leaves.length;
    const read = content({ definition, repetition });
    const leaves = this.#leaves.slice(before);
    const [first] = leaves;
    if (!first || kind === "REQUIRED" || (kind !== "REPEATED" && node.children.length === 0)) return read;
    const skipsAbsent = (): boolean => {
      if (first.definition >= definition) return false;
      for (const leaf of leaves) leaf.take();
      return true;
    };
    if (kind !== "REPEATED") return () => (skipsAbsent() ? null : read());
    return () => {
      if (skipsAbsent()) return [];
      const list = [read()];
      while (first.repetition === repetition) list.push(read());
      return list;
    };
  }

  #content(node: SchemaTree, depth: Depth): Read {
    if (node.children.length === 0) {
      const leaf = this.#leaf(node, depth);
      return () => this.#checked(leaf.take(), node);
    }
    if (markOf(node.element) === "VARIANT") {
      const advice = "Cast it to JSON, or leave it out of the input's parquet.columns.";
      throw new PermanentError(`the column ${nameOf(node)} is a VARIANT, which is not supported. ${advice}`);
    }
    const nesting = nestingOf(node);
    if (nesting.kind === "struct") return this.#struct(node, depth);
    if (nesting.kind === "map") return this.#map(nesting, depth);
    const { repeated, element } = nesting;
    return this.#field(repeated, depth, element && ((inner) => this.#field(element, inner)));
  }

  #leaf(node: SchemaTree, depth: Depth): Leaf {
    const { element } = node;
    const { binaryAsString, isCopy } = this.#selection;
    const type = leafTypeOf(element, binaryAsString);
    const form = { element, isText: type === "string" };
    const leaf = new Leaf(this.#pagesOf(node, depth), form, conversionFor(type, isCopy), depth.definition);
    this.#leaves.push(leaf);
    return leaf;
  }

  #struct({ children }: SchemaTree, depth: Depth): Read {
    const columns = children.map(({ element: { name } }) => ({ name }));
    const makeRow = rowMaker(placesOf(columns, children));
    const reads = children.map((node) => this.#field(node, depth));
    const cells: unknown[] = reads.map(() => null);
    const read = (): Row => {
      for (let i = 0; i < reads.length; i++) cells[i] = reads[i]!();
      return makeRow(cells);
    };
    const keepsOrder = this.#selection.isCopy && columns.some(({ name }) => movesToFront(name));
    return keepsOrder ? () => new ExactObject(read(), columns) : read;
  }

  /** Only text can name an object's field, so other maps stay lists of keys and values. */
  #map({ repeated, key, value }: Extract<Nesting, { kind: "map" }>, depth: Depth): Read {
    const { binaryAsString, isCopy } = this.#selection;
    const hasTextKeys = key.children.length === 0 && leafTypeOf(key.element, binaryAsString) === "string";
    if (!hasTextKeys) return this.#field(repeated, depth);
    const readEntries = this.#field(repeated, depth, (inner) => {
      const readKey = this.#field(key, inner);
      const readValue = this.#field(value, inner);
      return () => [readKey(), readValue()];
    });
    return () => {
      const entries = readEntries() as [string, unknown][];
      const map = Object.fromEntries(entries);
      return isCopy
        ? inOrder(
            map,
            entries.map(([name]) => String(name)),
          )
        : map;
    };
  }
}

function placesOf(columns: readonly Column[], nodes: readonly SchemaTree[]): FieldPlace[] {
  if (new Set(columns.map(({ name }) => name)).size < columns.length)
    throw new PermanentError("two of the Parquet file's columns have the same name. Rename one.");
  const places = new Map(nodes.map(({ element }, place) => [element.name, place]));
  return columns.map(({ name }) => [name, places.get(name)]);
}

function nameOf({ path }: SchemaTree): string {
  return JSON.stringify(path.join("."));
}
