/** The jobs of a backfill. Each runs after the one before, so the cluster keeps their order if the command goes away. */
import * as z from "zod";
import type { CronSpec } from "../../api/cron-job.ts";
import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import {
  type ScheduledJob,
  scheduledJobOf,
  scheduledName,
  scheduleOf,
} from "../../operator/cron/scheduled-job.ts";
import { DAY_MS, Zone } from "../../platform/time/zone.ts";

/** What is left of a job's 63 characters, beside its time and the backfill's mark. */
const NAME_STEM_CHARS = 47;

export interface Backfill {
  name: string;
  spec: CronSpec;
  from: string;
  to: string;
  nowMs: number;
  /** Six characters that tell these jobs from the schedule's own, and from those of another backfill. */
  mark: string;
}

export function backfillJobs({
  name,
  spec,
  from,
  to,
  nowMs,
  mark,
}: Backfill): (ScheduledJob & { atMs: number })[] {
  const zone = new Zone(spec.timeZone);
  const fromMs = spanOf("--from", from, zone).startMs;
  const toMs = Math.min(spanOf("--to", to, zone).endMs, nowMs);
  const stem = name.slice(0, NAME_STEM_CHARS).replace(/[.-]+$/, "");
  const jobs: ReturnType<typeof backfillJobs> = [];
  for (const atMs of scheduleOf(spec).between(fromMs, toMs)) {
    if (jobs.length === LIMITS.backfillJobs)
      throw new JobError(
        "LimitExceeded",
        `The range has more than ${LIMITS.backfillJobs} scheduled times. Backfill it in parts.`,
      );
    const job = scheduledJobOf({ name, spec }, atMs);
    const before = jobs.at(-1)?.metadata.name;
    const metadata = { ...job.metadata, name: `${scheduledName(stem, atMs)}-${mark}` };
    jobs.push({ atMs, metadata, spec: { ...job.spec, after: before === undefined ? undefined : [before] } });
  }
  if (jobs.length > 0) return jobs;
  throw new JobError(
    "InvalidSpec",
    `${name} has no past time from ${from} to ${to}. Its schedule is "${spec.schedule}".`,
  );
}

/** A date stands for its whole day. A time without an offset is in the schedule's zone. */
function spanOf(flag: string, text: string, zone: Zone): { startMs: number; endMs: number } {
  const instantOf = (wallMs: number): number => zone.instantsOf(wallMs)[0];
  if (z.iso.date().safeParse(text).success) {
    const wallMs = Date.parse(text);
    return { startMs: instantOf(wallMs), endMs: instantOf(wallMs + DAY_MS) - 1 };
  }
  const [, wall = "", offset] = /^(.*?)(Z|[+-]\d\d:\d\d)?$/s.exec(text) ?? [];
  const atMs = offset ? Date.parse(text) : Date.parse(`${wall}Z`);
  if (!z.iso.datetime({ local: true }).safeParse(wall).success || Number.isNaN(atMs))
    throw new JobError(
      "InvalidSpec",
      `${flag} ${text}: write a date or a time, such as 2026-03-02 or 2026-03-02T02:00.`,
    );
  const instantMs = offset ? atMs : instantOf(atMs);
  return { startMs: instantMs, endMs: instantMs };
}
