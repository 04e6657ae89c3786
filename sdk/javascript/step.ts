/** One round of one step: a map task for each thing that it reads, and one reducer. */

import type { CounterRow } from "../../api/counters.ts";
import type { Context, Key, Partition, StepAccess, Value } from "../../api/module.ts";
import type { Role } from "../../api/names.ts";
import { NO_PARTITION } from "../../platform/partitions.ts";
import { attemptId, stageId } from "../../platform/task-names.ts";
import { folderIn } from "../../worker/attempt/folders.ts";
import { UserCounters } from "../../worker/attempt/user-counters.ts";
import type { UserModule } from "../../worker/attempt/user-module.ts";
import { Field } from "../../worker/engine/field.ts";
import { groupKey } from "../../worker/engine/sort/key-rules.ts";
import { SharedValues } from "../../worker/runtimes/javascript/shared-values.ts";
import type { InputFile } from "./inputs.ts";
import { copyOf, type Pair, Shuffle } from "./records.ts";
import type { RunnableStep } from "./runnable-steps.ts";

export type ResultRecord = Pair | { row: Value; folder?: string };

export type Dataset = { name: string | undefined } & (
  | { kind: "input"; files: readonly InputFile[] }
  | { kind: "step"; records: readonly ResultRecord[] }
);

export interface StepInput {
  round: number;
  from: readonly Dataset[];
  broadcast: readonly Dataset[];
  counters: StepAccess["counters"];
}

export interface StepResult {
  records: ResultRecord[];
  counters: CounterRow[];
}

type Outlets = Pick<Context, "emit" | "write">;

/** Wraps a row while it goes through the sort of a step without code, so that it comes out as a row again. */
const ROW_MARK = "\0row";

export async function runStep(step: RunnableStep, input: StepInput): Promise<StepResult> {
  const records: ResultRecord[] = [];
  const counters = new UserCounters();
  const sharedValues = new SharedValues();
  const contextOf = (role: Role, index: number, outlets: Outlets): Context => {
    const stage = stageId({ step: step.idPrefix, round: step.loop && input.round, kind: role });
    return {
      role,
      task: { index, attempt: 0, id: attemptId(stage, index, 0, 0) },
      params: JSON.parse(JSON.stringify(step.params)),
      step: { name: step.name, round: input.round },
      counters: structuredClone(input.counters),
      read: (name) => readBroadcast(name, step, input.broadcast),
      count: (name, amount = 1, group = "user") => counters.add(group, name, amount),
      shared: sharedValues.get,
      progress: () => {},
      ...outlets,
    };
  };

  const shuffle = new Shuffle(step.sort);
  const intoResult = resultOutlets(records, step);
  const mapOutlets = step.isMapOnly ? intoResult : shuffleOutlets(shuffle);
  for (const [index, dataset] of input.from.entries())
    await mapAll(step, dataset, contextOf("map", index, mapOutlets));
  if (!step.isMapOnly) await reduceAll(step.functions, shuffle, contextOf("reduce", 0, intoResult));
  return { records, counters: counters.rows };
}

function filesOf(dataset: Dataset): readonly InputFile[] {
  if (dataset.kind === "input") return dataset.files;
  const asRead = (record: ResultRecord): unknown =>
    "row" in record ? copyOf(null, record.row).value : copyOf(record.key, record.value);
  return [
    { path: dataset.name ?? "input", partition: NO_PARTITION, records: () => dataset.records.map(asRead) },
  ];
}

function readBroadcast(
  name: string,
  step: RunnableStep,
  broadcast: readonly Dataset[],
): AsyncIterable<unknown> {
  const dataset = broadcast.find((each) => each.name === name);
  if (!dataset)
    throw new TypeError(`"${name}" cannot be read here. Add it to the broadcast of the step ${step.name}.`);
  return {
    async *[Symbol.asyncIterator]() {
      for (const file of filesOf(dataset)) yield* file.records();
    },
  };
}

async function mapAll(step: RunnableStep, dataset: Dataset, base: Context): Promise<void> {
  const { functions } = step;
  const files = filesOf(dataset);
  const { path = "input", partition = NO_PARTITION } = files[0] ?? {};
  const ctx = { ...base, input: { name: dataset.name, path, partition, offset: 0 } };
  await functions.setup?.(ctx);
  if (dataset.kind === "step" && !functions.map && !functions.mapBatch) {
    for (const record of dataset.records) passOn(record, step, ctx);
  } else {
    for (const file of files) await mapFile(step, file, ctx);
  }
  await functions.cleanup?.(ctx);
}

async function mapFile(
  { functions, batchSize }: RunnableStep,
  file: InputFile,
  ctx: Context & { input: { path: string; partition: Partition; offset: number } },
): Promise<void> {
  ctx.input.path = file.path;
  ctx.input.partition = file.partition;
  ctx.input.offset = 0;
  const records = [...file.records()];
  const size = !functions.map && functions.mapBatch ? batchSize : 1;
  for (let start = 0; start < records.length; start += size) {
    const batch = records.slice(start, start + size);
    const lengths = batch.map((record) => (typeof record === "string" ? Buffer.byteLength(record) + 1 : 1));
    if (functions.map) await functions.map(batch[0], ctx);
    else if (functions.mapBatch) await functions.mapBatch(batch, ctx);
    else ctx.emit(batch[0] as Key);
    for (const length of lengths) ctx.input.offset += length;
  }
}

/** Without `map`, a pair passes on. A row is sorted by its text, and is its value. */
function passOn(record: ResultRecord, { functions, isMapOnly }: RunnableStep, ctx: Context): void {
  if (!("row" in record)) {
    ctx.emit(record.key, record.value);
  } else if (isMapOnly) {
    ctx.write(record.row);
  } else {
    const text = new Field();
    text.setData(record.row);
    const isSeenByCode = functions.reduce ?? functions.combine;
    ctx.emit(text.toString(), isSeenByCode ? record.row : { [ROW_MARK]: record.row });
  }
}

async function reduceAll(functions: UserModule, shuffle: Shuffle, base: Context): Promise<void> {
  const ctx = { ...base, key: null as Key };
  function* valuesOf(group: Pair[]): Generator<unknown> {
    for (const { key, value } of group) {
      ctx.key = key;
      yield value;
    }
  }
  await functions.setup?.(ctx);
  for (const group of shuffle.groups(functions.combine)) {
    ctx.key = group[0]?.key ?? null;
    const values = valuesOf(group);
    // It has no `return`, so that a loop that breaks can go on later, as in a job.
    const stream: IterableIterator<unknown> = { next: () => values.next(), [Symbol.iterator]: () => stream };
    if (functions.reduce) await functions.reduce(groupKey(ctx.key, shuffle.rules), stream, ctx);
    else for (const pair of group) copyOut(pair, ctx);
    values.return(undefined);
  }
  await functions.cleanup?.(ctx);
}

function copyOut({ key, value }: Pair, ctx: Context): void {
  const fields: Record<string, Value> = Object(value);
  if (Object.hasOwn(fields, ROW_MARK)) ctx.write(fields[ROW_MARK] as Value);
  else ctx.emit(key, value);
}

function shuffleOutlets(shuffle: Shuffle): Outlets {
  return {
    emit: (key, value) => shuffle.add(key, value),
    write: () => {
      throw new TypeError(
        "only the last stage can write. Use emit, or set mapOnly, or a step's reduce.tasks to 0.",
      );
    },
  };
}

function resultOutlets(records: ResultRecord[], { writesOutput }: RunnableStep): Outlets {
  return {
    emit: (key, value) => {
      records.push(copyOf(key, value));
    },
    write: (given, options) => {
      const folder = folderIn(options);
      if (folder !== undefined && !writesOutput)
        throw new TypeError(
          "only a last step that does not repeat can write into a folder. Move that to a later step.",
        );
      const row = copyOf(null, given).value as Value;
      records.push(folder === undefined ? { row } : { row, folder });
    },
  };
}
