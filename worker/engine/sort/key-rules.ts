import type { Block } from "../encoding/block.ts";
import type { ByteWriter } from "../encoding/byte-writer.ts";
import type { RecordView } from "../encoding/record.ts";

/** How a job's keys are spread, ordered and grouped, where that is not simply by the whole key. */
export interface KeyRules {
  /** Both get the encoded key, at the start of `block`. The hash chooses the reducer. */
  hash?(block: Block, keyEnd: number): number;
  /** Writes the bytes by which the record sorts. They start with a key's tag. The key then travels with the value. */
  writeSortKey?(out: ByteWriter, block: Block, keyEnd: number): void;
  /** Points `span` at the bytes of the record that all records of its group share. */
  locateGroup?(record: RecordView, span: Span): void;
}

export interface Span {
  start: number;
  end: number;
}

/** Reverses the order of what was written since `start`, of which no instance may be the start of another. */
export function invert(out: ByteWriter, start: number): void {
  const { bytes } = out.block;
  for (let i = start; i < out.length; i++) bytes[i] = ~bytes[i]!;
}
