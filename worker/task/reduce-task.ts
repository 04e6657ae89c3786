import { clip } from "../../api/limits.ts";
import type { Key, ReduceContext } from "../../api/module.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { watchingText } from "../attempt/stray-bytes.ts";
import { isThenable, type UserModule } from "../attempt/user-module.ts";
import { toJson } from "../engine/encoding/json.ts";
import type { RecordStream, RecordView } from "../engine/encoding/record.ts";
import { Groups, GroupValues, type ValueListener } from "../engine/groups.ts";
import { FoldedRecords } from "../engine/merge/folded-records.ts";
import { MergePasses } from "../engine/merge/merge-passes.ts";
import type { Merger } from "../engine/merge/merger.ts";
import { groupKey } from "../engine/sort/key-rules.ts";
import { TaskOutput } from "../output/task-output.ts";
import { copierFor } from "../runtimes/no-code.ts";
import { reduceStage } from "../runtimes/streaming/reducer.ts";
import { Fetcher, SHUFFLE_SHARE, type ShuffleLink } from "../shuffle/fetcher.ts";
import { SegmentStore } from "../shuffle/segment-store.ts";

/** The share of a reducer's memory through which it reads the segments that went to disk. */
export const MERGE_SHARE = 1 / 16;
const PROGRESS_STEPS = 200;

type Context = ReduceContext & { key: Key };

export async function runReduce(attempt: Attempt, link: ShuffleLink): Promise<Product> {
  const { arena, config, counts, module, fold } = attempt;
  const memory = arena.take(arena.shuffleBytes);
  const mergeBytes = Math.floor(arena.shuffleBytes * MERGE_SHARE);
  const store = new SegmentStore(memory.slice(mergeBytes, arena.shuffleBytes), attempt.folder);
  const task = {
    maps: config.maps,
    partition: attempt.assignment.attempt.index,
    compression: config.shuffleCompression,
  };
  const { segments, digest } = await new Fetcher(task, link, store, attempt).run();

  const passes = new MergePasses(memory.slice(0, mergeBytes), attempt);
  const merged = new MeteredRecords(passes.merge(segments), attempt);
  const output = await TaskOutput.open(attempt);
  const ctx: Context = { ...attempt.context, ...attempt.outlets(output), key: null };
  await module.setup?.(ctx);
  const groups = new Groups(
    fold ? new FoldedRecords(merged, fold, attempt) : merged,
    attempt,
    attempt.keyRules,
  );
  const stage = reduceStage(attempt);
  if (stage) await stage(groups, watchingText(attempt, output));
  else if (module.reduce) await reduceGroups(attempt, module.reduce, groups, ctx);
  else copyGroups(groups, copierFor(attempt, output));
  await attempt.seal(ctx);

  passes.close();
  store.close();
  counts.MERGED_MAP_OUTPUTS = segments.length;
  counts.REDUCE_OUTPUT_RECORDS = output.records;
  return { digest, parts: await output.close() };
}

async function reduceGroups(
  attempt: Attempt,
  reduce: NonNullable<UserModule["reduce"]>,
  groups: Groups,
  ctx: Context,
): Promise<void> {
  const { keyRules } = attempt;
  const followKey = (record: RecordView): void => {
    ctx.key = record.key();
  };
  const listener: ValueListener = {
    onRecord: keyRules.groupBy === undefined ? undefined : followKey,
    onFault: (error) => attempt.noteFault(error),
  };
  const describeKey = (): string => `the key ${clip(toJson(ctx.key), 200)}`;
  for (let first = groups.nextGroup(); first !== undefined; first = groups.nextGroup()) {
    ctx.key = first.key();
    attempt.place = describeKey;
    const result = reduce(groupKey(ctx.key, keyRules), new GroupValues(groups, listener), ctx);
    if (isThenable(result)) await result;
    attempt.throwIfFaulted();
    attempt.place = undefined;
  }
}

function copyGroups(groups: Groups, copy: (record: RecordView) => void): void {
  while (groups.nextGroup() !== undefined) {
    for (let record = groups.nextRecord(); record !== undefined; record = groups.nextRecord()) copy(record);
  }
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
