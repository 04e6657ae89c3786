import * as z from "zod";
import { reuseSchema } from "./reuse.ts";

export const PHASES = [
  "Queued",
  "Starting",
  "Running",
  "Committing",
  "Suspended",
  "Succeeded",
  "Failed",
] as const;
export type Phase = (typeof PHASES)[number];

/** The upper bounds by which attempts are tallied. One more bucket holds the rest. */
export const TASK_SECONDS_BUCKETS = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];

const time = z.string().meta({ format: "date-time" });

export const roleProgressSchema = z.object({
  total: z.int().describe("Tasks in all."),
  running: z.int().describe("Attempts that run now."),
  succeeded: z.int().describe("Tasks that are done."),
  failed: z.int().describe("Attempts that failed. Killed attempts are not counted."),
  percent: z.int().describe("How much of the work is done, by bytes."),
});
export type RoleProgress = z.infer<typeof roleProgressSchema>;

export const STEP_PHASES = ["Pending", "Running", "Succeeded", "Failed"] as const;

export const stepStatusSchema = z.object({
  name: z.string().describe("The step's name."),
  phase: z
    .enum(STEP_PHASES)
    .describe("Only the current step is Running. Between its rounds, a step of a loop is Pending again."),
  rounds: z.int().describe("How often it has begun. That is at most 1, unless it is part of a loop."),
  startTime: time.optional().describe("When it first began."),
  completionTime: time.optional().describe("When its last round ended."),
});
export type StepStatus = z.infer<typeof stepStatusSchema>;

export const currentStepSchema = z.object({
  name: z.string().describe("The step's name."),
  round: z.int().optional().describe("In a loop: the round, from 0."),
});
export type CurrentStep = z.infer<typeof currentStepSchema>;

/** As messages name it: `rank, round 3`. */
export function describeStep({ name, round }: CurrentStep): string {
  return round === undefined ? name : `${name}, round ${round}`;
}

const condition = z.object({
  type: z.enum(["Complete", "Failed", "Suspended"]),
  status: z.enum(["True", "False"]),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: time,
});
export type Condition = z.infer<typeof condition>;

/** The two kinds of room that jobs compete for: a namespace's quota, and the cluster's nodes. */
export const SHORTAGES = ["Quota", "Capacity"] as const;
export type Shortage = (typeof SHORTAGES)[number];

export const WAIT_KINDS = ["Turn", "Start", ...SHORTAGES, "Fault", "Storage", "Dependency"] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

/** Successful attempts of one role that took about as long as each other. */
export const durationRowSchema = z.object({
  role: z.enum(["map", "reduce"]),
  bucket: z.int().min(0).max(TASK_SECONDS_BUCKETS.length),
  count: z.int().min(0),
  millis: z.number().min(0),
});
export type DurationRow = z.infer<typeof durationRowSchema>;

const runtime = z.object({
  version: z.literal(1),
  image: z.string().describe("The runtime image that the job started with."),
  epoch: z.int().describe("How many AppMasters have been started."),
  losses: z.int().describe("How many AppMasters were lost, other than to a drain or a preemption."),
  encrypted: z
    .boolean()
    .optional()
    .describe("Whether the job's pods talk through TLS. That is settled when it starts."),
  lossesOutlived: z
    .int()
    .optional()
    .describe("Under a checkpoint: how many of those were lost before the job last finished a task."),
  podUid: z.string().optional().describe("The only pod that may act as this epoch's AppMaster."),
  commitEpoch: z.int().optional().describe("The last epoch that was allowed to commit."),
  stalledSince: time.optional().describe("Since when the job has only waited, for one thing or another."),
  fault: z
    .object({ pool: z.string(), cause: z.string() })
    .optional()
    .describe("The fault that keeps pods from starting. An Event has told of it."),
  durations: z.array(durationRowSchema).optional().describe("The attempts that the metrics have counted."),
  requeue: z
    .object({ time, for: z.enum(SHORTAGES), rests: z.boolean() })
    .optional()
    .describe("When and why the job gave up its room, until it runs again."),
});
export type Runtime = z.infer<typeof runtime>;

export const statusSchema = z.object({
  phase: z.enum(PHASES).optional().describe("Where the job stands."),
  message: z.string().optional().describe("What the job does or waits for, or why it failed."),
  conditions: z
    .array(condition)
    .optional()
    .describe("Complete, Failed and Suspended.")
    .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"] }),
  map: roleProgressSchema.optional().describe("The progress of the current step's map tasks."),
  reduce: roleProgressSchema.optional().describe("The progress of the current step's reduce tasks."),
  steps: z.array(stepStatusSchema).optional().describe("How each of spec.steps stands."),
  step: currentStepSchema
    .optional()
    .describe("The step that map and reduce describe, in a job that has steps."),
  counters: z
    .record(z.string(), z.record(z.string(), z.number()))
    .optional()
    .describe("The counters of finished tasks, by group and name."),
  reuse: z.array(reuseSchema).optional().describe("What the checkpoint has spared each step."),
  warnings: z.array(z.string()).optional().describe("What did not stop the job, but may be a mistake."),
  lastFailure: z.string().optional().describe("Why the latest failed attempt failed."),
  dependenciesMet: z
    .array(z.string())
    .optional()
    .describe("Those of spec.after that were seen to succeed. They may since have been deleted."),
  waiting: z
    .object({ for: z.enum(WAIT_KINDS), since: time })
    .optional()
    .describe("Set while the job cannot go on. The message has the details."),
  startTime: time.optional().describe("When the job left the queue or was last resumed."),
  completionTime: time.optional().describe("When the job succeeded or failed."),
  observedGeneration: z.int().optional().describe("The generation of the spec that this status reflects."),
  runtime: runtime.optional().describe("The operator's own notes. Programs should not rely on them."),
});
export type JobStatus = z.infer<typeof statusSchema>;

export function isFinished(phase: Phase | undefined): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** Whether a job in this phase has, or is getting, an AppMaster. */
export function isActive(phase: Phase | undefined): boolean {
  return phase === "Starting" || phase === "Running" || phase === "Committing";
}

/** Whether an AppMaster has been given leave to commit, so that parts may already be visible. */
export function isCommitting(status: JobStatus): boolean {
  return status.runtime?.commitEpoch !== undefined;
}
