import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../api/job-error.ts";
import { MAIN_CONTAINER, ROLE_LABEL, UID_LABEL } from "../../api/names.ts";
import type { JobReport } from "../../api/report.ts";
import { isFinished } from "../../api/status.ts";
import { type JobObject, readJob } from "../../operator/kube/read-job.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import { reportAt, reportOf } from "../history/reports.ts";
import { type Cluster, type ClusterOptions, connect, statusOf } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { LogPrinter } from "../terminal/log-printer.ts";
import { asPlainText } from "../terminal/progress-display.ts";
import { parseTaskChoice } from "../terminal/task-choice.ts";
import { isPath } from "./target.ts";

const POLL_MS = 1000;
const LOG_TIMEOUT_MS = 60_000;
/** How often to look for the last report of a job that has just ended. */
const LAST_REPORT_TRIES = 5;

export interface LogsOptions extends ClusterOptions {
  attempt?: number;
  follow?: boolean;
}

/** `mapreduce logs`. */
export async function logs(target: string, task: string | undefined, options: LogsOptions): Promise<number> {
  const printerFor = (steps: readonly { name: string }[] = []): LogPrinter => {
    const names = steps.map(({ name }) => name);
    const tasks = task === undefined ? {} : parseTaskChoice(task, names);
    return new LogPrinter(tasks, options.attempt, (line) => console.log(asPlainText(line)));
  };
  let printer: LogPrinter;
  if (isPath(target, options)) {
    const report = await reportAt(target);
    printer = printerFor(report.steps);
    printer.fromReport(report);
  } else {
    const cluster = await connect(options);
    leaveOnSignals();
    const job = await getJob(cluster, target);
    printer = printerFor(readJob(job).spec.steps);
    await printJob(cluster, job, printer, options.follow ?? false);
  }
  if (printer.lines === 0) console.error(`${task ?? "The job"} has printed nothing that is kept.`);
  return 0;
}

async function printJob(
  cluster: Cluster,
  first: JobObject,
  printer: LogPrinter,
  isFollowing: boolean,
): Promise<void> {
  const readTo = new Map<string, string>();
  let job = first;
  await printPods(cluster, job, readTo, printer);
  while (isFollowing && !isFinished(job.status?.phase)) {
    await sleep(POLL_MS);
    job = await getJob(cluster, job.metadata.name);
    await printPods(cluster, job, readTo, printer);
  }
  printer.fromReport(await bestReport(cluster, job));
}

/** `readTo` has the time of the last line that each pod gave. */
async function printPods(
  { api, namespace }: Cluster,
  job: JobObject,
  readTo: Map<string, string>,
  printer: LogPrinter,
): Promise<void> {
  const labelSelector = `${UID_LABEL}=${job.metadata.uid},${ROLE_LABEL}!=appmaster`;
  const { items } = await api.call<{ items: KubeObject[] }>({
    method: "GET",
    path: pathOf("pods", namespace),
    query: { labelSelector },
  });
  for (const { name } of items.map(({ metadata }) => metadata)) {
    const sinceTime = readTo.get(name);
    const query = { container: MAIN_CONTAINER, timestamps: "true", sinceTime };
    const path = pathOf("pods", namespace, name, "log");
    const text = await api
      .call<string>({ method: "GET", path, query, isText: true, timeoutMs: LOG_TIMEOUT_MS })
      .catch((error: unknown) => {
        if (statusOf(error) === 403) throw error;
        // The pod has not started, or is gone, or its node is. The report has the rest.
        return "";
      });
    for (const [, time = "", line = ""] of text.matchAll(/^(\S+) ([^\n]*)\n/gm)) {
      // The API server cuts `sinceTime` to seconds.
      if (sinceTime !== undefined && time <= sinceTime) continue;
      readTo.set(name, time);
      printer.fromPod(line);
    }
  }
}

async function bestReport(cluster: Cluster, { metadata, status }: JobObject): Promise<JobReport> {
  let short = await reportOf(cluster, metadata.name);
  if (!isFinished(status?.phase)) return short.report;
  for (let tries = 1; !short.isFinal && tries < LAST_REPORT_TRIES; tries++) {
    await sleep(POLL_MS);
    short = await reportOf(cluster, metadata.name);
  }
  const { attempts, logs } = short.report.omitted;
  if (!attempts && !logs) return short.report;
  try {
    return (await reportOf(cluster, metadata.name, true)).report;
  } catch (error) {
    console.error(
      asPlainText(`Some attempts are left out, since the full report cannot be read: ${messageOf(error)}`),
    );
    return short.report;
  }
}
