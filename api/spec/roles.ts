/** The fields `map`, `reduce` and `appMaster`. A step has the first two, but without `maxPods`. */
import * as z from "zod";
import { GIB, KIB, LIMITS } from "../limits.ts";
import { anySize, count, passedOn, seconds, size } from "./fields.ts";
import { commandSchema } from "./streaming.ts";

const roleSettings = {
  command: commandSchema
    .optional()
    .describe(
      "A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's function.",
    ),
  maxPods: count(1, LIMITS.podsPerRole)
    .optional()
    .describe("The most pods of this role. Times tasksPerPod, it caps the role's running tasks. Default: 8."),
  tasksPerPod: count(1, LIMITS.tasksPerPod)
    .optional()
    .describe(
      "How many tasks a pod runs at once, each in its own process, sharing its resources. Default: 1.",
    ),
  maxAttempts: count(1, 100).optional().describe("How often a task may fail. Default: 4."),
  speculative: z.boolean().optional().describe("Give stragglers a backup attempt. Default: true."),
  progressTimeoutSeconds: seconds(0)
    .optional()
    .describe("Fail an attempt that makes no progress for this long; 0 is never. Default: 600."),
  resources: passedOn
    .optional()
    .describe("The main container's resources. Default: requests of 500m CPU and 512Mi of memory."),
  podTemplate: passedOn.optional().describe("A PodTemplateSpec for this role, merged after the job's."),
};

export const mapSchema = z.strictObject({
  ...roleSettings,
  combineCommand: commandSchema
    .optional()
    .describe("A command that shortens a map's sorted output. It reads and prints as a reduce command does."),
  splitSize: anySize
    .optional()
    .describe("The input of one map task. Default: an eighth of the input, from 8Mi to 64Mi."),
  sortBuffer: size(KIB, GIB, "from 1Ki to 1Gi")
    .optional()
    .describe("The memory in which a map task sorts before it spills, from 1Ki to 1Gi. Default: 96Mi."),
  concurrency: count(1, LIMITS.concurrency)
    .optional()
    .describe("How many calls of an async map may overlap in one task. Their order is kept. Default: 1."),
  batchSize: count(1, LIMITS.batchSize)
    .optional()
    .describe(
      "How many records a call of mapBatch gets, or fewer at the end of a file or split. Default: 100.",
    ),
  callAttempts: count(1, LIMITS.callAttempts)
    .optional()
    .describe(
      "How often one call of map or mapBatch may throw, with growing waits, before its records are bad. Default: 1.",
    ),
  callsPerSecond: z
    .number()
    .min(0.001)
    .optional()
    .describe(
      "A cap on the calls of map or mapBatch, for the whole job and retries included. With it, speculative defaults to false.",
    ),
  maxBadRecords: count(0)
    .optional()
    .describe(
      "How many records of the job may be skipped and saved, if they do not parse or make map throw. Default: 0.",
    ),
  maxFailedTasks: count(0, LIMITS.mapTasks)
    .optional()
    .describe("How many map tasks may use up their attempts and be left out of the result. Default: 0."),
});

export const reduceSchema = z.strictObject({
  ...roleSettings,
  tasks: count(0, LIMITS.reduceTasks)
    .optional()
    .describe("The number of reducers and of parts; 0 is a map-only job. Default: one per 128Mi of input."),
});

export const appMasterSchema = z.strictObject({
  resources: passedOn
    .optional()
    .describe("The main container's resources. Default: requests of 100m CPU and 128Mi of memory."),
});
