/** All that goes into the AppMaster's core, and all that comes out of it. */

import * as z from "zod";
import type { JobFailure } from "../../api/job-error.ts";
import type { Role } from "../../api/names.ts";
import { attemptRecordSchema } from "../../api/report.ts";
import type { Pool } from "../../platform/pools.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import type { View } from "../../platform/protocol/control.ts";
import { naturalSchema } from "../../platform/protocol/fields.ts";
import type { Heartbeat, Orders } from "../../platform/protocol/heartbeat.ts";
import type { StoredResult } from "../../platform/protocol/stored-result.ts";
import {
  attemptSchema,
  type FilePiece,
  outcomeSchema,
  type StagedPart,
  taskResultSchema,
} from "../../platform/protocol/task.ts";
import { groupSummarySchema, type Planner, type Range, type RoundEnd } from "./stage-spec.ts";

export interface JobSetup {
  epoch: number;
  config: JobConfig;
  /** Starts the planner. It may warn at any time, and tells of the end of each round of a loop that has a counter. */
  plan(warn: (warning: string) => void, onRound: (end: RoundEnd) => void): Planner;
  piecesOf(ranges: readonly Range[]): FilePiece[];
  /** How many hidden names the listing of the input left out. */
  hiddenFiles: number;
  /** For each step, the pool of each role. */
  pools: readonly Record<Role, Pool>[];
  /** Unset in a job without `steps`. */
  stepNames: readonly string[] | undefined;
  /** Folders of the output's storage: for this epoch's attempts, for copies of results, and for bad records. */
  paths: { attempts: string; copies: string; badRecords: string };
  checkpoint?: CheckpointSetup | undefined;
  pace: Pace;
  /** When the job was planned, by the clock that steps the core. Its history counts from then. */
  startedAtMs: number;
}

export interface CheckpointSetup {
  /** The names of the results that it held when this AppMaster began. */
  names: ReadonlySet<string>;
  isKept: boolean;
  /** All that decides what a task gets from these ranges. */
  describeRanges(ranges: readonly Range[]): unknown;
}

/** A task, and the name under which the checkpoint lists its result. */
export interface Candidate {
  index: number;
  name: string;
}

export interface Pace {
  /** Between ticks, and the least time for which a heartbeat without news is held. */
  tickMs: number;
  /** How much work may go by before the steps' results are copied to the staging. */
  copyEveryMs: number;
  /** The wait before a task's second attempt. It doubles with each further failure. */
  retryMs: number;
}

export const placingSchema = attemptRecordSchema.pick({
  pod: true,
  startMs: true,
  endMs: true,
  waitedMs: true,
  percent: true,
  isBackup: true,
});
export type Placing = z.infer<typeof placingSchema>;

export const journalEntrySchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("ended"),
    outcome: outcomeSchema,
    node: z.string(),
    durationMs: naturalSchema,
    placing: placingSchema,
  }),
  z.object({
    type: z.literal("killed"),
    attempt: attemptSchema,
    node: z.string(),
    cause: z.string(),
    placing: placingSchema,
    log: z.string().optional(),
  }),
  /** The decision to go on from a group, with what the planner was told of it. */
  z.object({
    type: z.literal("concluded"),
    group: z.string(),
    summary: groupSummarySchema,
    atMs: naturalSchema,
  }),
  /** A result was taken from the checkpoint, with no attempt. */
  z.object({
    type: z.literal("reused"),
    group: z.string(),
    stage: z.string(),
    index: naturalSchema,
    result: taskResultSchema,
    badRecordsPath: z.string().optional(),
  }),
  z.object({ type: z.literal("copied"), stage: z.string(), index: naturalSchema, attempt: z.string() }),
  z.object({ type: z.literal("copiesRemoved"), stage: z.string() }),
]);
export type JournalEntry = z.infer<typeof journalEntrySchema>;

export type Event =
  /** A predecessor's entry. All of them come before any other event. */
  | { type: "replay"; entry: JournalEntry }
  /** The operator's answer. The first one tells the core which pods there are to adopt. */
  | { type: "view"; view: View }
  | { type: "heartbeat"; requestId: number; heartbeat: Heartbeat }
  | { type: "tick" }
  /** Some of the answer to `lookUp`. A record that could not be read is undefined. */
  | { type: "found"; stage: string; records: (Candidate & { record: StoredResult | undefined })[] }
  | { type: "lookedUp"; stage: string }
  | { type: "sealed" }
  | { type: "abort"; failure: JobFailure };

export type Effect =
  /** Each heartbeat gets exactly one reply, at once or in a later step. */
  | { type: "reply"; requestId: number; orders?: Orders }
  | { type: "journal"; entry: JournalEntry }
  /** The operator should hear the job's state now, and not with the next update. */
  | { type: "update" }
  /** No task will read the copies of this stage's result again. */
  | { type: "removeCopies"; stage: string }
  /** Read these records of the checkpoint, answer with `found`, and end with `lookedUp`. */
  | { type: "lookUp"; stage: string; candidates: Candidate[] }
  /**
   * Flush the journal, check that the input is unchanged, and answer with `sealed`. `results` are those of the
   * checkpoint that the job has used or made.
   */
  | { type: "seal"; results: string[] }
  /** The core ends in one of these two. How the job ends is then for the output's commit records to say. */
  | { type: "commit"; parts: StagedPart[] }
  | { type: "fail"; failure: JobFailure }
  | { type: "note"; message: string; about?: { task: string; attempt?: string } };
