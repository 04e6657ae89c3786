/** Records travel between the kernels in batches. Only code that needs each record walks through one. */
import { KIB } from "../../../api/limits.ts";
import { Block, copyBytes, NO_BLOCK, type Stretch } from "./block.ts";
import { type RecordStream, RecordView } from "./record.ts";

/** Small enough to stay in the processor's cache. A larger record is a batch by itself. */
export const BATCH_BYTES = 128 * KIB;

/** Whole records, one after another. */
export interface Batch extends Stretch {
  records: number;
}

export interface BatchStream<Each extends Stretch = Batch> {
  /** It is never empty, and its bytes are valid until the next call. */
  nextBatch(): Each | undefined;
}

export class UnbatchedRecords implements RecordStream {
  readonly #batches: BatchStream<Stretch>;
  readonly #record = new RecordView();
  #block = NO_BLOCK;
  #at = 0;
  #end = 0;

  constructor(batches: BatchStream<Stretch>) {
    this.#batches = batches;
  }

  next(): RecordView | undefined {
    if (this.#at === this.#end && !this.#load()) return undefined;
    const record = this.#record;
    record.moveTo(this.#block, this.#at);
    record.isLasting = record.end < this.#end;
    this.#at = record.end;
    return record;
  }

  #load(): boolean {
    const batch = this.#batches.nextBatch();
    if (!batch) return false;
    this.#block = batch.block;
    // Sizes come off the wire as doubles. One of those would make V8 keep every record's bounds as doubles.
    this.#at = batch.start | 0;
    this.#end = batch.end | 0;
    return true;
  }
}

const batched = Block.fixed(BATCH_BYTES);

/** All such streams share one block. */
export function batchesOf(records: RecordStream): BatchStream {
  let waiting: RecordView | undefined;
  const nextBatch = (): Batch | undefined => {
    const batch = { block: batched, start: 0, end: 0, records: 0 };
    waiting ??= records.next();
    for (; waiting && batch.end + waiting.end - waiting.start <= BATCH_BYTES; waiting = records.next()) {
      copyBytes(waiting.block, waiting.start, waiting.end, batched, batch.end);
      batch.end += waiting.end - waiting.start;
      batch.records++;
    }
    if (batch.records > 0) return batch;
    const alone = waiting;
    waiting = undefined;
    return alone && { block: alone.block, start: alone.start, end: alone.end, records: 1 };
  };
  return { nextBatch };
}
