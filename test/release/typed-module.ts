/** Uses every type of the released `index.d.ts`. It must pass `tsc` as it stands, in every later release. */
import {
  type Combiner,
  type Context,
  type FormatContext,
  type Hook,
  type InMemoryOptions,
  type InMemoryResult,
  type InputFile,
  type InputFormat,
  type InputPosition,
  type Key,
  type MapContext,
  type Mapper,
  type OutputFormat,
  type Partitioner,
  type PartSink,
  type PartWriter,
  type ReduceContext,
  type Reducer,
  runInMemory,
  type SplitsContext,
  type TaskInfo,
  type Value,
} from "mapreduce-operator";

interface Params {
  factor: number;
}

export const setup: Hook<Params> = (ctx) => ctx.count(ctx.role, ctx.params.factor, "setups");
export const combine: Combiner<number> = (a, b) => a + b;
export const partition: Partitioner<string> = (key, reducers) => key.length % reducers;

export const map: Mapper<{ word: string }, Params> = ({ word }, ctx) => {
  ctx.emit(word);
  ctx.emit([word, 1n, null], undefined);
  ctx.emit(ctx.input.path, { factor: ctx.params.factor });
};

export const reduce: Reducer<string, number, Params> = async (key, values, ctx: ReduceContext<Params>) => {
  ctx.write({ key, whole: ctx.key, first: values.next().value }, { folder: "all" });
};

export const inputFormat: InputFormat<InputFile, Uint8Array, Params> = {
  splits: (ctx: SplitsContext<Params>) => ctx.files,
  read: (split, ctx: FormatContext<Params>) => ctx.open(split.path, { end: split.sizeBytes }),
};

export const outputFormat: OutputFormat<string, number, Params> = {
  open: (sink: PartSink, ctx): PartWriter<string, number> => ({
    write: (key, value) => sink.write(`${ctx.task.id} ${key} ${value}\n`),
  }),
};

export function emitAll<Settings>(ctx: Context<Settings>, pairs: Parameters<Context["emit"]>[]): void {
  for (const pair of pairs) ctx.emit(...pair);
}

/** A unit test may build its context by hand. */
export async function test(): Promise<InMemoryResult["output"]> {
  const emitted: [Key, Value | undefined][] = [];
  const task: TaskInfo = { index: 0, attempt: 0, id: "map-0-0-0" };
  const input: InputPosition = { name: undefined, path: "in", offset: 0 };
  const ctx: MapContext<Params> = {
    role: "map",
    task,
    input,
    params: { factor: 2 },
    emit: (key, value) => emitted.push([key, value]),
    write: () => {},
    count: () => {},
    progress: () => {},
  };
  await map({ word: "a" }, ctx);
  const options: InMemoryOptions = {
    params: ctx.params,
    sort: { groupBy: 1, order: ["desc"] },
    mapOnly: true,
  };
  const { output } = await runInMemory({ map }, { words: [{ word: "a" }] }, options);
  const expected: InMemoryResult = {
    output,
    rows: [{ row: 1, folder: "all" }],
    counters: { user: { a: 1 } },
  };
  return expected.output;
}
