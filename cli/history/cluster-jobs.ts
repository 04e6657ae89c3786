import { messageOf } from "../../api/job-error.ts";
import { CRON_LABEL, OUTPUT_NAMES, PLURAL } from "../../api/names.ts";
import { type JobReport, parseReport, REPORT_FILE, reportConfigMapName } from "../../api/report.ts";
import { isFinished } from "../../api/status.ts";
import type { Job } from "../../operator/core/model.ts";
import type { CronJobObject } from "../../operator/kube/read-cron-job.ts";
import { type JobObject, readJob } from "../../operator/kube/read-job.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { asOf, reportFromStatus, withStatus } from "../../platform/report/with-status.ts";
import { joinPath } from "../../storage/storage.ts";
import {
  type JobAnswer,
  type Listing,
  type ScheduleSummary,
  type Source,
  summaryOf,
} from "../../ui/answers.ts";
import { type Cluster, statusOf } from "../kube/connect.ts";
import { isJobName, listCronJobs, listJobs } from "../kube/jobs.ts";
import { timesOf } from "../terminal/describe-schedule.ts";
import { withTransfer } from "../transfer/transfer.ts";

/** The operator writes a job's last report after its status. */
const LAST_REPORT_MS = 60_000;

/** A namespace's jobs, as the API server shows them to the user. */
export class ClusterJobs implements Source {
  readonly place: string;
  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.place = `namespace ${cluster.namespace}`;
  }

  async list(): Promise<Listing> {
    const [objects, cronJobs] = await Promise.all([listJobs(this.#cluster), listCronJobs(this.#cluster)]);
    const jobs = objects.map((object) => ({
      ...summaryOf(object.metadata.name, reportFromStatus(readJob(object), Date.now())),
      schedule: scheduleOf(object),
    }));
    return { jobs, schedules: cronJobs.map(summarizeSchedule) };
  }

  async job(name: string, wantsFull = false): Promise<JobAnswer | undefined> {
    const object = isJobName(name) ? await this.#get<JobObject>(PLURAL, name) : undefined;
    if (!object) return undefined;
    const job = readJob(object);
    const schedule = scheduleOf(object);
    if (wantsFull)
      return { report: withStatus(await this.#fullReport(object), job), schedule, isFinal: true };
    const { stored, notice } = await this.#shortReport(job).then(
      (stored) => ({ stored, notice: undefined }),
      (error: unknown) => ({
        stored: undefined,
        notice: `Only the job's status is shown: ${messageOf(error)}`,
      }),
    );
    const report = stored ? asOf(withStatus(stored, job), Date.now()) : reportFromStatus(job, Date.now());
    const isSettled = isFinished(stored?.phase) || Date.now() - report.updatedAtMs > LAST_REPORT_MS;
    const hasFull = isFinished(report.phase) && Object.values(report.omitted).some(Boolean);
    return { report, schedule, notice, hasFull, isFinal: isFinished(report.phase) && isSettled };
  }

  async #fullReport(object: JobObject): Promise<JobReport> {
    const { metadata } = object;
    const { spec } = readJob(object);
    const path = joinPath(spec.output.path, OUTPUT_NAMES.history, metadata.uid, REPORT_FILE);
    const bytes = await withTransfer(this.#cluster, { spec, owner: metadata }, ({ read }) => read(path));
    return parseReport(String(bytes), path);
  }

  async #shortReport(job: Job): Promise<JobReport | undefined> {
    const name = reportConfigMapName(job);
    const configMap = await this.#get<{ data?: Record<string, string> }>("configmaps", name);
    return configMap && parseReport(configMap.data?.[REPORT_FILE] ?? "", `The ConfigMap ${name}`);
  }

  async #get<Reply>(resource: typeof PLURAL | "configmaps", name: string): Promise<Reply | undefined> {
    const { api, namespace } = this.#cluster;
    return api
      .call<Reply>({ method: "GET", path: pathOf(resource, namespace, name) })
      .catch((error: unknown) => {
        if (statusOf(error) === 404) return undefined;
        throw error;
      });
  }
}

function scheduleOf({ metadata }: JobObject): string | undefined {
  return metadata.labels?.[CRON_LABEL];
}

function summarizeSchedule(cronJob: CronJobObject): ScheduleSummary {
  const { phase, message, nextScheduleTime, lastSuccessfulTime } = cronJob.status ?? {};
  const { name } = cronJob.metadata;
  return { name, times: timesOf(cronJob), phase, message, nextScheduleTime, lastSuccessfulTime };
}
