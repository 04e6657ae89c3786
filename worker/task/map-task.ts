import type { InputPosition, MapContext } from "../../api/module.ts";
import type { Piece, TaskResult } from "../../api/protocol/task.ts";
import { Collector } from "../engine/collector.ts";
import { Field } from "../engine/field.ts";
import { inWords } from "../streaming/framing/choose.ts";
import { mapByCommand, mapByIdentity } from "../streaming/map-stage.ts";
import { combineStage } from "../streaming/reduce-stage.ts";
import type { Attempt, Emitter } from "./attempt.ts";
import { combineOutput } from "./combine-output.ts";
import { openPart } from "./part.ts";
import { type RecordTaker, readSplit } from "./read-split.ts";

type Position = { -readonly [Name in keyof InputPosition]: InputPosition[Name] };
type Context = MapContext & { input: Position };

/** Runs a map into `outputPath` for the shuffle or, in a job without reducers, into a part. */
export async function runMap(attempt: Attempt, outputPath: string): Promise<Omit<TaskResult, "counters">> {
  const { config, module, arena, counts, keyRules: rules } = attempt;
  if (config.reducers === 0) {
    const part = await openPart(attempt);
    await mapSplit(attempt, part.writer);
    counts.MAP_OUTPUT_RECORDS = part.writer.records;
    return { digest: 0, parts: await part.close(), observations: [] };
  }
  const memory = arena.take(config.sortBufferBytes);
  const options = {
    memory,
    reducers: config.reducers,
    fold: module.combine,
    partition: module.partition,
    rules,
  };
  const collector = new Collector(options, attempt);
  await mapSplit(attempt, collector);
  const stage = combineStage(attempt);
  const digest = stage
    ? await combineOutput(attempt, collector, stage, outputPath)
    : collector.finish(outputPath);
  return { digest, parts: [], observations: collector.observations };
}

async function mapSplit(attempt: Attempt, emitter: Emitter): Promise<void> {
  const { commands, streaming, reducers } = attempt.config;
  const ctx: Context = {
    ...attempt.context(emitter),
    input: positionOf(attempt, attempt.assignment.pieces[0]),
  };
  await attempt.module.setup?.(ctx);
  if (commands.map) {
    await mapByCommand(
      attempt,
      commands.map,
      reducers === 0 ? inWords(streaming.map?.output, emitter) : emitter,
    );
  } else if (streaming.map?.identity) {
    await mapByIdentity(attempt, emitter);
  } else {
    await readSplit(attempt, moduleTaker(attempt, ctx) ?? linesAsKeys(emitter));
  }
  await attempt.seal(ctx);
}

function moduleTaker(attempt: Attempt, ctx: Context): RecordTaker | undefined {
  const { map } = attempt.module;
  if (!map) return undefined;
  return {
    onPiece: (piece) => {
      ctx.input = positionOf(attempt, piece);
    },
    take: (reader) => {
      ctx.input.offset = reader.offset;
      return map(reader.record(), ctx);
    },
  };
}

function linesAsKeys(emitter: Emitter): RecordTaker {
  const [line, noValue] = [new Field(), new Field()];
  return {
    take: (reader) => {
      reader.line(line);
      emitter.put(line, noValue);
    },
  };
}

function positionOf({ config }: Attempt, piece: Piece | undefined): Position {
  return { name: config.inputs[piece?.input ?? 0]?.name, path: piece?.path ?? "", offset: piece?.start ?? 0 };
}
