/** A column of any type: its part of the schema, and its cells as they wait for their row group. There, a struct is
 * an array of its fields, and a map is an array of pairs. */
import { isNested, type NestedType, type TypedColumn } from "../../../engine/encoding/column.ts";
import { asData } from "../../../engine/encoding/data.ts";
import { columnsOf, fieldsOf } from "../../table-row.ts";
import { type LeafWriter, leafWriterFor, type SchemaElement } from "./leaves.ts";

/** A value, perhaps deep in a cell, that its place does not hold. */
export class Misfit extends Error {
  readonly value: unknown;
  readonly holds: string;

  constructor(value: unknown, holds: string) {
    super();
    this.value = value;
    this.holds = holds;
  }
}

export interface SchemaNode {
  element: SchemaElement;
  leaf?: LeafWriter;
}

export interface ColumnWriter {
  /** In the order of a schema: each group, and then what it holds. */
  nodes: SchemaNode[];
  /** Throws a Misfit. */
  store(value: unknown): unknown;
}

export function columnWriterFor({ name, type, isRequired }: TypedColumn): ColumnWriter {
  const head = { name, repetition_type: isRequired ? "REQUIRED" : "OPTIONAL" } as const;
  const { nodes, store } = isNested(type) ? nestedWriter(head, type) : flatWriter(head, leafWriterFor(type));
  return {
    nodes,
    store: (given) => {
      const value = asData(given) ?? null;
      if (value !== null) return store(value);
      if (isRequired) throw new Misfit(value, "no nulls");
      return null;
    },
  };
}

function flatWriter(head: SchemaElement, leaf: LeafWriter): ColumnWriter {
  return {
    nodes: [{ element: { ...leaf.element, ...head }, leaf }],
    store: (value) => {
      const stored = leaf.store(value);
      if (stored === undefined) throw new Misfit(value, leaf.holds);
      return stored;
    },
  };
}

function nestedWriter(head: SchemaElement, type: NestedType): ColumnWriter {
  switch (type.kind) {
    case "list":
      return listWriter(head, columnWriterFor(type.element));
    case "map":
      return mapWriter(head, type);
    case "struct":
      return structWriter(head, type.fields);
  }
}

function listWriter(head: SchemaElement, element: ColumnWriter): ColumnWriter {
  return {
    nodes: [
      { element: { ...head, converted_type: "LIST", num_children: 1 } },
      { element: { name: "list", repetition_type: "REPEATED", num_children: 1 } },
      ...element.nodes,
    ],
    store: (value) => {
      if (!Array.isArray(value)) throw new Misfit(value, "lists");
      return Array.from(value, (each) => element.store(each));
    },
  };
}

/** A map comes as the reader gives it: as an object if its keys are text, and else as a list of entries. */
function mapWriter(head: SchemaElement, type: Extract<NestedType, { kind: "map" }>): ColumnWriter {
  const keys = columnWriterFor({ ...type.key, name: "key", isRequired: true });
  const values = columnWriterFor({ ...type.value, name: "value" });
  const entryOf = (key: unknown, value: unknown): unknown[] => [keys.store(key), values.store(value)];
  return {
    nodes: [
      { element: { ...head, converted_type: "MAP", num_children: 1 } },
      { element: { name: "key_value", repetition_type: "REPEATED", num_children: 2 } },
      ...keys.nodes,
      ...values.nodes,
    ],
    store: (map) => {
      if (Array.isArray(map)) {
        const entries = map.map((entry) => fieldsOf(entry) ?? {});
        return entries.map((entry) => entryOf(entry[type.key.name], entry[type.value.name]));
      }
      const fields = fieldsOf(map);
      if (!fields) throw new Misfit(map, "maps");
      return columnsOf(map).map(({ name }) => entryOf(name, fields[name]));
    },
  };
}

function structWriter(head: SchemaElement, columns: readonly TypedColumn[]): ColumnWriter {
  const writers = new Map(columns.map((column) => [column.name, columnWriterFor(column)]));
  const holds = `objects with the fields ${[...writers.keys()].join(", ")}`;
  return {
    nodes: [
      { element: { ...head, num_children: writers.size } },
      ...[...writers.values()].flatMap(({ nodes }) => nodes),
    ],
    store: (value) => {
      const fields = fieldsOf(value);
      if (!fields || Object.keys(fields).some((name) => !writers.has(name))) throw new Misfit(value, holds);
      return Array.from(writers, ([name, writer]) =>
        writer.store(Object.hasOwn(fields, name) ? fields[name] : null),
      );
    },
  };
}
