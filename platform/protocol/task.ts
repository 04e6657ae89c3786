/** What a task is, and what comes of an attempt at it. */
import * as z from "zod";
import { LIMITS, MAX_FINDING_BYTES } from "../../api/limits.ts";
import { MODULE_EXPORTS, ROLES } from "../../api/names.ts";
import { inputSchema } from "../../api/spec/input.ts";
import { outputSchema } from "../../api/spec/output.ts";
import { shuffleCompressionSchema } from "../../api/spec/shuffle.ts";
import { sortSchema } from "../../api/spec/sort.ts";
import { commandSchema, streamingSchema } from "../../api/spec/streaming.ts";
import { sideFileSchema } from "./side-file.ts";
import { surveySchema } from "./survey.ts";

export const roleSchema = z.enum(ROLES);
export const naturalSchema = z.int().min(0);
export const nameSchema = z.string().max(253);
export const messageSchema = z.string().max(LIMITS.messageChars);

/** Checks the length first. Zod would describe every bad item, and a million of those fill the heap. */
export function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodType<z.output<Item>[]> {
  return z
    .array(z.unknown())
    .max(max, { abort: true })
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>);
}

const counterName = z.string().max(LIMITS.counterNameChars);
export const countersSchema = listOf(
  z.tuple([counterName, counterName, z.number()]),
  2 * LIMITS.userCounters,
);

/** The part of one file that belongs to a split. */
export const pieceSchema = z.object({
  /** The number of its entry in `spec.input`. */
  input: naturalSchema,
  path: z.string(),
  version: z.string(),
  /** Of the whole file. */
  sizeBytes: naturalSchema,
  start: naturalSchema,
  end: naturalSchema,
  /** For CSV: the piece starts inside a quoted cell. */
  inQuotes: z.boolean().optional(),
  /** In a sample: the share of its records to take. */
  share: z.number().optional(),
});
export type Piece = z.infer<typeof pieceSchema>;

export const compiledModuleSchema = z.object({
  name: z.string(),
  /** JavaScript, in which each line stands where it does in the source. */
  code: z.string(),
  /** What the user wrote, if that differs. */
  source: z.string().optional(),
  exports: z.array(z.enum(MODULE_EXPORTS)),
});
export type CompiledModule = z.infer<typeof compiledModuleSchema>;

/** What all of a job's tasks share. It is fixed at planning. */
export const jobConfigSchema = z.object({
  planId: z.string(),
  /** When the job was planned, which names it to commands as Hadoop would. */
  plannedAtMs: naturalSchema,
  module: compiledModuleSchema.optional(),
  files: z.array(sideFileSchema).optional(),
  /** As JSON, so that each attempt gets a copy of its own. */
  params: z.string(),
  maps: naturalSchema,
  reducers: naturalSchema,
  sortBufferBytes: naturalSchema,
  progressTimeoutMs: z.record(roleSchema, naturalSchema),
  inputs: z.array(inputSchema),
  output: outputSchema,
  commands: z.object({ map: commandSchema, combine: commandSchema, reduce: commandSchema }).partial(),
  streaming: streamingSchema,
  concurrency: naturalSchema,
  maxBadRecords: naturalSchema,
  shuffleCompression: shuffleCompressionSchema,
  sort: sortSchema,
  /** Under `sort.total`: the bytes at which each part but the first starts, in base64. */
  cuts: z.array(z.string()).optional(),
  /** Set while the maps find something out for the plan, and write nothing. */
  survey: surveySchema.optional(),
});
export type JobConfig = z.infer<typeof jobConfigSchema>;

export const attemptSchema = z.object({
  /** It names files and folders, hence the narrow alphabet. */
  id: z.string().regex(/^[a-z0-9-]{1,64}$/),
  role: roleSchema,
  index: naturalSchema,
  number: naturalSchema,
});
export type AttemptRef = z.infer<typeof attemptSchema>;

export const assignmentSchema = z.object({
  attempt: attemptSchema,
  pieces: z.array(pieceSchema),
  /** In place of pieces: one of the splits that the module's `inputFormat` gave. */
  split: z.unknown().optional(),
  stagingPath: z.string(),
  badRecordsPath: z.string(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

/** A path that stays below the folder that it is joined to. */
export const relativePathSchema = z
  .string()
  .max(LIMITS.pathChars)
  .refine((path) => path.split("/").every((step) => step !== "" && step !== "." && step !== ".."));

/** A finished file that is not yet visible. */
export const stagedPartSchema = z.object({
  /** Its place in the output. */
  name: relativePathSchema,
  sizeBytes: naturalSchema,
  /** Tells it, once published, from an older file of the same name. */
  version: nameSchema,
  /** What the storage needs to publish it. */
  handle: relativePathSchema,
});
export type StagedPart = z.infer<typeof stagedPartSchema>;

export const OBSERVATIONS = ["stringKeys", "numberKeys"] as const;
export type Observation = (typeof OBSERVATIONS)[number];

export const taskResultSchema = z.object({
  /** For a map, the digest of its output. For a reducer, that of the map outputs which it read. */
  digest: naturalSchema,
  parts: listOf(stagedPartSchema, LIMITS.partsPerTask),
  counters: countersSchema,
  /** Facts from which the AppMaster derives the job's warnings. */
  observations: listOf(z.enum(OBSERVATIONS), OBSERVATIONS.length),
  /** The last one that the attempt skipped, with its cause. */
  badRecord: messageSchema.optional(),
  finding: z.string().max(MAX_FINDING_BYTES).optional(),
});
export type TaskResult = z.infer<typeof taskResultSchema>;

export const taskFailureSchema = z.object({
  message: messageSchema,
  /** Set when no other attempt could do better: the reason for which the job fails at once. */
  fatal: nameSchema.optional(),
});
export type TaskFailure = z.infer<typeof taskFailureSchema>;

/** The end of what an attempt printed. */
const log = z.string().max(LIMITS.attemptLogChars).optional();

export const outcomeSchema = z.union([
  z.object({ attempt: attemptSchema, result: taskResultSchema, log }),
  z.object({ attempt: attemptSchema, failure: taskFailureSchema, log }),
]);
export type Outcome = z.infer<typeof outcomeSchema>;
