import type { Key } from "../../../api/module.ts";
import type { Block } from "../encoding/block.ts";
import type { ByteWriter } from "../encoding/byte-writer.ts";
import type { RecordView } from "../encoding/record.ts";

/** How a job's keys are spread, ordered and grouped, where that is not simply by the whole key. */
export interface KeyRules {
  /** How many leading elements of a key are its group's, where not all are. */
  groupBy?: number;
  /** All three get the encoded key, at the start of `block`. The hash chooses the reducer, unless `partition` does. */
  hash?(block: Block, keyEnd: number): number;
  partition?(block: Block, keyEnd: number): number;
  /** Writes the bytes by which the record sorts. They start with a key's tag. The key then travels with the value. */
  writeSortKey?(out: ByteWriter, block: Block, keyEnd: number): void;
  /** Points `span` at the bytes of the record that all records of its group share. */
  locateGroup?(record: RecordView, span: Span): void;
}

/** A class, since a literal would share its shape with the ranges of files, and V8 would keep its fields as doubles. */
export class Span {
  start = 0;
  end = 0;
}

/** What `partition` and `reduce` get as the key. */
export function groupKey(key: Key, rules: KeyRules | undefined): Key {
  return rules?.groupBy === undefined ? key : (key as Key[]).slice(0, rules.groupBy);
}

/** Reverses the order of what was written since `start`, of which no instance may be the start of another. */
export function invert(out: ByteWriter, start: number, end: number = out.length): void {
  const { bytes } = out.block;
  for (let i = start; i < end; i++) bytes[i] = ~bytes[i]!;
}
