/** Puts rows together from their leaf columns. */
import type { SchemaTree } from "hyparquet";
import { AttemptError, messageOf } from "../../../api/job-error.ts";
import type { Leaf } from "./leaf.ts";
import { converterFor, isText, typeOf } from "./values.ts";

type Read = () => unknown;

interface Place {
  /** From the root to this field. */
  path: SchemaTree[];
  definition: number;
  repetition: number;
}

export class Rows {
  /** Why a value of the last row could not be given. The rows after it can still be read. */
  fault: string | undefined;
  readonly #leafAt: (path: SchemaTree[]) => Leaf;
  readonly #leaves: Leaf[] = [];
  readonly #read: Read;

  constructor(columns: SchemaTree[], leafAt: (path: SchemaTree[]) => Leaf) {
    const root: SchemaTree = { element: { name: "" }, children: columns, count: 0, path: [] };
    this.#leafAt = leafAt;
    this.#read = this.#struct(root, { path: [root], definition: 0, repetition: 0 });
  }

  next(): unknown {
    this.fault = undefined;
    return this.#read();
  }

  /** `content` reads the field where it is there, and this adds its being absent or repeated. */
  #field(node: SchemaTree, parent: Place, content = (place: Place) => this.#content(node, place)): Read {
    const kind = node.element.repetition_type;
    const definition = parent.definition + Number(kind !== "REQUIRED");
    const repetition = parent.repetition + Number(kind === "REPEATED");
    const before = this.#leaves.length;
    const read = content({ path: [...parent.path, node], definition, repetition });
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

  #content(node: SchemaTree, place: Place): Read {
    const [child] = node.children;
    if (!child) return this.#leaf(node, place);
    const type = typeOf(node.element);
    if (type === "VARIANT") {
      const advice = "Cast it to JSON, or leave it out of the input's parquet.columns.";
      throw new AttemptError(`the column ${nameOf(node)} is a VARIANT, which is not supported. ${advice}`);
    }
    if (node.children.length === 1 && child.element.repetition_type === "REPEATED") {
      if (type === "LIST") return this.#list(node, child, place);
      if (type === "MAP" || type === "MAP_KEY_VALUE") return this.#map(child, place);
    }
    return this.#struct(node, place);
  }

  #leaf(node: SchemaTree, { path }: Place): Read {
    const leaf = this.#leafAt(path);
    const convert = converterFor(node.element);
    this.#leaves.push(leaf);
    return () => {
      const stored = leaf.take();
      try {
        return stored === null ? null : convert(stored);
      } catch (error) {
        this.fault ??= `the column ${nameOf(node)} cannot be read: ${messageOf(error)}`;
        return null;
      }
    };
  }

  #struct({ children }: SchemaTree, place: Place): Read {
    const fields = children.map((child) => ({ name: child.element.name, read: this.#field(child, place) }));
    // With its own fields from the start, so that one named __proto__ is a field like any other.
    const blank: Record<string, unknown> = Object.fromEntries(fields.map(({ name }) => [name, null]));
    if (Object.keys(blank).length < fields.length) {
      throw new AttemptError("two of the Parquet file's columns have the same name. Rename one.");
    }
    return () => {
      const struct = { ...blank };
      for (const { name, read } of fields) struct[name] = read();
      return struct;
    };
  }

  /** The repeated group only wraps the element, except in the forms that older writers use. */
  #list(list: SchemaTree, repeated: SchemaTree, place: Place): Read {
    const [element, ...others] = repeated.children;
    const isOldName = ["array", `${list.element.name}_tuple`].includes(repeated.element.name);
    if (!element || others.length > 0 || isOldName || element.element.repetition_type === "REPEATED") {
      return this.#field(repeated, place);
    }
    return this.#field(repeated, place, (inner) => this.#field(element, inner));
  }

  /** Only text can name an object's field, so other maps stay lists of keys and values. */
  #map(repeated: SchemaTree, place: Place): Read {
    const [key, value] = repeated.children;
    if (!key || !value || !isText(key.element)) return this.#field(repeated, place);
    const entries = this.#field(repeated, place, (inner) => {
      const readKey = this.#field(key, inner);
      const readValue = this.#field(value, inner);
      return () => [readKey(), readValue()];
    });
    return () => Object.fromEntries(entries() as [string, unknown][]);
  }
}

function nameOf({ path }: SchemaTree): string {
  return JSON.stringify(path.join("."));
}
