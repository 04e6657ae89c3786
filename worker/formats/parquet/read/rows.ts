/** Puts rows together from their leaf columns. */
import type { SchemaTree } from "hyparquet";
import { messageOf, PermanentError } from "../../../../api/job-error.ts";
import type { Column, LeafType } from "../../../engine/encoding/column.ts";
import { ExactObject, inOrder, movesToFront } from "../../../engine/encoding/exact.ts";
import { rowMaker } from "../../../engine/encoding/row-maker.ts";
import { leafTypeOf, markOf, type Nesting, nestingOf } from "./columns.ts";
import { Leaf } from "./leaf.ts";
import type { Depth, Pages } from "./pages.ts";
import { converterFor } from "./values.ts";

type Read = () => unknown;

/** A number of these types needs no conversion. */
const PLAIN_NUMBERS: readonly LeafType[] = [
  "int8",
  "int16",
  "int32",
  "int64",
  "uint8",
  "uint16",
  "float",
  "double",
];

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

export class Rows {
  /** Why a value of the last row could not be given. The rows after it can still be read. */
  fault: string | undefined;
  readonly #pagesOf: PagesOf;
  readonly #leaves: Leaf[] = [];
  readonly #read: Read;
  readonly #selection: Selection;

  constructor(selection: Selection, pagesOf: PagesOf) {
    const { nodes, columns, isCopy } = selection;
    this.#selection = selection;
    this.#pagesOf = pagesOf;
    const read = this.#fields(nodes, columns, { definition: 0, repetition: 0 });
    this.#read = isCopy ? () => new ExactObject(read(), columns) : read;
  }

  next(): unknown {
    this.fault = undefined;
    return this.#read();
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
    if (node.children.length === 0) return this.#leaf(node, depth);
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

  #leaf(node: SchemaTree, depth: Depth): Read {
    const { element } = node;
    const { binaryAsString, isCopy } = this.#selection;
    const type = leafTypeOf(element, binaryAsString);
    const convert = converterFor(type, isCopy);
    const leaf = new Leaf(
      this.#pagesOf(node, depth),
      { element, isText: type === "string" },
      depth.definition,
    );
    const holdsPlainNumbers = PLAIN_NUMBERS.includes(type);
    this.#leaves.push(leaf);
    return () => {
      const stored = leaf.take();
      const isFinished = typeof stored === "string" || (typeof stored === "number" && holdsPlainNumbers);
      if (stored === null || isFinished) return stored;
      try {
        return convert(stored);
      } catch (error) {
        this.fault ??= `the column ${nameOf(node)} cannot be read: ${messageOf(error)}`;
        return null;
      }
    };
  }

  #struct({ children }: SchemaTree, depth: Depth): Read {
    const columns = children.map(({ element: { name } }) => ({ name }));
    const read = this.#fields(children, columns, depth);
    const keepsOrder = this.#selection.isCopy && columns.some(({ name }) => movesToFront(name));
    return keepsOrder ? () => new ExactObject(read(), columns) : read;
  }

  #fields(nodes: SchemaTree[], columns: readonly Column[], depth: Depth): () => Record<string, unknown> {
    if (new Set(columns.map(({ name }) => name)).size < columns.length) {
      throw new PermanentError("two of the Parquet file's columns have the same name. Rename one.");
    }
    const places = new Map(nodes.map(({ element }, place) => [element.name, place]));
    const makeRow = rowMaker(columns.map(({ name }) => [name, places.get(name)]));
    const reads = nodes.map((node) => this.#field(node, depth));
    const cells: unknown[] = reads.map(() => null);
    return () => {
      for (let i = 0; i < reads.length; i++) cells[i] = reads[i]!();
      return makeRow(cells);
    };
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

function nameOf({ path }: SchemaTree): string {
  return JSON.stringify(path.join("."));
}
