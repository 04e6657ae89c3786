/** What the server tells the page. Both are of the same build. */
import type { JobReport } from "../api/report.ts";

/** What the place of a job knows of it, beyond its report. */
interface Standing {
  /** The schedule that made it. */
  schedule?: string | undefined;
  /** Whether the output holds parts of its now. Undefined where that is not known. */
  isInOutput?: boolean | undefined;
}

type SummaryField = "name" | "uid" | "phase" | "message" | "map" | "reduce" | "step";
type TimeField = "submittedAtMs" | "startedAtMs" | "updatedAtMs";

export interface JobSummary extends Standing, Pick<JobReport, SummaryField | TimeField> {
  id: string;
  /** How many it has. */
  warnings: number;
}

export interface ScheduleSummary {
  name: string;
  /** Its cron expression and time zone. */
  times: string;
  phase: string | undefined;
  message: string | undefined;
  nextScheduleTime: string | undefined;
  lastSuccessfulTime: string | undefined;
}

export interface Listing {
  jobs: JobSummary[];
  schedules?: ScheduleSummary[];
  /** What could not be listed, and why. */
  notices?: string[];
}

export interface JobList extends Listing {
  /** Where the jobs are: a namespace, or a path. */
  place: string;
}

export interface JobAnswer extends Standing {
  report: JobReport;
  /** It will not change, so the page stops asking. */
  isFinal: boolean;
  /** There is more with the output, and the server can fetch it. */
  hasFull?: boolean;
  notice?: string;
}

export interface Source {
  place: string;
  list(): Promise<Listing>;
  /** Undefined if there is no such job. */
  job(id: string, wantsFull: boolean): Promise<JobAnswer | undefined>;
}

export function summaryOf(id: string, report: JobReport): JobSummary {
  const { name, uid, phase, submittedAtMs, startedAtMs, updatedAtMs, map, reduce, step, failure } = report;
  return {
    id,
    name,
    uid,
    phase,
    message: failure?.message ?? report.message,
    submittedAtMs,
    startedAtMs,
    updatedAtMs,
    map,
    reduce,
    step,
    warnings: report.warnings.length,
  };
}
