import type { Field } from "../engine/field.ts";

/**
 * The records of one piece of a split. Call `next` until it returns false, then `fill`, until that returns false.
 * So there is one promise for each block, and none for each record.
 */
export interface RecordReader {
  /** Where the current record starts in its file. */
  readonly offset: number;
  fill(): Promise<boolean>;
  next(): boolean;
  /** The current record as a module's `map` gets it. */
  record(): unknown;
  /** The current record as one line, for a command or a job without code. */
  line(into: Field): void;
}
