import { CANCEL_ANNOTATION, PLURAL } from "../../api/names.ts";
import { isFinished } from "../../api/status.ts";
import type { JobObject } from "../../operator/kube/read-job.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { follow } from "../cluster/follow.ts";
import { type Cluster, type ClusterOptions, connect, statusOf } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { asPlainText } from "../terminal/progress-display.ts";

const TRIES = 10;

/** `mapreduce cancel`. It waits for the job's end, since a commit that has begun goes through. */
export async function cancel(name: string, options: ClusterOptions): Promise<number> {
  const cluster = await connect(options);
  const { metadata } = await mark(cluster, name);
  const onNews = (message: string): void => console.error(asPlainText(message));
  const { failure } = await follow(cluster, metadata, { onProgress: () => {}, onNews });
  if (failure?.reason === "Cancelled") console.log(`Job ${metadata.name} is cancelled.`);
  else console.error(`Job ${metadata.name} had already ${failure ? "ended" : "succeeded"}.`);
  return failure ? 0 : 1;
}

async function mark(cluster: Cluster, name: string): Promise<JobObject> {
  for (let tries = 1; ; tries++) {
    const job = await getJob(cluster, name);
    if (isFinished(job.status?.phase)) return job;
    const annotations = { ...job.metadata.annotations, [CANCEL_ANNOTATION]: "true" };
    const body = { ...job, metadata: { ...job.metadata, annotations } };
    try {
      return await cluster.api.call({
        method: "PUT",
        path: pathOf(PLURAL, cluster.namespace, job.metadata.name),
        body,
      });
    } catch (error) {
      // The operator wrote the status in between.
      if (statusOf(error) !== 409 || tries === TRIES) throw error;
    }
  }
}
