import type { CronSpec } from "../../api/cron-job.ts";
import { API_VERSION, KIND } from "../../api/names.ts";
import { scheduledJobOf, scheduleOf } from "../../operator/cron/scheduled-job.ts";
import { present } from "../../platform/assert.ts";

/** The job that a schedule would have made last, so that it can be tried on one machine. */
export function jobOfLatestTime(
  { metadata, spec }: { metadata?: { name?: string | undefined } | undefined; spec: CronSpec },
  nowMs: number,
): object {
  const atMs = present(scheduleOf(spec).latest(0, nowMs), "a schedule's latest time");
  const job = scheduledJobOf({ name: metadata?.name ?? "job", spec }, atMs);
  return { apiVersion: API_VERSION, kind: KIND, metadata: { name: metadata?.name }, spec: job.spec };
}
