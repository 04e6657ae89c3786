/** Takes a column's cells apart into its leaves, each with the levels from which a reader puts them together again. */
import { present } from "../../../../platform/assert.ts";
import { LEVEL_BYTES, LeafBuffer, type Place } from "./leaf-buffer.ts";
import type { SchemaElement } from "./leaves.ts";
import type { SchemaNode } from "./nesting.ts";

/** Returns about how many bytes the value takes in the leaves. */
type Add = (value: unknown, repetition: number) => number;

export interface Shredder {
  leaves: LeafBuffer[];
  add: Add;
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
    ? leafShredder(new LeafBuffer(node.element, place, node.leaf))
    : groupShredder(node.element, nodes, place);
  const addAbsent = (repetition: number): number => {
    for (const leaf of leaves) leaf.addLevels(parent.definition, repetition);
    return LEVEL_BYTES * leaves.length;
  };
  const addOne: Add = (value, repetition) =>
    value === null ? addAbsent(repetition) : add(value, repetition);
  const addAll: Add = (value, repetition) => {
    const list = value as unknown[];
    let sizeBytes = list.length === 0 ? addAbsent(repetition) : 0;
    for (let i = 0; i < list.length; i++) sizeBytes += add(list[i], i === 0 ? repetition : place.repetition);
    return sizeBytes;
  };
  return { leaves, add: kind === "REPEATED" ? addAll : addOne };
}

function leafShredder(leaf: LeafBuffer): Shredder {
  return { leaves: [leaf], add: (value, repetition) => leaf.add(value, repetition) };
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
      let sizeBytes = 0;
      for (let i = 0; i < fields.length; i++)
        sizeBytes += fields[i]!.add((value as unknown[])[i], repetition);
      return sizeBytes;
    },
  };
}
