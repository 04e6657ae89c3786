/** What a schedule's status keeps of its jobs. It outlives them, and is all that stops a time's job from being made again. */
import type { CronStatus } from "../../api/cron-job.ts";
import { API_VERSION, KIND } from "../../api/names.ts";
import { isFinished, type Phase } from "../../api/status.ts";
import type { Job } from "../core/model.ts";
import { timeText } from "./scheduled-job.ts";

type Record = Pick<CronStatus, "active" | "lastScheduleTime" | "lastSuccessfulTime" | "lastFailureTime">;

export function recordOf(status: CronStatus, jobs: readonly Job[]): Record {
  const endsIn = (phase: Phase): number[] =>
    jobs.filter((job) => job.status.phase === phase).map((job) => msOf(job.status.completionTime));
  const active = jobs
    .filter(isRunning)
    .sort(oldestFirst)
    .map(({ namespace, name, uid }) => ({ apiVersion: API_VERSION, kind: KIND, namespace, name, uid }));
  return {
    active: active.length > 0 ? active : undefined,
    lastScheduleTime: latestOf(status.lastScheduleTime, jobs.map(scheduledMsOf)),
    lastSuccessfulTime: latestOf(status.lastSuccessfulTime, endsIn("Succeeded")),
    lastFailureTime: latestOf(status.lastFailureTime, endsIn("Failed")),
  };
}

/** Whether a job that has ended may go, as by its time to live, without the schedule's forgetting it. */
export function isRecorded(status: CronStatus, job: Job): boolean {
  const lastEnd = job.status.phase === "Succeeded" ? status.lastSuccessfulTime : status.lastFailureTime;
  return (
    msOf(status.lastScheduleTime) >= scheduledMsOf(job) && msOf(lastEnd) >= msOf(job.status.completionTime)
  );
}

export function isRunning({ status, isDeleted }: Job): boolean {
  return !isFinished(status.phase) && !isDeleted;
}

export function oldestFirst(a: Job, b: Job): number {
  return scheduledMsOf(a) - scheduledMsOf(b);
}

/** A time that is not set is before all others. */
export function msOf(time: string | undefined): number {
  return time === undefined ? Number.NEGATIVE_INFINITY : Date.parse(time);
}

function scheduledMsOf({ scheduled }: Job): number {
  return scheduled?.atMs ?? Number.NEGATIVE_INFINITY;
}

function latestOf(known: string | undefined, others: readonly number[]): string | undefined {
  const latestMs = others.reduce((latest, each) => Math.max(latest, each), msOf(known));
  return Number.isFinite(latestMs) ? timeText(latestMs) : undefined;
}
