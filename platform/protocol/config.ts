/** The settings that tasks share. A worker is sent each of these once, and not with every task. */

import * as z from "zod";
import { inputSchema } from "../../api/spec/input.ts";
import { outputSchema } from "../../api/spec/output.ts";
import { s3Schema } from "../../api/spec/s3.ts";
import { shuffleCompressionSchema } from "../../api/spec/shuffle.ts";
import { sortSchema } from "../../api/spec/sort.ts";
import { commandSchema, streamingSchema } from "../../api/spec/streaming.ts";
import { naturalSchema, roleSchema } from "./fields.ts";
import { columnsAnswerSchema, questionSchema } from "./questions.ts";
import { sideFileSchema } from "./side-file.ts";

export const compiledModuleSchema = z.object({
  name: z.string(),
  /** JavaScript, in which each line stands where it does in the source. Or else Python, as it was written. */
  code: z.string(),
  /** What the user wrote, if that differs. */
  source: z.string().optional(),
  /** Of a Python module, only a worker can tell them. */
  exports: z.array(z.string()),
  python: z
    .object({
      requirements: z.array(z.string()),
      /** The files that it imports, each with its path from the module's folder. */
      neighbours: z.array(z.tuple([z.string(), z.string()])),
    })
    .optional(),
});
export type CompiledModule = z.infer<typeof compiledModuleSchema>;

/** What all of a job's tasks share. It is fixed by the plan. */
export const jobConfigSchema = z.object({
  planId: z.string(),
  /** When the job was planned, which names it to commands as Hadoop would. */
  plannedAtMs: naturalSchema,
  /** The job's module first, if it has one, and then those of its steps. */
  modules: z.array(compiledModuleSchema),
  files: z.array(sideFileSchema).optional(),
  inputs: z.array(inputSchema),
  output: outputSchema,
  shuffleCompression: shuffleCompressionSchema,
  checkpoint: z.object({ path: z.string(), s3: s3Schema }).optional(),
  /** The job goes on from a journal of version 1, which knows the outputs of maps by their digests of that version. */
  resumesVersion1: z.boolean().optional(),
  /** Under `mapreduce run --sample`: one map reads each input, and stops after this many records. */
  sampleRecords: naturalSchema.optional(),
});
export type JobConfig = z.infer<typeof jobConfigSchema>;

/** Where a task's code is. Each number is a place in `modules`. */
const codeSchema = z.object({
  functions: naturalSchema.optional(),
  /** The export that holds the functions, unless they are the module's top level. */
  export: z.string().optional(),
  inputFormat: naturalSchema.optional(),
  outputFormat: naturalSchema.optional(),
});
export type CodePlaces = z.infer<typeof codeSchema>;

/** For each step, its counters of the group `user`. Pairs, so that a user's name is never a property. */
const stepCountersSchema = z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.number()]))]));
export type StepCounters = z.infer<typeof stepCountersSchema>;

/** What the tasks of one group of stages share: a step's maps and reducers in one round, or one planning stage. */
export const groupConfigSchema = z.object({
  step: z.object({ name: z.string(), round: naturalSchema }),
  counters: stepCountersSchema,
  code: codeSchema,
  /** As JSON, so that each attempt gets a copy of its own. */
  params: z.string(),
  maps: naturalSchema,
  reducers: naturalSchema,
  /** The group's result is the job's output. Otherwise it stays on the workers, for later steps. */
  writesOutput: z.boolean(),
  /** Some of what its maps read may be rows, and not lines. */
  readsRows: z.boolean(),
  sortBufferBytes: naturalSchema,
  progressTimeoutMs: z.record(roleSchema, naturalSchema),
  tasksPerPod: z.record(roleSchema, naturalSchema),
  commands: z.object({ map: commandSchema, combine: commandSchema, reduce: commandSchema }).partial(),
  streaming: streamingSchema,
  concurrency: naturalSchema,
  batchSize: naturalSchema.optional(),
  callAttempts: naturalSchema.optional(),
  callsPerSecond: z.number().optional(),
  maxBadRecords: naturalSchema,
  sort: sortSchema,
  /** Under `sort.total`: the bytes at which each part but the first starts, in base64. */
  cuts: z.array(z.string()).optional(),
  /** By the number of an entry of `spec.input`: what the planning stage `columns` found in its files. */
  listedColumns: z.record(z.string(), columnsAnswerSchema).optional(),
  /** Set for a planning stage. */
  question: questionSchema.optional(),
});
export type GroupConfig = z.infer<typeof groupConfigSchema>;

export type TaskConfig = JobConfig & GroupConfig;
