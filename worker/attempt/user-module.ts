import { join } from "node:path";
import type { Context, FormatContext, Key, PartSink, SplitsContext } from "../../api/module.ts";
import type { FunctionName } from "../../api/names.ts";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import type { Groups } from "../engine/groups.ts";
import type { Fold } from "../engine/merge/balanced-fold.ts";

/** A module's exports as the engine sees them: checked to be functions, and trusted for nothing more. */
export interface UserModule {
  map?: (record: unknown, ctx: Context) => unknown;
  mapBatch?: (records: unknown[], ctx: Context) => unknown;
  combine?: Fold;
  partition?: (key: Key, reducers: number) => unknown;
  reduce?: (key: Key, values: IterableIterator<unknown>, ctx: Context) => unknown;
  setup?: (ctx: Context) => unknown;
  cleanup?: (ctx: Context) => unknown;
  /** Set where the functions are in another process, which takes whole streams of records. */
  foreign?: {
    functions: readonly FunctionName[];
    map(): Promise<void>;
    reduce(groups: Groups): Promise<void>;
  };
  inputFormat?: {
    splits?(ctx: SplitsContext): unknown;
    read(split: unknown, ctx: FormatContext): unknown;
  };
  outputFormat?: {
    open(sink: PartSink, ctx: Pick<Context, "role" | "task" | "params" | "count" | "progress">): unknown;
  };
}

/** A module's file in a worker's scratch folder, by its place in the plan. */
export function moduleFileName(place: number): string {
  return place === 0 ? "module.mjs" : `module-${place}.mjs`;
}

/** The same for Python. Each has a folder, where its neighbours lie too, and keeps its name for tracebacks. */
export function pythonFileName(place: number, { name }: CompiledModule): string {
  return join(`python-${place}`, name.endsWith(".py") ? name : "job.py");
}

/** Asked before each `await`, so that synchronous code pays for no promise. */
export function isThenable(result: unknown): result is PromiseLike<unknown> {
  return result !== undefined && typeof (result as PromiseLike<unknown> | null)?.then === "function";
}
