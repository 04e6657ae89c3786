/**
 * A job's history. The full report lies with the output, and a short one, of the same shape, in a ConfigMap.
 * Times that end in `AtMs` count from 1970. An attempt's times count from the report's `startedAtMs`.
 */

import * as z from "zod";
import { JobError } from "./job-error.ts";
import { ROLES } from "./names.ts";
import { reuseSchema } from "./reuse.ts";
import { currentStepSchema, PHASES, roleProgressSchema, stepStatusSchema } from "./status.ts";

const naturalSchema = z.int().min(0);

/** Its name in `OUTPUT/_history/UID/`, and its key in the ConfigMap. */
export const REPORT_FILE = "report.json";

export function reportConfigMapName({ name, uid }: { name: string; uid: string }): string {
  return `${name}-${uid.slice(0, 8)}-report`;
}

/** What a task other than a map or a reducer is for. All but `output`, which copies a loop's result, serve planning. */
export const PURPOSES = ["exports", "splits", "lines", "quotes", "columns", "keys", "output"] as const;
export type Purpose = (typeof PURPOSES)[number];

export const attemptRecordSchema = z.object({
  id: z.string(),
  role: z.enum(ROLES),
  task: naturalSchema,
  /** In a job that has steps: the step's name and, in a loop, the round. */
  step: z.string().optional(),
  round: naturalSchema.optional(),
  /** Set where the task is not one of its step's own maps or reducers. */
  purpose: z.enum(PURPOSES).optional(),
  /** From 0, within its task. */
  number: naturalSchema,
  /** The pod's slot, which ends its name. */
  pod: z.string(),
  node: z.string(),
  startMs: naturalSchema,
  /** For one that runs, the time of the report. */
  endMs: naturalSchema,
  /** How long a reducer ran before the last map was done. */
  waitedMs: naturalSchema.optional(),
  outcome: z.enum(["running", "succeeded", "failed", "killed"]),
  /** How far it got, unless it succeeded. */
  percent: naturalSchema.optional(),
  /** Why it failed or was killed. */
  cause: z.string().optional(),
  isBackup: z.boolean().optional(),
  /** It fetched the task's result from the checkpoint, and ran no code. */
  isRestore: z.boolean().optional(),
  isStraggler: z.boolean().optional(),
  /** What a map read. In a large job, only attempts that stand out have it. */
  input: z.string().optional(),
  /** The other files of a map that read several. */
  otherInputs: z.array(z.string()).optional(),
  /** Of its input. For a reducer that has not succeeded, the records are those that it is known to have read. */
  bytes: z.number().optional(),
  records: z.number().optional(),
  /** The end of what it printed. */
  log: z.string().optional(),
});
export type AttemptRecord = z.infer<typeof attemptRecordSchema>;

/** In a short report: the attempts of one pod and role that are not listed. */
const batchSchema = attemptRecordSchema
  .pick({ role: true, pod: true, node: true, startMs: true, endMs: true })
  .extend({ attempts: naturalSchema });
export type Batch = z.infer<typeof batchSchema>;

const spreadSchema = z.object({
  min: z.number(),
  p25: z.number(),
  median: z.number(),
  p75: z.number(),
  max: z.number(),
});
export type Spread = z.infer<typeof spreadSchema>;

/** A key as JSON, cut short if it is long, and the number of its records. */
export const hotKeySchema = z.object({ key: z.string(), records: naturalSchema });
export type HotKey = z.infer<typeof hotKeySchema>;

export const SKEW_MEASURES = ["bytes", "records", "workMs"] as const;
export type SkewMeasure = (typeof SKEW_MEASURES)[number];

/** A reducer that has far more to do than the others of its stage. */
const skewSchema = attemptRecordSchema.pick({ step: true, round: true, task: true }).extend({
  /** Its figures are then lower bounds. */
  isUnfinished: z.boolean().optional(),
  /** Each measure by which it stands out, beside the median of its stage. */
  excesses: z.array(z.object({ measure: z.enum(SKEW_MEASURES), value: z.number(), median: z.number() })),
  /** The keys that have a large share of its records, the largest first. */
  hotKeys: z.array(hotKeySchema),
});
export type Skew = z.infer<typeof skewSchema>;

/** A loop that has `repeat.while`. */
const loopRecordSchema = z.object({
  /** The step that has the `repeat`. */
  step: z.string(),
  counter: z.string(),
  above: z.number(),
  maxRounds: naturalSchema,
  /** Each finished round, with the counter's sum over it. A short report may have only every so many. */
  rounds: z.array(z.tuple([naturalSchema, z.number()])),
});
export type LoopRecord = z.infer<typeof loopRecordSchema>;

export const jobReportSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  /** Missing where the writer cannot know it, as in the full report. */
  namespace: z.string().optional(),
  uid: z.string(),
  inputs: z.array(z.string()),
  output: z.string(),
  phase: z.enum(PHASES),
  /** What an unfinished job does or waits for. */
  message: z.string().optional(),
  failure: z.object({ reason: z.string(), message: z.string() }).optional(),
  /** When the API server got the job. Missing where the writer cannot know it, as in the full report. */
  submittedAtMs: z.number().optional(),
  /** When the job was planned or, until then, submitted. */
  startedAtMs: z.number(),
  /** For a finished job, when it ended. */
  updatedAtMs: z.number(),
  map: roleProgressSchema.optional(),
  reduce: roleProgressSchema.optional(),
  steps: z.array(stepStatusSchema).optional(),
  /** The step that `map`, `reduce`, `reducers` and `spreads` describe. */
  step: currentStepSchema.optional(),
  loops: z.array(loopRecordSchema).optional(),
  counters: z.array(z.tuple([z.string(), z.string(), z.number()])),
  reuse: z.array(reuseSchema).optional(),
  warnings: z.array(z.string()),
  /** In the order of their starts. */
  attempts: z.array(attemptRecordSchema),
  batches: z.array(batchSchema).optional(),
  /** What each finished reducer fetched: its number, the bytes, the records and the keys. */
  reducers: z.array(z.tuple([naturalSchema, z.number(), z.number(), z.number()])),
  /** The worst of each step, from its latest round that has any. Older reports lack it. */
  skew: z.array(skewSchema).optional(),
  /** Over all that succeeded, listed or not. */
  spreads: z
    .object({
      mapMs: spreadSchema,
      reduceMs: spreadSchema,
      mapBytes: spreadSchema,
      reduceBytes: spreadSchema,
    })
    .partial(),
  /** How many of each are left out, for lack of room. */
  omitted: z
    .object({
      attempts: naturalSchema,
      logs: naturalSchema,
      inputs: naturalSchema,
      reducers: naturalSchema,
      counters: naturalSchema,
    })
    .partial(),
  /** How many attempts of loops' middle rounds are left out, here and in the full report alike. */
  omittedFromLoops: naturalSchema.optional(),
});
export type JobReport = z.infer<typeof jobReportSchema>;
export type ReducerRow = JobReport["reducers"][number];

/** `source` names where the text is from, for the error. */
export function parseReport(text: string, source: string): JobReport {
  try {
    return jobReportSchema.parse(JSON.parse(text));
  } catch {
    const message = `${source} is not a job's report, or is damaged, or is that of a newer release. Check the path, or upgrade.`;
    throw new JobError("InvalidInput", message);
  }
}
