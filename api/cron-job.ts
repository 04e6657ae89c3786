/** A MapReduceCronJob has the fields and the status of a batch/v1 CronJob, and variables that follow the time. */
import * as z from "zod";
import { count, objectName, seconds } from "./spec/fields.ts";
import { specSchema } from "./spec.ts";

/** A job's name is its schedule's and a time, and may have 63 characters. */
export const CRON_NAME_CHARS = 52;
export const NO_AFTER_IN_TEMPLATE = "a scheduled job cannot have after. Make its parts the steps of one job";
const MAX_TIME_VARS = 32;

const time = z.string().meta({ format: "date-time" });
const strings = z.record(z.string(), z.string());

const timeVarSchema = z.strictObject({
  format: z.string().min(1).max(256).describe("As in strftime, such as %Y-%m-%d."),
  offset: z
    .string()
    .max(8)
    .regex(/^[+-]?\d{1,5}[dhms]$/, "expected a whole number with d, h, m or s, such as -1d")
    .optional()
    .describe("Added to the scheduled time, such as -1d or -6h. A d is a day of the calendar."),
});
export type TimeVar = z.infer<typeof timeVarSchema>;

export const cronSpecSchema = z.strictObject({
  schedule: z.string().min(1).max(256).describe("When to run, in cron's five fields, such as 0 2 * * *."),
  timeZone: objectName
    .optional()
    .describe("The zone of the schedule and of timeVars, such as Europe/Berlin. Default: UTC."),
  timeVars: z
    .record(z.string(), timeVarSchema)
    .meta({ maxProperties: MAX_TIME_VARS })
    .optional()
    .describe("Variables that are made from the scheduled time, and merged over each job's vars."),
  concurrencyPolicy: z
    .enum(["Allow", "Forbid", "Replace"])
    .optional()
    .describe(
      "What to do if the last job still runs: run beside it, wait for it, or delete it. Default: Forbid.",
    ),
  startingDeadlineSeconds: seconds(0)
    .optional()
    .describe("A time whose job could not be made within this long is left out. Default: no limit."),
  suspend: z.boolean().optional().describe("Make no jobs until this is false again. Those that run go on."),
  successfulJobsHistoryLimit: count(0)
    .optional()
    .describe("How many jobs that succeeded are kept. Default: 3."),
  failedJobsHistoryLimit: count(0).optional().describe("How many jobs that failed are kept. Default: 1."),
  jobTemplate: z
    .strictObject({
      metadata: z
        .strictObject({ labels: strings.optional(), annotations: strings.optional() })
        .optional()
        .describe("The labels and annotations of each job."),
      spec: specSchema
        .refine(({ after }) => after === undefined, { path: ["after"], message: NO_AFTER_IN_TEMPLATE })
        .describe("As the spec of a MapReduceJob, but without after. It may be edited."),
    })
    .describe("The job to make at each time."),
});
export type CronSpec = z.infer<typeof cronSpecSchema>;

export const CRON_PHASES = ["Scheduled", "Failing", "Suspended", "Invalid"] as const;
export type CronPhase = (typeof CRON_PHASES)[number];

export const cronStatusSchema = z.object({
  phase: z
    .enum(CRON_PHASES)
    .optional()
    .describe(
      "Failing: the job that ended last has failed, or two scheduled times have come since the last success.",
    ),
  message: z.string().optional().describe("What it waits for, or what is wrong."),
  active: z
    .array(
      z.object({
        apiVersion: z.string(),
        kind: z.string(),
        namespace: z.string(),
        name: z.string(),
        uid: z.string(),
      }),
    )
    .optional()
    .describe("Its jobs that have not ended."),
  lastScheduleTime: time.optional().describe("The latest scheduled time for which a job was made."),
  lastSuccessfulTime: time.optional().describe("When one of its jobs last succeeded."),
  lastFailureTime: time.optional().describe("When one of its jobs last failed."),
  nextScheduleTime: time.optional().describe("The next scheduled time."),
  observedGeneration: z.int().optional().describe("The generation of the spec that this status reflects."),
});
export type CronStatus = z.infer<typeof cronStatusSchema>;
