import { DEFAULT_BATCH_SIZE } from "../../../api/defaults.ts";
import { clip } from "../../../api/limits.ts";
import type { InputSpec } from "../../../api/spec/input.ts";
import type { Attempt, Emitter } from "../../attempt/attempt.ts";
import { isThenable, type UserModule } from "../../attempt/user-module.ts";
import { toJson } from "../../engine/encoding/json.ts";
import { type Groups, GroupValues, type ValueListener } from "../../engine/groups.ts";
import { groupKey } from "../../engine/sort/key-rules.ts";
import type { UsedFields } from "../../formats/record-reader.ts";
import { entryOf } from "../../input/pieces.ts";
import { type RecordTaker, readSplit } from "../../input/read-split.ts";
import type { LiveMapContext, LiveReduceContext, Runtime } from "../runtime.ts";
import { Caller } from "./caller.ts";
import { CurrentKey } from "./current-key.ts";
import { GuardedMap } from "./guarded-map.ts";
import { sourceOf } from "./load-module.ts";

type MapFunction = NonNullable<UserModule["map"]>;
type ReduceFunction = NonNullable<UserModule["reduce"]>;

const PROJECTING_FORMATS: readonly InputSpec["format"][] = ["parquet", "csv", "jsonl", "json"];

/** A module's functions. Its `combine` needs no pass of its own, since the engine folds with it as records arrive. */
export const javascript: Runtime = {
  mapper: (attempt) => {
    const { map, mapBatch } = attempt.module;
    if (map) return (emitter, ctx) => mapRecords(attempt, map, emitter, ctx);
    const batchSize = attempt.config.batchSize ?? DEFAULT_BATCH_SIZE;
    return (
      mapBatch &&
      ((emitter, ctx) => mapGuarded(attempt, new Caller(attempt, mapBatch, ctx, emitter), batchSize))
    );
  },
  reducer: (attempt) => {
    const { reduce } = attempt.module;
    return reduce && ((groups, _output, ctx) => reduceGroups(attempt, reduce, groups, ctx));
  },
};

async function mapRecords(
  attempt: Attempt,
  map: MapFunction,
  emitter: Emitter,
  ctx: LiveMapContext,
): Promise<void> {
  const { concurrency, maxBadRecords, callAttempts = 1, callsPerSecond } = attempt.config;
  if (concurrency === 1 && maxBadRecords === 0 && callAttempts === 1 && callsPerSecond === undefined)
    return readSplit(attempt, { ...plainMap(map, ctx), usedFields: await fieldsUsedBy(map, attempt) });
  return mapGuarded(attempt, new Caller(attempt, ([record], own) => map(record, own), ctx, emitter), 1);
}

async function mapGuarded(attempt: Attempt, caller: Caller, batchSize: number): Promise<void> {
  const guarded = new GuardedMap(attempt, caller, batchSize);
  await readSplit(attempt, guarded);
  await guarded.finish();
}

/** The parser is loaded only for the formats that can leave fields out. */
async function fieldsUsedBy(
  map: MapFunction,
  { config, assignment }: Attempt,
): Promise<UsedFields | undefined> {
  const formats = assignment.pieces.map((piece) => entryOf(config, piece).format);
  if (!formats.some((format) => PROJECTING_FORMATS.includes(format))) return undefined;
  return (await import("./used-fields.ts")).usedFieldsOf(sourceOf(map));
}

function plainMap(map: MapFunction, ctx: LiveMapContext): RecordTaker {
  return {
    hasContext: true,
    onPiece: (origin) => {
      ctx.input = { ...origin, offset: 0 };
    },
    take: (reader) => {
      ctx.input.offset = reader.offset;
      return map(reader.record(), ctx);
    },
  };
}

async function reduceGroups(
  attempt: Attempt,
  reduce: ReduceFunction,
  groups: Groups,
  ctx: LiveReduceContext,
): Promise<void> {
  const { keyRules } = attempt;
  const currentKey = keyRules.groupBy === undefined ? undefined : new CurrentKey(ctx);
  const listener: ValueListener = {
    onRecord: currentKey && ((record) => currentKey.follow(record)),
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
