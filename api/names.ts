export const GROUP = "mapreduce.dev";
export const VERSION = "v1alpha1";
export const API_VERSION = `${GROUP}/${VERSION}`;
export const KIND = "MapReduceJob";
export const PLURAL = "mapreducejobs";

export const CRON_KIND = "MapReduceCronJob";
export const CRON_PLURAL = "mapreducecronjobs";

/** On each job that a MapReduceCronJob or its backfill has made: its name, and the job's scheduled time. */
export const CRON_LABEL = `${GROUP}/cronjob`;
export const SCHEDULED_TIME_ANNOTATION = `${GROUP}/scheduled-time`;
export const JOB_LABEL = `${GROUP}/job`;
export const ROLE_LABEL = `${GROUP}/role`;
export const UID_LABEL = `${GROUP}/job-uid`;
export const SLOT_LABEL = `${GROUP}/slot`;
/** Stands for the files that `submit` has sent along with a job. */
export const FILES_ANNOTATION = `${GROUP}/files-sha256`;
/** A job with this annotation fails as cancelled, and keeps its history. */
export const CANCEL_ANNOTATION = `${GROUP}/cancel`;
export const MAIN_CONTAINER = "main";

export const ROLES = ["map", "reduce"] as const;
export type Role = (typeof ROLES)[number];
export type PodRole = Role | "appmaster";

export function partName(index: number): string {
  return `part-${String(index).padStart(5, "0")}`;
}

export const MODULE_FUNCTIONS = [
  "map",
  "mapBatch",
  "combine",
  "partition",
  "reduce",
  "setup",
  "cleanup",
] as const;
export type FunctionName = (typeof MODULE_FUNCTIONS)[number];
export const MODULE_EXPORTS = [...MODULE_FUNCTIONS, "inputFormat", "outputFormat"] as const;

/** What an output holds beside its parts. */
export const OUTPUT_NAMES = {
  marker: "_SUCCESS",
  commits: "_commits",
  staging: "_temporary",
  history: "_history",
  checkpoint: "_checkpoint",
} as const;

export const OUTPUT_FORMAT_NAMES = ["text", "csv", "jsonl", "parquet", "records"] as const;
