/** `sort.groupBy` and `sort.order`: rules about the elements of array keys. */

import type { SortSpec } from "../../../api/spec/sort.ts";
import { mix } from "../../../platform/digest.ts";
import type { Block } from "../encoding/block.ts";
import type { ByteWriter } from "../encoding/byte-writer.ts";
import { ARRAY_KEY, BYTES_KEY, END, elementEnd, STRING_KEY, terminate } from "../encoding/key.ts";
import { invert, type KeyRules } from "./key-rules.ts";
import { hashBytes } from "./partition.ts";

export function elementRules({ groupBy, order = [] }: SortSpec): KeyRules {
  const flips = order.map((direction) => (direction === "desc" ? 0xff : 0));
  const rules: KeyRules = flips.some(Boolean)
    ? {
        writeSortKey: (out, block, keyEnd) =>
          (block.bytes[0] === ARRAY_KEY ? writeElements : writeLone)(out, block, keyEnd, flips),
      }
    : {};
  if (groupBy === undefined) return rules;
  return {
    ...rules,
    groupBy,
    hash: (block) => mix(hashBytes(block, 0, groupEnd(block, 0, groupBy, []), 1)),
    locateGroup: ({ block, keyStart }, span) => {
      span.end = groupEnd(block, keyStart, groupBy, flips);
    },
  };
}

function groupEnd(block: Block, keyStart: number, elements: number, flips: readonly number[]): number {
  let at = keyStart + 1;
  for (let i = 0; i < elements; i++) {
    if (block.bytes[keyStart] !== ARRAY_KEY || block.bytes[at] === END) {
      throw new TypeError(
        `sort.groupBy is ${elements}, so a key must be an array of at least so many elements`,
      );
    }
    at = elementEnd(block, at, flips[i] ?? 0);
  }
  return at;
}

function writeElements(out: ByteWriter, block: Block, keyEnd: number, flips: readonly number[]): void {
  const base = out.length;
  out.range(block, 0, keyEnd);
  for (let i = 0, at = 1; i < flips.length && block.bytes[at] !== END; i++) {
    const end = elementEnd(block, at, 0);
    if (flips[i]) invert(out, base + at, base + end);
    at = end;
  }
}

/** A key that is no array sorts as the first element of one, and before it. */
function writeLone(out: ByteWriter, block: Block, keyEnd: number, flips: readonly number[]): void {
  const tag = block.bytes[0];
  out.byte(ARRAY_KEY);
  const base = out.length;
  out.range(block, 0, keyEnd);
  if (tag === STRING_KEY || tag === BYTES_KEY) terminate(out, base + 1);
  if (flips[0]) invert(out, base);
}
