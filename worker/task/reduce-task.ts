import type { Attempt, Product } from "../attempt/attempt.ts";
import { type Batch, type BatchStream, UnbatchedRecords } from "../engine/encoding/batch.ts";
import { Block } from "../engine/encoding/block.ts";
import { Groups } from "../engine/groups.ts";
import { withoutDefinitions } from "../engine/layout-records.ts";
import { FoldedRecords } from "../engine/merge/folded-records.ts";
import { MergePasses } from "../engine/merge/merge-passes.ts";
import { openOutput } from "../output/open-output.ts";
import { reducerOf } from "../runtimes/choose.ts";
import { Fetcher, SHUFFLE_SHARE } from "../shuffle/fetcher.ts";
import { SegmentStore } from "../shuffle/segment-store.ts";
import { contextOf } from "./context.ts";
import { HotKeys } from "./hot-keys.ts";

/** The share of a reducer's memory through which it reads the segments that went to disk. */
export const MERGE_SHARE = 1 / 16;

export async function runReduce(attempt: Attempt): Promise<Product> {
  const { shuffleBytes, config, counts, module, fold, assignment } = attempt;
  const memory = Block.arena(shuffleBytes);
  const mergeBytes = Math.floor(shuffleBytes * MERGE_SHARE);
  const store = new SegmentStore(memory.slice(mergeBytes, shuffleBytes), attempt.folder);
  const task = {
    maps: config.maps,
    partition: assignment.attempt.index,
    compression: config.shuffleCompression,
  };
  const { segments, digest } = await new Fetcher(task, attempt.link, store, attempt).run();
  const reportIntake = (): void =>
    attempt.link.reportIntake({
      bytes: counts.REDUCE_SHUFFLE_BYTES,
      records: counts.REDUCE_INPUT_RECORDS,
      hotKeys: hotKeys.largest,
    });
  const hotKeys = new HotKeys(attempt.keyRules, reportIntake);
  reportIntake();

  const passes = new MergePasses(memory.slice(0, mergeBytes), attempt);
  const merged = new UnbatchedRecords(metered(withoutDefinitions(passes.merge(segments)), attempt));
  const output = await openOutput(attempt);
  const ctx = { ...contextOf(attempt, output), key: null };
  await module.setup?.(ctx);
  const records = fold ? new FoldedRecords(merged, fold, attempt) : merged;
  await reducerOf(attempt)(new Groups(records, attempt, attempt.keyRules, hotKeys), output, ctx);
  await attempt.seal(ctx);

  passes.close();
  store.close();
  counts.MERGED_MAP_OUTPUTS = segments.length;
  counts.REDUCE_OUTPUT_RECORDS = output.records;
  return {
    ...(await output.close()),
    inputDigest: (assignment.inputDigest ^ digest) >>> 0,
    hotKeys: hotKeys.largest.length > 0 ? hotKeys.largest : undefined,
  };
}

/** Counts a reducer's input, and reports how far through it the reducer is. */
function metered(batches: BatchStream, { counts, progress }: Attempt): BatchStream {
  let readBytes = 0;
  const nextBatch = (): Batch | undefined => {
    progress.reach(SHUFFLE_SHARE + ((1 - SHUFFLE_SHARE) * readBytes) / (counts.REDUCE_SHUFFLE_BYTES || 1));
    const batch = batches.nextBatch();
    if (!batch) return undefined;
    counts.REDUCE_INPUT_RECORDS += batch.records;
    readBytes += batch.end - batch.start;
    return batch;
  };
  return { nextBatch };
}
