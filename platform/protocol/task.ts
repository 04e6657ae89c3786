/** What a task is, and what comes of an attempt at it. */
import * as z from "zod";
import { LIMITS, MAX_ANSWER_BYTES } from "../../api/limits.ts";
import { hotKeySchema } from "../../api/report.ts";
import {
  countersSchema,
  listOf,
  messageSchema,
  nameSchema,
  naturalSchema,
  relativePathSchema,
  roleSchema,
  sha256Schema,
} from "./fields.ts";

const rangeFields = {
  /** What code and messages call the whole. */
  path: z.string(),
  /** Of the whole. */
  sizeBytes: naturalSchema,
  start: naturalSchema,
  end: naturalSchema,
  /** For CSV: the piece starts inside a quoted cell. */
  inQuotes: z.boolean().optional(),
  /** In a sample: the share of its records to take. */
  share: z.number().optional(),
};

/** A range of an input file. `input` is the number of its entry in `spec.input`. */
const filePieceSchema = z.object({ ...rangeFields, input: naturalSchema, version: z.string() });
export type FilePiece = z.infer<typeof filePieceSchema>;

/** Names what one attempt made for later tasks. */
const outputRefSchema = z.object({ stage: nameSchema, index: naturalSchema, attempt: nameSchema });

/** A range of one part of an earlier step's result, which a pod serves. Or else it has a copy, in the staging or `isStored` in the checkpoint. */
const partPieceSchema = z.object({
  ...rangeFields,
  name: z.string().optional(),
  output: outputRefSchema,
  location: z.union([
    z.object({ pod: nameSchema, url: nameSchema }),
    z.object({ copy: z.string(), isStored: z.boolean().optional() }),
  ]),
});
export type PartPiece = z.infer<typeof partPieceSchema>;

const pieceSchema = z.union([filePieceSchema, partPieceSchema]);
export type Piece = z.infer<typeof pieceSchema>;

export const attemptSchema = z.object({
  /** It names files and folders, hence the narrow alphabet. */
  id: z.string().regex(/^\w[\w.-]{0,99}$/),
  /** The fingerprint of its group of stages, which stands for all that planning had decided by then. */
  group: nameSchema,
  stage: nameSchema,
  role: roleSchema,
  index: naturalSchema,
  number: naturalSchema,
  /** It fetches the task's result from the checkpoint, and reads no input. */
  isRestore: z.literal(true).optional(),
});
export type AttemptRef = z.infer<typeof attemptSchema>;

const broadcastSchema = z.object({
  name: z.string(),
  /** Set for an entry of `spec.input`. */
  input: naturalSchema.optional(),
  pieces: z.array(pieceSchema),
});
export type Broadcast = z.infer<typeof broadcastSchema>;

/** What decides a task's result, as far as that is known before it runs. */
const taskKeySchema = z.object({
  prefix: z.string(),
  digest: z.string(),
  facts: z.object({ index: naturalSchema, counters: z.string(), job: z.string() }),
  /** The key holds only for a result that has this `inputDigest`. A reducer may come to read newer outputs. */
  inputDigest: naturalSchema,
});
export type TaskKey = z.infer<typeof taskKeySchema>;

const resultNameSchema = z.string().regex(/^\w[\w.-]{0,199}$/);

export const assignmentSchema = z.object({
  attempt: attemptSchema,
  pieces: z.array(pieceSchema),
  /** In place of pieces: one of the splits that the module's `inputFormat` gave. */
  split: z.unknown().optional(),
  /** For the task that asks an `inputFormat` for its splits: the entries of `spec.input` that it asks about. */
  inputs: z.array(naturalSchema).optional(),
  broadcasts: z.array(broadcastSchema),
  /** Stands for the parts that `pieces` and `broadcasts` name. */
  inputDigest: naturalSchema,
  /** Set if the result is to be stored in the checkpoint. */
  key: taskKeySchema.optional(),
  /** For a restore: the name of the stored result. */
  storedAs: resultNameSchema.optional(),
  stagingPath: z.string(),
  badRecordsPath: z.string(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

/** A finished file that is not yet visible. */
export const stagedPartSchema = z.object({
  /** Its place in the output. */
  name: relativePathSchema,
  sizeBytes: naturalSchema,
  /** Tells it, once published, from an older file of the same name. */
  version: nameSchema,
  /** What the storage needs to publish it. */
  handle: relativePathSchema,
  /** The file with its columns, below the job's staging. */
  columns: relativePathSchema.optional(),
  /** It is CSV whose rows had no names, so its first line is a row. */
  lacksHeader: z.literal(true).optional(),
});
export type StagedPart = z.infer<typeof stagedPartSchema>;

export const OBSERVATIONS = ["stringKeys", "numberKeys"] as const;
export type Observation = (typeof OBSERVATIONS)[number];

export const hotKeysSchema = listOf(
  hotKeySchema.extend({ key: z.string().max(LIMITS.hotKeyChars) }),
  LIMITS.hotKeys,
);

/** The end of what an attempt has printed. */
export const logSchema = z.string().max(LIMITS.attemptLogChars);

export const taskResultSchema = z.object({
  /** Stands for what the attempt left on its worker for later tasks. */
  digest: naturalSchema,
  /** Stands for the other tasks' outputs that it read. The result counts only while those do. */
  inputDigest: naturalSchema,
  /** Of its part of a step's result. */
  sizeBytes: naturalSchema.optional(),
  parts: listOf(stagedPartSchema, LIMITS.partsPerTask + 1),
  counters: countersSchema,
  /** Facts from which the AppMaster derives the job's warnings. */
  observations: listOf(z.enum(OBSERVATIONS), OBSERVATIONS.length),
  /** The last one that the attempt skipped, with its cause. */
  badRecord: messageSchema.optional(),
  /** Of a reducer: the keys with the most records, if any has many. */
  hotKeys: hotKeysSchema.optional(),
  answer: z.string().max(MAX_ANSWER_BYTES).optional(),
  /** Under a checkpoint: stands for what it left for later tasks, as `digest` does, but beyond any accident. */
  content: sha256Schema.optional(),
  /** Its name in the checkpoint, where it lies or is on its way. */
  storedAs: resultNameSchema.optional(),
});
export type TaskResult = z.infer<typeof taskResultSchema>;

export const taskFailureSchema = z.object({
  message: messageSchema,
  /** Each attempt of this task would fail so, and it gets no other. */
  isPermanent: z.boolean().optional(),
  /** Set when no other attempt could do better: the reason for which the job fails at once. */
  fatal: nameSchema.optional(),
  /** The storage went away with what the attempt had written, which is no fault of its task. */
  isOutage: z.boolean().optional(),
});
export type TaskFailure = z.infer<typeof taskFailureSchema>;

const outcomeFields = {
  attempt: attemptSchema,
  log: logSchema.optional(),
};

export const outcomeSchema = z.union([
  /** `isHeld`: the worker has the attempt's output, and serves it. */
  z.object({ ...outcomeFields, result: taskResultSchema, isHeld: z.boolean().optional() }),
  z.object({ ...outcomeFields, failure: taskFailureSchema }),
]);
export type Outcome = z.infer<typeof outcomeSchema>;
