import type { Attempt, Emitter, Product } from "../attempt/attempt.ts";
import { Collector } from "../engine/collector.ts";
import { Block } from "../engine/encoding/block.ts";
import { originOf } from "../input/read-split.ts";
import { stageLeftFiles } from "../output/left-files.ts";
import { openOutput } from "../output/open-output.ts";
import { Stager } from "../output/stager.ts";
import { combinerOf, mapperOf } from "../runtimes/choose.ts";
import { combineOutput } from "./combine-output.ts";
import { contextOf } from "./context.ts";

/** Runs a map into the shuffle or, in a step without reducers, into a part of the step's result. */
export async function runMap(attempt: Attempt): Promise<Product> {
  const product = await (attempt.config.reducers === 0 ? mapToPart(attempt) : mapToShuffle(attempt));
  return { ...product, badRecord: attempt.badRecords.last };
}

async function mapToPart(attempt: Attempt): Promise<Product> {
  const output = await openOutput(attempt);
  await mapSplit(attempt, output);
  attempt.counts.MAP_OUTPUT_RECORDS = output.records;
  return output.close();
}

async function mapToShuffle(attempt: Attempt): Promise<Product> {
  const { config, module, keyRules: rules, fold } = attempt;
  const memory = Block.arena(config.sortBufferBytes);
  const collector = new Collector(
    { memory, reducers: config.reducers, fold, partition: module.partition, rules },
    attempt,
  );
  await mapSplit(attempt, collector);
  const combiner = combinerOf(attempt);
  const digest = combiner
    ? await combineOutput(attempt, collector, combiner)
    : collector.finish(attempt.outputPath);
  const stager = new Stager(attempt);
  await stageLeftFiles(attempt.folder, stager);
  return { digest, parts: await stager.finish(), observations: collector.observations };
}

/** Runs the step's code on the attempt's split, from `setup` to `cleanup`. */
export async function mapSplit(attempt: Attempt, emitter: Emitter): Promise<void> {
  const input = { ...originOf(attempt), offset: attempt.assignment.pieces[0]?.start ?? 0 };
  const ctx = { ...contextOf(attempt, emitter), input };
  await attempt.module.setup?.(ctx);
  await mapperOf(attempt)(emitter, ctx);
  await attempt.seal(ctx);
}
