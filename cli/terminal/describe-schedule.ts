/** Schedules in words and tables. */
import { CRON_LABEL } from "../../api/names.ts";
import type { CronJobObject } from "../../operator/kube/read-cron-job.ts";
import { type JobObject, readJob } from "../../operator/kube/read-job.ts";
import { reportFromStatus } from "../../platform/report/with-status.ts";
import { firstLine } from "../../ui/page/words.ts";
import { fieldLines, jobTable, table } from "./describe.ts";

export function scheduleTable(cronJobs: readonly CronJobObject[], isWide: boolean): string {
  const head = ["SCHEDULE", "PHASE", "TIMES", "LAST SUCCESS", "NEXT", ...(isWide ? ["MESSAGE"] : [])];
  const rows = cronJobs.map((cronJob) => {
    const { phase = "", lastSuccessfulTime = "", nextScheduleTime = "", message = "" } = cronJob.status ?? {};
    const row = [
      `mrcj/${cronJob.metadata.name}`,
      phase,
      timesOf(cronJob),
      lastSuccessfulTime,
      nextScheduleTime,
    ];
    return isWide ? [...row, firstLine(message)] : row;
  });
  return table(head, rows);
}

/** `jobs` are all of its namespace. */
export function describeSchedule(cronJob: CronJobObject, jobs: readonly JobObject[], nowMs: number): string {
  const { metadata, status = {} } = cronJob;
  const own = jobs.filter((job) => job.metadata.labels?.[CRON_LABEL] === metadata.name);
  const reports = own.map((job) => reportFromStatus(readJob(job), nowMs));
  const fields: [string, string | undefined][] = [
    ["Name", metadata.name],
    ["Namespace", metadata.namespace],
    ["Times", timesOf(cronJob)],
    ["Phase", status.phase],
    ["Message", status.message],
    ["Scheduled", status.lastScheduleTime],
    ["Succeeded", status.lastSuccessfulTime],
    ["Jobs", own.length > 0 ? jobTable(reports, nowMs, false) : undefined],
  ];
  return fields.flatMap(([title, value]) => fieldLines(title, value)).join("\n");
}

export function timesOf({ spec }: CronJobObject): string {
  return `${spec.schedule} ${spec.timeZone ?? "UTC"}`;
}
