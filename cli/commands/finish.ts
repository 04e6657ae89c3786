import { JobError } from "../../api/job-error.ts";
import { isFinished } from "../../api/status.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { readJob } from "../../operator/kube/read-job.ts";
import { type PodFlags, podSettings } from "../cluster/job-flags.ts";
import { finishOutput } from "../finish-output.ts";
import { absolutePath } from "../job/localize.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { storageOf } from "../storage.ts";
import { asPlainText } from "../terminal/progress-display.ts";
import type { TransferJob } from "../transfer/build-pod.ts";
import { withTransfer } from "../transfer/transfer.ts";
import { isPath } from "./target.ts";

export type FinishOptions = ClusterOptions & PodFlags;

/** `mapreduce finish`. */
export async function finish(target: string, options: FinishOptions): Promise<number> {
  const needsPod = options.claim ?? options.envFromSecret;
  const outcome =
    isPath(target, options) && !needsPod ? await finishHere(target) : await finishOnCluster(target, options);
  console.log(asPlainText(outcome));
  return 0;
}

function finishHere(target: string): Promise<string> {
  const path = absolutePath(process.cwd(), target);
  return finishOutput(new Output(storageOf({ path }), path));
}

async function finishOnCluster(target: string, options: FinishOptions): Promise<string> {
  const cluster = await connect(options);
  leaveOnSignals();
  let job: TransferJob = { spec: { input: [], output: { path: target }, ...podSettings(options) } };
  if (!isPath(target, options)) {
    const object = await getJob(cluster, target);
    const { metadata, status } = object;
    if (!isFinished(status?.phase)) {
      const advice = `It finishes its commit itself. See: mapreduce status ${metadata.name} -n ${cluster.namespace}`;
      throw new JobError("InvalidSpec", `The job ${metadata.name} has not ended. ${advice}`);
    }
    job = { spec: readJob(object).spec, owner: metadata };
  }
  const onNews = (message: string): void => console.error(asPlainText(message));
  return withTransfer(cluster, job, (transfer) => transfer.finish(), onNews);
}
