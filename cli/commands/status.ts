import { JobError } from "../../api/job-error.ts";
import { CRON_KIND } from "../../api/names.ts";
import { type JobObject, readJob } from "../../operator/kube/read-job.ts";
import { reportFromStatus } from "../../platform/report/with-status.ts";
import { explained } from "../cluster/command.ts";
import { watch } from "../cluster/watch.ts";
import { INTERRUPTED_RUN } from "../history/missing-report.ts";
import { reportAt, reportOf } from "../history/reports.ts";
import { type Cluster, type ClusterOptions, connect } from "../kube/connect.ts";
import { CRON_PREFIX, getCronJob, getJob, KIND_PREFIX, listCronJobs, listJobs } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { describeJob, jobTable } from "../terminal/describe.ts";
import { describeSchedule, scheduleTable } from "../terminal/describe-schedule.ts";
import { printWarnings } from "../terminal/job-end.ts";
import { type Format, printData, printList, printObject } from "../terminal/print.ts";
import { asPlainText, ProgressDisplay } from "../terminal/progress-display.ts";
import { isPath } from "./target.ts";

export interface StatusOptions extends ClusterOptions {
  output?: Format;
  watch?: boolean;
}

interface FoundJob {
  cluster: Cluster;
  job: JobObject;
}

/** `mapreduce status`. Only with `--watch` does it exit as the job did. */
export async function status(target: string | undefined, options: StatusOptions): Promise<number> {
  const isSchedule = target !== undefined && CRON_PREFIX.test(target);
  if (target !== undefined && !isSchedule && !isPath(target, options)) return showJob(target, options);
  if (options.watch) throw new JobError("InvalidSpec", "--watch needs the name of a job.");
  if (isSchedule) return showSchedule(await connect(options), target, options.output);
  if (target === undefined) return showList(await connect(options), options.output);
  const report = await reportAt(target);
  if (options.output === "json" || options.output === "yaml") printData(report, options.output);
  else console.log(asPlainText(options.output === "name" ? report.name : describeJob(report, Date.now())));
  return 0;
}

/** A bare word may have meant an output that is not there, and then the cluster's answer is only half the story. */
async function findJob(name: string, options: StatusOptions): Promise<FoundJob> {
  const { namespace, context, kubeconfig, watch: isWatched } = options;
  const meansCluster = Boolean(namespace ?? context ?? kubeconfig ?? isWatched) || KIND_PREFIX.test(name);
  try {
    const cluster = await connect(options);
    return { cluster, job: await getJob(cluster, name) };
  } catch (error) {
    const cause = explained(error);
    if (meansCluster || !(cause instanceof JobError)) throw error;
    const asJob = `If ${name} is a job on a cluster: ${cause.message}`;
    throw new JobError("InvalidInput", `There is no output ${name} here. ${INTERRUPTED_RUN}\n${asJob}`);
  }
}

async function showJob(name: string, options: StatusOptions): Promise<number> {
  const { cluster, job } = await findJob(name, options);
  leaveOnSignals();
  const end = options.watch
    ? await watch(cluster, job.metadata, new ProgressDisplay(process.stderr))
    : undefined;
  if (options.output && options.output !== "wide") {
    printObject(end ? await getJob(cluster, name) : job, options.output);
    printWarnings(end?.progress?.warnings ?? []);
  } else {
    console.log(asPlainText(describeJob((await reportOf(cluster, job.metadata.name)).report, Date.now())));
  }
  return end?.failure ? 1 : 0;
}

async function showList(cluster: Cluster, format: Format | undefined): Promise<number> {
  const jobs = await listJobs(cluster);
  const reports = jobs.map((job) => reportFromStatus(readJob(job), Date.now()));
  if (format && format !== "wide") printList(jobs, format);
  else if (jobs.length === 0) console.error(`The namespace ${cluster.namespace} has no jobs.`);
  else console.log(asPlainText(jobTable(reports, Date.now(), format === "wide")));
  const cronJobs = format && format !== "wide" ? [] : await listCronJobs(cluster);
  if (cronJobs.length > 0) console.log(asPlainText(`\n${scheduleTable(cronJobs, format === "wide")}`));
  return 0;
}

async function showSchedule(cluster: Cluster, name: string, format: Format | undefined): Promise<number> {
  const cronJob = await getCronJob(cluster, name);
  if (format && format !== "wide") printObject(cronJob, format, CRON_KIND);
  else console.log(asPlainText(describeSchedule(cronJob, await listJobs(cluster), Date.now())));
  return 0;
}
