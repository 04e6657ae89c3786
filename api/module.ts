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

/** A file's `name=value` folders, decoded. Hive's folder for a missing value gives null. */
export type Partition = Readonly<Record<string, string | null>>;

export interface InputPosition {
  /** The `name` of the entry in `spec.input`, if it has one. */
  readonly name: string | undefined;
  readonly path: string;
  /** Where the record starts in its file, in bytes. Under an `inputFormat`, its number in its split. */
  readonly offset: number;
  /** The folders below the entry's path. Every job gives it, and a test that builds a context by hand need not. */
  readonly partition?: Partition;
}

/** What `emit` was given, as a later step gets it. `value` is undefined where there was none. */
export interface Pair<K = Key, V = Value | undefined> {
  readonly key: K;
  readonly value: V;
}

type AnyPair = Pair<unknown, unknown>;
type ValueArgument<V> = undefined extends V ? [value?: V] : [value: V];

export interface StepInfo {
  /** `main` in a job without `steps`. */
  readonly name: string;
  /** From 0, and 0 outside a loop. */
  readonly round: number;
}

/** What a task knows of its job's steps. `Broadcast` has the type of the records of each name. */
export interface StepAccess<Broadcast = Record<string, unknown>> {
  readonly step: StepInfo;
  /** By step and name: the group `user` of each step's latest run, as it stood when this step and round began. */
  readonly counters: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** The records of an entry of the step's `broadcast`, as `map` would get them, in order. */
  read<Name extends keyof Broadcast & string>(name: Name): AsyncIterable<Broadcast[Name]>;
}

/** What outlives an attempt. */
export interface SharedAccess {
  /**
   * Calls `make` once in a task's process, and gives later attempts of the same step and round its value, such as a model or a
   * pool of connections. A promise that is rejected is not kept.
   */
  shared<Shared>(name: string, make: () => Shared): Shared;
}

interface TaskContext<Params, Emitted extends AnyPair, Row> {
  readonly role: "map" | "reduce";
  readonly task: TaskInfo;
  /** `spec.params`. */
  readonly params: Params;
  /** Passes a record on. Its key and value are copied, so they may be changed afterwards. */
  emit(key: Emitted["key"], ...value: ValueArgument<Emitted["value"]>): void;
  /** Writes a row without a key, optionally into a folder of the output. Only a step's last stage can. */
  write(row: Row, options?: { folder?: string }): void;
  /** Adds to a counter. Only the attempt that wins a task is counted. */
  count(name: string, amount?: number, group?: string): void;
  /** Says that the attempt is alive, during long work that reads, emits and counts nothing. */
  progress(): void;
}

/**
 * Every job gives `step`, `counters`, `read` and `shared`. They are optional here, so that a test which builds a context by hand
 * need not have them. To use them, type the functions with `Step`, or the context as `MapContext & StepAccess & SharedAccess`.
 */
export interface Context<Params = Record<string, unknown>>
  extends TaskContext<Params, Pair, Value>,
    Partial<StepAccess & SharedAccess> {}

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

/** Used where there is no `map`. `ctx.input` is that of the first record. */
export type BatchMapper<Input = string, Params = Record<string, unknown>> = (
  records: Input[],
  ctx: MapContext<Params> & StepAccess & SharedAccess,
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

/** What flows through a step. Each field may be left out. */
export interface StepTypes {
  /** What `map` gets. For an earlier step's result, that is `ResultOf<typeof step>`. Default: a string. */
  input?: unknown;
  /** The `Pair` that `map` emits, and so what `combine` and `reduce` get. Default: `output`. */
  mapOutput?: Pair;
  /** Under `sort.groupBy`: the start of the key, which `reduce` gets. */
  group?: Key;
  /** The `Pair` that `reduce` emits. Default: `mapOutput`. */
  output?: Pair;
  /** What the step gives to `ctx.write`. A step that also emits to the next declares `output` too. */
  row?: Value;
  /** By name, the records that `ctx.read` gives. */
  broadcast?: object;
  params?: object;
}

/** A misspelt field would silently loosen the types, so it is refused. */
type OnlyStepTypes<Types> = { [Name in keyof Types]: Name extends keyof StepTypes ? StepTypes[Name] : never };
type Field<Types, Name extends keyof StepTypes, Default> = Name extends keyof Types ? Types[Name] : Default;
type PairField<Types, First extends keyof StepTypes, Second extends keyof StepTypes> = Extract<
  Field<Types, First, Field<Types, Second, Pair>>,
  AnyPair
>;
type MapOutput<Types> = PairField<Types, "mapOutput", "output">;
type Output<Types> = PairField<Types, "output", "mapOutput">;

/** A step that declares its pairs and no rows writes none, since the next step would not expect them. */
type RowOf<Types> = Field<
  Types,
  "row",
  [keyof Types & ("output" | "mapOutput")] extends [never] ? Value : never
>;

interface StepContext<Types, Emitted extends AnyPair>
  extends TaskContext<Field<Types, "params", Record<string, unknown>>, Emitted, RowOf<Types>>,
    StepAccess<Field<Types, "broadcast", Record<string, unknown>>>,
    SharedAccess {}

export interface StepMapContext<Types> extends StepContext<Types, MapOutput<Types>> {
  readonly role: "map";
  /** Where the current record comes from. For an earlier step's result, `name` is that step's. */
  readonly input: InputPosition & { readonly partition: Partition };
}

export interface StepReduceContext<Types> extends StepContext<Types, Output<Types>> {
  readonly role: "reduce";
  /** The whole key of the current value, of which `sort.groupBy` gives `reduce` only the start. */
  readonly key: MapOutput<Types>["key"];
}

type StepHook<Types> = (ctx: StepMapContext<Types> | StepReduceContext<Types>) => void | Promise<void>;

interface StepFunctions<Types> {
  setup?: StepHook<Types>;
  map?: (record: Field<Types, "input", string>, ctx: StepMapContext<Types>) => void | Promise<void>;
  mapBatch?: (records: Field<Types, "input", string>[], ctx: StepMapContext<Types>) => void | Promise<void>;
  combine?: Combiner<MapOutput<Types>["value"]>;
  partition?: Partitioner<MapOutput<Types>["key"]>;
  reduce?: (
    key: Field<Types, "group", MapOutput<Types>["key"]>,
    values: IterableIterator<MapOutput<Types>["value"]>,
    ctx: StepReduceContext<Types>,
  ) => void | Promise<void>;
  cleanup?: StepHook<Types>;
}

/** A function may be left out only where what it would get is also what it would emit. */
type RequiredUnlessSame<Types, Name extends "map" | "mapBatch" | "reduce", Gets, Emits> = [Gets] extends [
  Emits,
]
  ? unknown
  : Required<Pick<StepFunctions<Types>, Name>>;

/** The functions of one step, each of which gets what the one before emits. */
export type Step<Types extends OnlyStepTypes<Types> = Record<never, never>> = StepFunctions<Types> &
  (
    | RequiredUnlessSame<Types, "map", Field<Types, "input", never>, MapOutput<Types>>
    | RequiredUnlessSame<Types, "mapBatch", Field<Types, "input", never>, MapOutput<Types>>
  ) &
  RequiredUnlessSame<Types, "reduce", MapOutput<Types>, Output<Types>>;

/** The records that a later step gets from this one, in `map` or from `ctx.read`. */
export type ResultOf<Earlier> =
  Earlier extends StepFunctions<infer Types>
    ? Field<Types, "row", never> | Field<Types, "output", "row" extends keyof Types ? never : Output<Types>>
    : never;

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
  /** A file's bytes as they are stored, on any storage. `end` is the first byte that is left out. */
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

/** An entry of `spec.steps`. Its fields about pods, retries and splits are accepted, and have no effect. */
export interface InMemoryStep {
  name: string;
  from?: readonly string[];
  broadcast?: readonly string[];
  repeat?: { maxRounds: number; while?: string; above?: number; since?: string; replaces?: string };
  params?: object;
  sort?: InMemoryOptions["sort"] & { total?: boolean };
  /** `tasks: 0` skips the sort, `combine` and `reduce`. Any other number runs one reducer. */
  reduce?: { tasks?: number };
  /** Of its fields, only `batchSize` has an effect. */
  map?: object;
  /** The step's own module, already imported. */
  module?: object;
}

/** The records; or those of each `name` of `spec.input`; or, under a name, those of each file by its `ctx.input.path`. */
export type InMemoryInput =
  Iterable<unknown> | Record<string, Iterable<unknown> | Record<string, Iterable<unknown>>>;

export interface InMemoryOptions {
  /** `spec.steps`. The module then exports an object for each. */
  steps?: readonly InMemoryStep[];
  /** `spec.params`. */
  params?: object;
  /** `spec.sort`. */
  sort?: { groupBy?: number; order?: readonly ("asc" | "desc")[] };
  /** `spec.map.batchSize`. */
  batchSize?: number;
  /** Skips the sort, `combine` and `reduce`, as `reduce.tasks: 0` does. */
  mapOnly?: boolean;
  /** Adds the `name=value` folders of each file's path to its objects, as `partitions: true` on each input does. */
  partitions?: boolean;
}

export interface InMemoryResult {
  /** What the last stage emitted, in order. */
  output: [key: Key, value?: Value][];
  /** What the last stage gave to `ctx.write`. */
  rows: { row: Value; folder?: string }[];
  /** By group and name, summed over all steps and rounds. */
  counters: Record<string, Record<string, number>>;
}

/**
 * Runs a module's `map` or `mapBatch`, `combine`, `reduce`, `setup` and `cleanup` in this process, for a unit test. Keys and values
 * are checked, copied, sorted and grouped as in a job with one reducer.
 */
export declare function runInMemory(
  module: object,
  input: InMemoryInput,
  options?: InMemoryOptions,
): Promise<InMemoryResult>;
