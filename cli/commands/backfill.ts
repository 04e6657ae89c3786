import { randomBytes } from "node:crypto";
import { CRON_LABEL } from "../../api/names.ts";
import { timeText } from "../../operator/cron/scheduled-job.ts";
import { backfillJobs } from "../cluster/backfill-jobs.ts";
import { type SubmittedJob, submit } from "../cluster/submit.ts";
import { watch } from "../cluster/watch.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { getCronJob } from "../kube/jobs.ts";
import { beforeLeaving, leaveOnSignals } from "../kube/leaving.ts";
import { printTrouble } from "../terminal/job-end.ts";
import { asPlainText, ProgressDisplay } from "../terminal/progress-display.ts";

export interface BackfillOptions extends ClusterOptions {
  from: string;
  to: string;
  dryRun?: boolean;
  detach?: boolean;
}

/** `mapreduce backfill`. Returns the exit code. */
export async function backfill(target: string, options: BackfillOptions): Promise<number> {
  const cluster = await connect(options);
  const { metadata, spec } = await getCronJob(cluster, target);
  const { name } = metadata;
  const { from, to } = options;
  const mark = randomBytes(3).toString("hex");
  const jobs = backfillJobs({ name, spec, from, to, nowMs: Date.now(), mark });
  if (options.dryRun) {
    for (const job of jobs)
      console.log(asPlainText(`${timeText(job.atMs)} ${JSON.stringify(job.spec.vars ?? {})}`));
    return 0;
  }
  leaveOnSignals();
  const goOnFrom = (atMs: number): string =>
    `To go on from there: mapreduce backfill ${name} -n ${cluster.namespace} --from ${timeText(atMs)} --to ${to}`;
  const list = `kubectl get mrj -n ${cluster.namespace} -l ${CRON_LABEL}=${name}`;
  beforeLeaving(() => console.error(`The jobs that were submitted go on. To see them: ${list}`));

  const submitted: (SubmittedJob & { atMs: number })[] = [];
  for (const { atMs, metadata, spec } of jobs) {
    const job = await submit(cluster, { name: metadata.name, metadata, spec }, () => {}).catch(
      (error: unknown) => {
        console.error(`The job of ${timeText(atMs)} was not submitted. ${goOnFrom(atMs)}`);
        throw error;
      },
    );
    submitted.push({ ...job, atMs });
    console.error(`Job ${job.name} is submitted, for ${timeText(atMs)}.`);
  }
  for (const job of options.detach ? [] : submitted) {
    const end = await watch(cluster, job, new ProgressDisplay(process.stderr));
    printTrouble(job.name, end, []);
    if (end.failure) {
      console.error(goOnFrom(job.atMs));
      return 1;
    }
    console.log(`Job ${job.name} succeeded, for ${timeText(job.atMs)}.`);
  }
  return 0;
}
