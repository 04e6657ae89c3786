/** The types of a job's module. This file is the package's `index.d.ts`, so it holds declarations alone. */

/** Keys sort by type in this order, then by value. Numbers and bigints are one type; NaN is refused. */
export type Key = null | boolean | number | bigint | string | Uint8Array | readonly Key[];

/** JSON data, in which bigints and bytes may also stand. */
export type Value = null | boolean | number | bigint | string | Uint8Array | object;

export interface TaskInfo {
  /** The task's number among those of its role, from 0. In the last stage it is the number of the part. */
  readonly index: number;
  /** Which try this is, from 0. */
  readonly attempt: number;
  /** A name that no other attempt of the job has. */
  readonly id: string;
}

export interface InputPosition {
  /** The `name` of the entry in `spec.input`, if it has one. */
  readonly name: string | undefined;
  readonly path: string;
  /** Where the record starts in its file, in bytes. Under an `inputFormat`, its number in its split. */
  readonly offset: number;
}

export interface Context<Params = Record<string, unknown>> {
  readonly role: "map" | "reduce";
  readonly task: TaskInfo;
  /** `spec.params`. */
  readonly params: Params;
  /** Passes a record on. Its key and value are copied, so they may be changed afterwards. */
  emit(key: Key, value?: Value): void;
  /** Writes a row without a key, optionally into a folder of the output. Only the job's last stage can. */
  write(row: Value, options?: { folder?: string }): void;
  /** Adds to a counter. Only the attempt that wins a task is counted. */
  count(name: string, amount?: number, group?: string): void;
  /** Says that the attempt is alive, during long work that reads, emits and counts nothing. */
  progress(): void;
}

export interface MapContext<Params = Record<string, unknown>> extends Context<Params> {
  /** Where the current record comes from. */
  readonly input: InputPosition;
}

export interface ReduceContext<Params = Record<string, unknown>> extends Context<Params> {
  /** The whole key of the current value, of which `sort.groupBy` gives `reduce` only the start. */
  readonly key: Key;
}

export type Mapper<Input = string, Params = Record<string, unknown>> = (
  record: Input,
  ctx: MapContext<Params>,
) => void | Promise<void>;

/** An associative fold over the values of one key. It need not be commutative. */
export type Combiner<V = Value> = (a: V, b: V) => V;

/** Returns a whole number from 0 to `reducers - 1`. */
export type Partitioner<K = Key> = (key: K, reducers: number) => number;

/** `values` arrive in input order and can be read once. */
export type Reducer<K = Key, V = Value, Params = Record<string, unknown>> = (
  key: K,
  values: IterableIterator<V>,
  ctx: ReduceContext<Params>,
) => void | Promise<void>;

/** `setup` and `cleanup`, which run once for each attempt of either role. */
export type Hook<Params = Record<string, unknown>> = (ctx: Context<Params>) => void | Promise<void>;

export interface InputFile {
  /** The `name` of its entry in `spec.input`, if it has one. */
  readonly name: string | undefined;
  readonly path: string;
  readonly sizeBytes: number;
}

export interface FormatContext<Params = Record<string, unknown>> {
  readonly params: Params;
  /** The entries of `spec.input`. Their paths need not be files. */
  readonly inputs: readonly Omit<InputFile, "sizeBytes">[];
  /** A file's bytes as they are stored, on a volume, in S3 or in HDFS. `end` is the first byte that is left out. */
  open(path: string, range?: { start?: number; end?: number }): AsyncIterable<Uint8Array>;
  progress(): void;
}

export interface SplitsContext<Params = Record<string, unknown>> extends FormatContext<Params> {
  /** The files that `spec.input` matches, in input order. */
  readonly files: readonly InputFile[];
}

type Many<Item> = Iterable<Item> | AsyncIterable<Item>;

/** A split is JSON. Its `hosts` name the nodes that hold its data; its `name` and `path` become those of `ctx.input`. */
export interface InputFormat<Split = InputFile, Item = unknown, Params = Record<string, unknown>> {
  /** Runs on a worker, before any map. Each split is one map task. Default: each file is a split. */
  splits?(ctx: SplitsContext<Params>): Many<Split> | Promise<Many<Split>>;
  read(split: Split, ctx: FormatContext<Params>): Many<Item> | Promise<Many<Item>>;
}

/** One part of the output, which nobody sees before the job commits. */
export interface PartSink {
  write(data: string | Uint8Array): void;
}

export interface PartWriter<K = Key, V = Value> {
  /** A row of `ctx.write` has no key. */
  write(key: K | undefined, value: V): void | Promise<void>;
  close?(): void | Promise<void>;
}

export interface OutputFormat<K = Key, V = Value, Params = Record<string, unknown>> {
  /** Runs for each part, once the task has made all of its records. */
  open(
    sink: PartSink,
    ctx: Pick<Context<Params>, "role" | "task" | "params" | "count" | "progress">,
  ): PartWriter<K, V> | Promise<PartWriter<K, V>>;
}

export interface InMemoryOptions {
  /** `spec.params`. */
  params?: object;
  /** `spec.sort`. */
  sort?: { groupBy?: number; order?: readonly ("asc" | "desc")[] };
  /** Skips the sort, `combine` and `reduce`, as `reduce.tasks: 0` does. */
  mapOnly?: boolean;
}

export interface InMemoryResult {
  /** What the last stage emitted, in order. */
  output: [key: Key, value?: Value][];
  /** What the last stage gave to `ctx.write`. */
  rows: { row: Value; folder?: string }[];
  /** By group and name. */
  counters: Record<string, Record<string, number>>;
}

/**
 * Runs a module's `map`, `combine`, `reduce`, `setup` and `cleanup` in this process, for a unit test. Keys and values
 * are checked, copied, sorted and grouped as in a job with one reducer. `input` is the records, or a list of them for
 * each `name` of `spec.input`.
 */
export declare function runInMemory(
  module: object,
  input: Iterable<unknown> | Record<string, Iterable<unknown>>,
  options?: InMemoryOptions,
): Promise<InMemoryResult>;
