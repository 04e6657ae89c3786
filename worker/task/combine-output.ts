import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { KIB } from "../../api/limits.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { Collector } from "../engine/collector.ts";
import { zeroCounts } from "../engine/counts.ts";
import { UnbatchedRecords } from "../engine/encoding/batch.ts";
import { Block } from "../engine/encoding/block.ts";
import { Groups } from "../engine/groups.ts";
import { withoutDefinitions } from "../engine/layout-records.ts";
import { readSegment } from "../engine/merge/segment-cursor.ts";
import { findSegment } from "../engine/output-index.ts";
import type { Combiner } from "../runtimes/runtime.ts";

const window = Block.fixed(256 * KIB);

/**
 * Passes each partition of a map's sorted output through a combiner, once. What it prints is sorted again, so it may
 * print in any order. Returns the digest of the result.
 */
export async function combineOutput(
  attempt: Attempt,
  collected: Collector,
  combiner: Combiner,
): Promise<number> {
  const { config, folder, progress, counts, keyRules } = attempt;
  const sortedPath = join(folder, "uncombined");
  collected.finish(sortedPath);

  const workspace = { folder, progress, counts: zeroCounts(), resumesVersion1: config.resumesVersion1 };
  const fd = openSync(sortedPath, "r");
  let partition = 0;
  const rules = { ...keyRules, partition: () => partition };
  const memory = Block.arena(config.sortBufferBytes);
  const combined = new Collector({ memory, reducers: config.reducers, rules }, workspace);
  for (; partition < config.reducers; partition++) {
    const segment = findSegment(fd, config.reducers, partition);
    if (!segment) throw new Error("a spill on this worker's disk is damaged; check the node's disk");
    if (segment.sizeBytes === 0) continue;
    const records = new UnbatchedRecords(withoutDefinitions(readSegment(segment, window)));
    await combiner(new Groups(records, workspace, keyRules), combined);
  }
  closeSync(fd);
  const digest = combined.finish(attempt.outputPath);

  counts.COMBINE_INPUT_RECORDS = counts.MAP_OUTPUT_RECORDS;
  counts.COMBINE_OUTPUT_RECORDS = workspace.counts.MAP_OUTPUT_RECORDS;
  counts.MAP_OUTPUT_MATERIALIZED_BYTES = workspace.counts.MAP_OUTPUT_MATERIALIZED_BYTES;
  counts.SPILLED_RECORDS += workspace.counts.SPILLED_RECORDS;
  return digest;
}
