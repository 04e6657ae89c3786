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
import {
  attemptSchema,
  type FilePiece,
  outcomeSchema,
  type StagedPart,
} from "../../platform/protocol/task.ts";
import { groupSummarySchema, type Planner, type Range } from "./stage-spec.ts";

export interface JobSetup {
  epoch: number;
  config: JobConfig;
  /** Starts the planner. It may warn at any time. */
  plan(warn: (warning: string) => void): Planner;
  piecesOf(ranges: readonly Range[]): FilePiece[];
  /** How many hidden names the listing of the input left out. */
  hiddenFiles: number;
  /** For each step, the pool of each role. */
  pools: readonly Record<Role, Pool>[];
  /** Unset in a job without `steps`. */
  stepNames: readonly string[] | undefined;
  /** Folders of the output's storage: for this epoch's attempts, for copies of results, and for bad records. */
  paths: { attempts: string; copies: string; badRecords: string };
  pace: Pace;
  /** When the job was planned, by the clock that steps the core. Its history counts from then. */
  startedAtMs: number;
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
  }),
  /** The decision to go on from a group, with what the planner was told of it. */
  z.object({
    type: z.literal("concluded"),
    group: z.string(),
    summary: groupSummarySchema,
    atMs: naturalSchema,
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
  /** Flush the journal, check that the input is unchanged, and answer with `sealed`. */
  | { type: "seal" }
  /** The core ends in one of these two. How the job ends is then for the output's commit records to say. */
  | { type: "commit"; parts: StagedPart[] }
  | { type: "fail"; failure: JobFailure }
  | { type: "note"; message: string; about?: { task: string; attempt?: string } };
