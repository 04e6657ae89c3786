import type { MapContext, ReduceContext, StepAccess } from "../../api/module.ts";
import type { Attempt, Emitter } from "../attempt/attempt.ts";
import type { FieldSink } from "../engine/field.ts";
import type { Groups } from "../engine/groups.ts";
import type { TaskOutput } from "../output/task-output.ts";

type Mutable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

/** The engine moves these on from record to record. */
export type LiveMapContext = MapContext & StepAccess & { input: Mutable<MapContext["input"]> };
export type LiveReduceContext = StepAccess & Mutable<ReduceContext>;

/** Reads the attempt's split, and emits what comes of it. */
export type Mapper = (emitter: Emitter, ctx: LiveMapContext) => Promise<void>;
/** Shortens one partition of a map's sorted output. */
export type Combiner = (groups: Groups, sink: FieldSink) => Promise<void> | void;
export type Reducer = (groups: Groups, output: TaskOutput, ctx: LiveReduceContext) => Promise<void> | void;

/** One way of running users' code. Each method gives nothing if the attempt's step has no such code of this kind. */
export interface Runtime {
  mapper(attempt: Attempt): Mapper | undefined;
  combiner?(attempt: Attempt): Combiner | undefined;
  reducer(attempt: Attempt): Reducer | undefined;
}
