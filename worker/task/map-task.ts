import type { InputPosition, MapContext } from "../../api/module.ts";
import type { Attempt, Emitter, Product } from "../attempt/attempt.ts";
import { watchingText } from "../attempt/stray-bytes.ts";
import type { UserModule } from "../attempt/user-module.ts";
import { Collector } from "../engine/collector.ts";
import { originOf, type RecordTaker, readSplit } from "../input/read-split.ts";
import { stageLeftFiles } from "../output/left-files.ts";
import { Stager } from "../output/stager.ts";
import { TaskOutput } from "../output/task-output.ts";
import { GuardedMap } from "../runtimes/javascript/guarded-map.ts";
import { withoutMap } from "../runtimes/no-code.ts";
import { inWords } from "../runtimes/streaming/framing/choose.ts";
import { mapByCommand, mapByIdentity } from "../runtimes/streaming/mapper.ts";
import { combineStage } from "../runtimes/streaming/reducer.ts";
import { combineOutput } from "./combine-output.ts";

type Context = MapContext & { input: { -readonly [Name in keyof InputPosition]: InputPosition[Name] } };

/** Runs a map into `outputPath` for the shuffle or, in a job without reducers, into a part. */
export async function runMap(attempt: Attempt, outputPath: string): Promise<Product> {
  const product = await (attempt.config.reducers === 0
    ? mapToPart(attempt)
    : mapToShuffle(attempt, outputPath));
  return { ...product, badRecord: attempt.badRecords.last };
}

async function mapToPart(attempt: Attempt): Promise<Product> {
  const output = await TaskOutput.open(attempt);
  await mapSplit(attempt, output);
  attempt.counts.MAP_OUTPUT_RECORDS = output.records;
  return { parts: await output.close() };
}

async function mapToShuffle(attempt: Attempt, outputPath: string): Promise<Product> {
  const { config, module, arena, keyRules: rules } = attempt;
  const memory = arena.take(config.sortBufferBytes);
  const options = {
    memory,
    reducers: config.reducers,
    fold: attempt.fold,
    partition: module.partition,
    rules,
  };
  const collector = new Collector(options, attempt);
  await mapSplit(attempt, collector);
  const stage = combineStage(attempt);
  const digest = stage
    ? await combineOutput(attempt, collector, stage, outputPath)
    : collector.finish(outputPath);
  const stager = new Stager(attempt);
  await stageLeftFiles(attempt.folder, stager);
  return { digest, parts: stager.parts, observations: collector.observations };
}

/** Runs the job's code on the attempt's split, from `setup` to `cleanup`. */
export async function mapSplit(attempt: Attempt, emitter: Emitter): Promise<void> {
  const { commands, streaming, reducers, concurrency, maxBadRecords } = attempt.config;
  const { map, setup } = attempt.module;
  const input = { ...originOf(attempt), offset: attempt.assignment.pieces[0]?.start ?? 0 };
  const ctx: Context = { ...attempt.context, ...attempt.outlets(emitter), input };
  await setup?.(ctx);
  if (commands.map) {
    const sink = watchingText(attempt, emitter);
    await mapByCommand(attempt, commands.map, reducers === 0 ? inWords(streaming.map?.output, sink) : sink);
  } else if (streaming.map?.identity) {
    await mapByIdentity(attempt, watchingText(attempt, emitter));
  } else if (map && (concurrency > 1 || maxBadRecords > 0)) {
    const guarded = new GuardedMap(attempt, map, ctx, emitter);
    await readSplit(attempt, guarded);
    await guarded.finish();
  } else {
    await readSplit(attempt, map ? plainMap(map, ctx) : withoutMap(attempt, emitter));
  }
  await attempt.seal(ctx);
}

function plainMap(map: NonNullable<UserModule["map"]>, ctx: Context): RecordTaker {
  return {
    onPiece: (origin) => {
      ctx.input = { ...origin, offset: 0 };
    },
    take: (reader) => {
      ctx.input.offset = reader.offset;
      return map(reader.record(), ctx);
    },
  };
}
