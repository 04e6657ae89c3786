import type { Attempt, Product } from "../attempt/attempt.ts";
import type { RecordStream, RecordView } from "../engine/encoding/record.ts";
import { Groups } from "../engine/groups.ts";
import { FoldedRecords } from "../engine/merge/folded-records.ts";
import { MergePasses } from "../engine/merge/merge-passes.ts";
import type { Merger } from "../engine/merge/merger.ts";
import { openOutput } from "../output/open-output.ts";
import { reducerOf } from "../runtimes/choose.ts";
import { Fetcher, SHUFFLE_SHARE } from "../shuffle/fetcher.ts";
import { SegmentStore } from "../shuffle/segment-store.ts";
import { contextOf } from "./context.ts";

/** The share of a reducer's memory through which it reads the segments that went to disk. */
export const MERGE_SHARE = 1 / 16;
const PROGRESS_STEPS = 200;

export async function runReduce(attempt: Attempt): Promise<Product> {
  const { arena, config, counts, module, fold, assignment } = attempt;
  const memory = arena.take(arena.shuffleBytes);
  const mergeBytes = Math.floor(arena.shuffleBytes * MERGE_SHARE);
  const store = new SegmentStore(memory.slice(mergeBytes, arena.shuffleBytes), attempt.folder);
  const task = {
    maps: config.maps,
    partition: assignment.attempt.index,
    compression: config.shuffleCompression,
  };
  const { segments, digest } = await new Fetcher(task, attempt.link, store, attempt).run();

  const passes = new MergePasses(memory.slice(0, mergeBytes), attempt);
  const merged = new MeteredRecords(passes.merge(segments), attempt);
  const output = await openOutput(attempt);
  const ctx = { ...contextOf(attempt, output), key: null };
  await module.setup?.(ctx);
  const records = fold ? new FoldedRecords(merged, fold, attempt) : merged;
  await reducerOf(attempt)(new Groups(records, attempt, attempt.keyRules), output, ctx);
  await attempt.seal(ctx);

  passes.close();
  store.close();
  counts.MERGED_MAP_OUTPUTS = segments.length;
  counts.REDUCE_OUTPUT_RECORDS = output.records;
  return { ...(await output.close()), inputDigest: (assignment.inputDigest ^ digest) >>> 0 };
}

/** Counts a reducer's input, and reports how far through it the reducer is. */
class MeteredRecords implements RecordStream {
  readonly #merger: Merger;
  readonly #attempt: Attempt;
  readonly #totalBytes: number;
  #readBytes = 0;
  #reportAtBytes = 0;

  constructor(merger: Merger, attempt: Attempt) {
    this.#merger = merger;
    this.#attempt = attempt;
    this.#totalBytes = attempt.counts.REDUCE_SHUFFLE_BYTES;
  }

  next(): RecordView | undefined {
    const record = this.#merger.next();
    if (record === undefined) return undefined;
    this.#attempt.counts.REDUCE_INPUT_RECORDS++;
    this.#readBytes += record.end - record.start;
    if (this.#readBytes >= this.#reportAtBytes) {
      this.#attempt.progress.reach(
        SHUFFLE_SHARE + ((1 - SHUFFLE_SHARE) * this.#readBytes) / this.#totalBytes,
      );
      this.#reportAtBytes = this.#readBytes + this.#totalBytes / PROGRESS_STEPS;
    }
    return record;
  }
}
