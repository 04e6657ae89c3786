/** What the server tells the page. Both are of the same build. */
import type { JobReport } from "../api/report.ts";

export type JobSummary = { id: string } & Pick<
  JobReport,
  "name" | "phase" | "message" | "startedAtMs" | "updatedAtMs" | "map" | "reduce" | "step"
>;

export interface JobList {
  /** Where the jobs are: a namespace, or a path. */
  place: string;
  jobs: JobSummary[];
}

export interface JobAnswer {
  report: JobReport;
  /** It will not change, so the page stops asking. */
  isFinal: boolean;
  /** There is more with the output, and the server can fetch it. */
  hasFull?: boolean;
  notice?: string;
}

export interface Source {
  place: string;
  list(): Promise<JobSummary[]>;
  /** Undefined if there is no such job. */
  job(id: string, wantsFull: boolean): Promise<JobAnswer | undefined>;
}

export function summaryOf(id: string, report: JobReport): JobSummary {
  const { name, phase, startedAtMs, updatedAtMs, map, reduce, step, failure } = report;
  return {
    id,
    name,
    phase,
    message: failure?.message ?? report.message,
    startedAtMs,
    updatedAtMs,
    map,
    reduce,
    step,
  };
}
