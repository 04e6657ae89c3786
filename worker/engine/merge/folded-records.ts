import { ByteWriter } from "../encoding/byte-writer.ts";
import { InvalidDataError } from "../encoding/data.ts";
import { type RecordStream, RecordView, recordSize, writeRecord } from "../encoding/record.ts";
import { encodeValue } from "../encoding/value.ts";
import type { Workspace } from "../workspace.ts";

export type Fold = (a: unknown, b: unknown) => unknown;

/** Encodes what `combine` returned. The error is not one that a module may catch, since values are lost. */
export function encodeFolded(out: ByteWriter, value: unknown): void {
  try {
    if (value === undefined) throw new InvalidDataError("it returned nothing. Return the combined value.");
    encodeValue(out, value);
  } catch (error) {
    throw error instanceof InvalidDataError ? new Error(`combine: ${error.message}`) : error;
  }
}

/** A sorted stream in which each run of equal keys is folded into one record. */
export class FoldedRecords implements RecordStream {
  readonly #source: RecordStream;
  readonly #fold: Fold;
  readonly #workspace: Workspace;
  readonly #held = new ByteWriter();
  readonly #pair = new ByteWriter();
  readonly #record = new RecordView();
  #ahead: RecordView | undefined;

  constructor(source: RecordStream, fold: Fold, workspace: Workspace) {
    this.#source = source;
    this.#fold = fold;
    this.#workspace = workspace;
    this.#ahead = source.next();
  }

  next(): RecordView | undefined {
    const first = this.#ahead;
    if (first === undefined) return undefined;
    const { counts, progress } = this.#workspace;
    const record = this.#record;
    this.#held.length = 0;
    this.#held.range(first.block, first.start, first.end);
    record.moveTo(this.#held.block, 0);

    let values = 1;
    let total: unknown;
    let ahead = this.#source.next();
    for (; ahead?.hasKey(record.block, record.keyStart, record.keyEnd); ahead = this.#source.next()) {
      if (values++ === 1) total = record.value();
      total = this.#fold(total, ahead.value());
      progress.beat();
    }
    this.#ahead = ahead;
    counts.COMBINE_INPUT_RECORDS += values;
    counts.COMBINE_OUTPUT_RECORDS++;
    // Records without a value may fold into one without a value.
    if (values > 1 && !(total === undefined && record.contentStart === record.end)) this.#setValue(total);
    return record;
  }

  #setValue(value: unknown): void {
    const record = this.#record;
    const pair = this.#pair;
    pair.length = 0;
    pair.range(record.block, record.keyStart, record.keyEnd);
    const keyLength = pair.length;
    pair.range(record.block, record.valueStart, record.contentStart);
    encodeFolded(pair, value);
    this.#held.length = 0;
    this.#held.reserve(recordSize(keyLength, pair.length - keyLength));
    writeRecord(pair.block, keyLength, pair.length, this.#held.block, 0);
    record.moveTo(this.#held.block, 0);
  }
}
