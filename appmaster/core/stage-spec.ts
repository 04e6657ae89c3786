/** What the planner tells the core to run, and what the core tells it of how that went. */
import * as z from "zod";
import type { Role } from "../../api/names.ts";
import type { LoopRecord } from "../../api/report.ts";
import type { Pool } from "../../platform/pools.ts";
import type { GroupConfig } from "../../platform/protocol/config.ts";
import { naturalSchema } from "../../platform/protocol/fields.ts";
import type { StagePlace } from "../../platform/task-names.ts";

/** A file's number among the plan's files, and a range of its bytes. In a sample, `share` thins its records. */
export type Range = [file: number, start: number, end: number, inQuotes?: boolean, share?: number];

/**
 * One of `slices` equal ranges of one part of an earlier step's result. It is not given in bytes, since a part that is
 * made again may have another size.
 */
export interface PartSlice {
  stage: string;
  index: number;
  /** What code sees as `ctx.input.name`. */
  name: string | undefined;
  slice: number;
  slices: number;
  share?: number;
}

/** A map reads `ranges`, a `split` or a `part`. A reducer has none of them. */
export interface TaskSpec {
  /** How much work it is, next to the other tasks of its stage. */
  sizeBytes: number;
  ranges?: Range[];
  split?: unknown;
  part?: PartSlice;
  /** For the task that asks an `inputFormat` for its splits: the entries of `spec.input` that it asks about. */
  inputs?: number[];
  /** The machines that hold its data. */
  hosts?: string[];
}

/** Sorted partitions for a shuffle, records for later steps, parts for the commit, or an answer to planning. */
export type OutputKind = "shuffle" | "records" | "parts" | "answer";

export interface StageSpec {
  place: StagePlace;
  role: Role;
  pool: Pool;
  output: OutputKind;
  tasks: readonly TaskSpec[];
  maxAttempts: number;
  speculative: boolean;
  maxFailedTasks: number;
}

/** What each task may read whole: the result of a stage, or the files of an entry of `spec.input`. */
export type BroadcastSpec = { name: string } & ({ stage: string } | { input: number; ranges: Range[] });

/** The stages that are planned together: a step's maps and reducers in one round, or one planning stage. */
export interface GroupSpec {
  /** A second stage shuffles from the first. */
  stages: [StageSpec] | [StageSpec, StageSpec];
  config: GroupConfig;
  /** Under a checkpoint, one for each stage: it stands for the code and the settings that shape the stage's results. */
  settingsKeys?: string[] | undefined;
  broadcasts: BroadcastSpec[];
  /** The stages whose results later groups may read. */
  keeps: string[];
  /** The place of the step that it belongs to, if it belongs to one, and how many steps have ended for good. */
  step: number | undefined;
  stepsDone: number;
}

/** All that later planning may learn from a group. It is journaled, and stands even if a task is made again. */
export const groupSummarySchema = z.object({
  /** The sums of the counter group `user`, in the order of their names. */
  counters: z.array(z.tuple([z.string(), z.number()])),
  /** Of each part of a result that stays on the workers. */
  partBytes: z.array(naturalSchema),
  /** Of each task of a planning stage. One that was given up has null. */
  answers: z.array(z.string().nullable()),
});
export type GroupSummary = z.infer<typeof groupSummarySchema>;

/** A loop's counter, summed over a round that has ended. */
export interface RoundEnd {
  loop: Omit<LoopRecord, "rounds">;
  round: number;
  total: number;
}

/** Yields each group in turn, and is given its summary. It is pure, so a successor gets the same groups from it. */
export type Planner<Result = void> = Generator<GroupSpec, Result, GroupSummary>;
