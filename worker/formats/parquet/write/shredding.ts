/** Takes a column's cells apart into its leaves, each with the levels from which a reader puts them together again. */
import { present } from "../../../../platform/assert.ts";
import type { LeafWriter, SchemaElement } from "./leaves.ts";
import type { SchemaNode } from "./nesting.ts";

export interface ShreddedLeaf {
  path: string[];
  element: SchemaElement;
  writer: LeafWriter;
  maxDefinition: number;
  maxRepetition: number;
  /** One of each for every value, null and empty list. */
  definitions: number[];
  repetitions: number[];
  values: unknown[];
}

interface Place {
  path: string[];
  definition: number;
  repetition: number;
}

export interface Shredder {
  leaves: ShreddedLeaf[];
  add(value: unknown, repetition: number): void;
}

/** Each cell is added with the repetition 0, which starts a row. */
export function shredderFor(nodes: readonly SchemaNode[]): Shredder {
  return shredderOf(nodes.values(), { path: [], definition: 0, repetition: 0 });
}

/** Takes the next field off the schema, with all that it holds. */
function shredderOf(nodes: Iterator<SchemaNode, undefined>, parent: Place): Shredder {
  const node = present(nodes.next().value, "a field of the schema");
  const { name, repetition_type: kind } = node.element;
  const place = {
    path: [...parent.path, name],
    definition: parent.definition + Number(kind !== "REQUIRED"),
    repetition: parent.repetition + Number(kind === "REPEATED"),
  };
  const { leaves, add } = node.leaf
    ? leafShredder(node.element, node.leaf, place)
    : groupShredder(node.element, nodes, place);
  const addAbsent = (repetition: number): void => {
    for (const leaf of leaves) {
      leaf.definitions.push(parent.definition);
      leaf.repetitions.push(repetition);
    }
  };
  const addOne: Shredder["add"] = (value, repetition) =>
    value === null ? addAbsent(repetition) : add(value, repetition);
  const addAll: Shredder["add"] = (value, repetition) => {
    const list = value as unknown[];
    if (list.length === 0) addAbsent(repetition);
    for (let i = 0; i < list.length; i++) add(list[i], i === 0 ? repetition : place.repetition);
  };
  return { leaves, add: kind === "REPEATED" ? addAll : addOne };
}

function leafShredder(
  element: SchemaElement,
  writer: LeafWriter,
  { path, definition, repetition }: Place,
): Shredder {
  const definitions: number[] = [];
  const repetitions: number[] = [];
  const values: unknown[] = [];
  return {
    leaves: [
      {
        path,
        element,
        writer,
        maxDefinition: definition,
        maxRepetition: repetition,
        definitions,
        repetitions,
        values,
      },
    ],
    add: (value, valueRepetition) => {
      definitions.push(definition);
      repetitions.push(valueRepetition);
      values.push(value);
    },
  };
}

function groupShredder(
  element: SchemaElement,
  nodes: Iterator<SchemaNode, undefined>,
  place: Place,
): Shredder {
  const fields = Array.from({ length: element.num_children ?? 0 }, () => shredderOf(nodes, place));
  const [only] = fields;
  // The groups that make up a list or a map only wrap their one field.
  const isWrapper = element.converted_type !== undefined || element.repetition_type === "REPEATED";
  if (only && fields.length === 1 && isWrapper) return only;
  return {
    leaves: fields.flatMap(({ leaves }) => leaves),
    add: (value, repetition) => {
      for (let i = 0; i < fields.length; i++) fields[i]!.add((value as unknown[])[i], repetition);
    },
  };
}
