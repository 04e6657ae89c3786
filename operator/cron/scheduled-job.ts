/** The job of one scheduled time. */
import type { CronSpec } from "../../api/cron-job.ts";
import { CRON_LABEL, SCHEDULED_TIME_ANNOTATION } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Schedule } from "../../platform/time/schedule.ts";
import { timeVarsAt } from "../../platform/time/time-vars.ts";
import { Zone } from "../../platform/time/zone.ts";

export interface ScheduledJob {
  metadata: { name: string; labels: Record<string, string>; annotations: Record<string, string> };
  spec: JobSpec;
}

export function scheduleOf({ schedule, timeZone }: CronSpec): Schedule {
  return new Schedule(schedule, new Zone(timeZone));
}

/** Its name follows from its time, so the API server refuses a second one. */
export function scheduledJobOf({ name, spec }: { name: string; spec: CronSpec }, atMs: number): ScheduledJob {
  const { jobTemplate, timeVars, timeZone } = spec;
  const vars = timeVars && { ...jobTemplate.spec.vars, ...timeVarsAt(timeVars, atMs, new Zone(timeZone)) };
  return {
    metadata: {
      name: scheduledName(name, atMs),
      labels: { ...jobTemplate.metadata?.labels, [CRON_LABEL]: name },
      annotations: { ...jobTemplate.metadata?.annotations, [SCHEDULED_TIME_ANNOTATION]: timeText(atMs) },
    },
    spec: { ...jobTemplate.spec, ...(vars && { vars }) },
  };
}

export function scheduledName(cronJob: string, atMs: number): string {
  return `${cronJob}-${Math.floor(atMs / 60_000)}`;
}

/** As Kubernetes writes a time. */
export function timeText(ms: number): string {
  return new Date(ms).toISOString().replace(".000Z", "Z");
}
