import { CANCEL_ANNOTATION, PLURAL } from "../../api/names.ts";
import { isFinished } from "../../api/status.ts";
import type { JobObject } from "../../operator/kube/read-job.ts";
import { systemClock } from "../../platform/clock.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { type RetryPolicy, withRetry } from "../../platform/retry.ts";
import { follow } from "../cluster/follow.ts";
import { type Cluster, type ClusterOptions, connect, statusOf } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { asPlainText } from "../terminal/progress-display.ts";

/** A conflict means that the operator wrote the status in between. */
const ON_CONFLICT: RetryPolicy = {
  tries: 10,
  firstMs: 10,
  longestMs: 100,
  isPassing: (error) => statusOf(error) === 409,
};

/** `mapreduce cancel`. It waits for the job's end, since a commit that has begun goes through. */
export async function cancel(name: string, options: ClusterOptions): Promise<number> {
  const cluster = await connect(options);
  const { metadata } = await withRetry(systemClock, ON_CONFLICT, () => mark(cluster, name));
  const onNews = (message: string): void => console.error(asPlainText(message));
  const { failure } = await follow(cluster, metadata, { onProgress: () => {}, onNews });
  if (failure?.reason === "Cancelled") console.log(`Job ${metadata.name} is cancelled.`);
  else console.error(`Job ${metadata.name} had already ${failure ? "ended" : "succeeded"}.`);
  return failure ? 0 : 1;
}

async function mark(cluster: Cluster, name: string): Promise<JobObject> {
  const job = await getJob(cluster, name);
  if (isFinished(job.status?.phase)) return job;
  const annotations = { ...job.metadata.annotations, [CANCEL_ANNOTATION]: "true" };
  const body = { ...job, metadata: { ...job.metadata, annotations } };
  return cluster.api.call({
    method: "PUT",
    path: pathOf(PLURAL, cluster.namespace, job.metadata.name),
    body,
  });
}
