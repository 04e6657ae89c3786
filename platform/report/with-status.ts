import type { CounterRow } from "../../api/counters.ts";
import type { JobFailure } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import type { JobSpec } from "../../api/spec.ts";
import { isActive, isFinished, type JobStatus } from "../../api/status.ts";

export interface ReportedJob {
  name: string;
  namespace?: string;
  uid: string;
  createdAtMs: number;
  spec: Pick<JobSpec, "input" | "output">;
  status: JobStatus;
}

/** All that can be said of a job whose AppMaster has said nothing. It may need shortening. */
export function reportFromStatus(job: ReportedJob, nowMs: number): JobReport {
  const { name, uid, createdAtMs, spec, status } = job;
  const counters = Object.entries(status.counters ?? {}).flatMap(([group, values]) =>
    Object.entries(values).map(([counter, value]): CounterRow => [group, counter, value]),
  );
  const blank: JobReport = {
    version: 1,
    name,
    uid,
    inputs: spec.input.map(({ path }) => path),
    output: spec.output.path,
    phase: "Queued",
    startedAtMs: createdAtMs,
    updatedAtMs: nowMs,
    counters,
    warnings: status.warnings ?? [],
    attempts: [],
    reducers: [],
    spreads: {},
    omitted: {},
  };
  return withStatus(blank, job);
}

/** A job's status is newer than its AppMaster's last report, and alone knows of an end that came from outside. */
export function withStatus(report: JobReport, { namespace, createdAtMs, status }: ReportedJob): JobReport {
  const phase = status.phase ?? "Queued";
  const failed = status.conditions?.find(({ type }) => type === "Failed");
  const failure: JobFailure | undefined = failed && { reason: failed.reason, message: clip(failed.message) };
  const endedAtMs = Math.max(Date.parse(status.completionTime ?? "") || 0, report.startedAtMs);
  return {
    ...report,
    namespace,
    submittedAtMs: createdAtMs,
    phase,
    message: isFinished(phase) ? undefined : status.message,
    failure,
    updatedAtMs: isFinished(phase) && !isFinished(report.phase) ? endedAtMs : report.updatedAtMs,
    map: status.map ?? report.map,
    reduce: status.reduce ?? report.reduce,
    steps: status.steps ?? report.steps,
    step: status.step ?? report.step,
    reuse: status.reuse ?? report.reuse,
    attempts: isActive(phase) ? report.attempts : report.attempts.map(stopped),
  };
}

/** The time of a job that has not ended goes on between its reports. */
export function asOf(report: JobReport, nowMs: number): JobReport {
  return isFinished(report.phase) ? report : { ...report, updatedAtMs: Math.max(report.updatedAtMs, nowMs) };
}

/** Without a cause, so that a short report grows no longer. */
export function stopped(attempt: AttemptRecord): AttemptRecord {
  return attempt.outcome === "running" ? { ...attempt, outcome: "killed" } : attempt;
}
