/** All that goes into the AppMaster's core, and all that comes out of it. */
import * as z from "zod";
import type { JobFailure } from "../../api/job-error.ts";
import type { Role } from "../../api/names.ts";
import { attemptRecordSchema } from "../../api/report.ts";
import type { PodRequest, View } from "../../platform/protocol/control.ts";
import type { Heartbeat, Orders } from "../../platform/protocol/heartbeat.ts";
import { naturalSchema, outcomeSchema, type StagedPart } from "../../platform/protocol/task.ts";

export interface JobSetup {
  epoch: number;
  planId: string;
  /** The size of each map's split, in input order. */
  splitBytes: readonly number[];
  /** For each split, the machines that hold its data. */
  splitHosts?: readonly (readonly string[])[] | undefined;
  reducers: number;
  policy: Record<Role, { maxAttempts: number; speculative: boolean }>;
  maxFailedTasks: number;
  warnings: readonly string[];
  /** The limit for the whole job, and where the records that were skipped are saved. */
  badRecords?: { max: number; path: string };
  /** Tells a survey's attempts from the job's own. */
  attemptPrefix?: string;
  handover?: Handover;
  /** When the job started, by the clock that steps the core. Its history counts from then. */
  startedAtMs?: number;
}

/** The pods of a survey, which pass to the next round under the same AppMaster. */
export interface Handover {
  pods: PodRequest[];
  nextSerial: Record<Role, number>;
}

const placingSchema = attemptRecordSchema.pick({
  pod: true,
  startMs: true,
  endMs: true,
  waitedMs: true,
  percent: true,
  isBackup: true,
});
export type Placing = z.infer<typeof placingSchema>;

export const journalEntrySchema = z.union([
  z.object({ outcome: outcomeSchema, node: z.string(), durationMs: naturalSchema, placing: placingSchema }),
  z.object({ killed: attemptRecordSchema }),
]);
export type JournalEntry = z.infer<typeof journalEntrySchema>;

export type Event =
  /** A predecessor's entry. All of them come before any other event. */
  | { type: "replay"; entry: JournalEntry }
  /** The operator's answer. The first one tells the core which workers there are to adopt. */
  | { type: "view"; view: View }
  | { type: "heartbeat"; requestId: number; heartbeat: Heartbeat }
  | { type: "tick" }
  | { type: "sealed" }
  | { type: "abort"; failure: JobFailure };

export type Effect =
  /** Each heartbeat gets exactly one reply, at once or in a later step. */
  | { type: "reply"; requestId: number; orders?: Orders }
  | { type: "journal"; entry: JournalEntry }
  /** The operator should hear the job's state now, and not at the next report. */
  | { type: "report" }
  /** Flush the journal, check that the input is unchanged, and answer with `sealed`. */
  | { type: "seal" }
  /** The core ends in one of these two. How the job ends is then for the output's commit records to say. */
  | { type: "commit"; parts: StagedPart[] }
  | { type: "fail"; failure: JobFailure }
  | { type: "note"; message: string; about?: { task: string; attempt?: string } };
