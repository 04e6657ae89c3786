import type { KeyField } from "../../api/key-fields.ts";
import type { Field } from "../engine/field.ts";

/** Where a separator first lies wholly within a range, or -1. */
export function indexIn(bytes: Uint8Array, separator: Uint8Array, start: number, end: number): number {
  const first = separator[0];
  for (let at = start, last = end - separator.length; at <= last; at++) {
    if (bytes[at] !== first) continue;
    let matched = 1;
    while (matched < separator.length && bytes[at + matched] === separator[matched]) matched++;
    if (matched === separator.length) return at;
  }
  return -1;
}

/** Finds the bytes of a key that a `-k` option names, by Hadoop's rules. */
export class KeyRange {
  start = 0;
  end = 0;
  readonly #separator: Buffer;

  constructor(separator: string) {
    this.#separator = Buffer.from(separator);
  }

  /** Returns false if the key has no such range. A character past its field lies in the fields after it. */
  find(key: Field, { startField, startChar, endField, endChar }: KeyField): boolean {
    const first = this.#startOf(key, startField);
    if (first < 0 || first + startChar > key.end) return false;
    this.start = first + startChar - 1;
    const last = endField === 0 ? -1 : this.#startOf(key, endField);
    const end =
      last < 0 || endChar > 0 ? last + endChar : indexIn(key.block.bytes, this.#separator, last, key.end);
    this.end = last < 0 || end < 0 ? key.end : Math.max(Math.min(end, key.end), this.start);
    return true;
  }

  #startOf({ block, start, end }: Field, field: number): number {
    let at = start;
    for (let number = 1; number < field; number++) {
      const found = indexIn(block.bytes, this.#separator, at, end);
      if (found < 0) return -1;
      at = found + this.#separator.length;
    }
    return at;
  }
}
