import { JobError, messageOf } from "../../api/job-error.ts";
import { CRON_PLURAL, PLURAL } from "../../api/names.ts";
import type { CronJobObject } from "../../operator/kube/read-cron-job.ts";
import type { JobObject } from "../../operator/kube/read-job.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { type Cluster, statusOf } from "./connect.ts";

const PAGE = "200";

type Plural = typeof PLURAL | typeof CRON_PLURAL;

interface Page<Item> {
  items: Item[];
  metadata: { continue?: string };
}

/** What kubectl and `-o name` put before a job's name. */
export const KIND_PREFIX = /^(mrj|mapreducejobs?)(\.mapreduce\.dev)?\//;
export const CRON_PREFIX = /^(mrcj|mapreducecronjobs?)(\.mapreduce\.dev)?\//;

export function isJobName(name: string): boolean {
  return /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/.test(name);
}

export async function getJob(cluster: Cluster, given: string): Promise<JobObject> {
  const { namespace } = cluster;
  const name = given.replace(KIND_PREFIX, "");
  const job = await findJob(cluster, name);
  if (job) return job;
  const message = `The namespace ${namespace} has no job "${name}". To list its jobs: mapreduce status -n ${namespace}`;
  throw new JobError("InvalidSpec", message);
}

export function findJob(cluster: Cluster, name: string): Promise<JobObject | undefined> {
  return find(cluster, PLURAL, name);
}

export async function getCronJob(cluster: Cluster, given: string): Promise<CronJobObject> {
  const { namespace } = cluster;
  const name = given.replace(CRON_PREFIX, "");
  const cronJob = await find<CronJobObject>(cluster, CRON_PLURAL, name);
  if (cronJob) return cronJob;
  const message = `The namespace ${namespace} has no schedule "${name}". To list its schedules: mapreduce status -n ${namespace}`;
  throw new JobError("InvalidSpec", message);
}

export function listJobs(cluster: Cluster): Promise<JobObject[]> {
  return list<JobObject>(cluster, PLURAL).catch((error: unknown) => {
    const cause =
      statusOf(error) === 404 ? "the cluster knows no MapReduceJobs. Install the chart." : messageOf(error);
    throw new JobError(
      "InvalidSpec",
      `The jobs of namespace ${cluster.namespace} cannot be listed: ${cause}`,
    );
  });
}

/** There are none for a user who may see only jobs, or in a cluster whose chart is from before schedules. */
export function listCronJobs(cluster: Cluster): Promise<CronJobObject[]> {
  return list<CronJobObject>(cluster, CRON_PLURAL).catch((error: unknown) =>
    statusOf(error) === 403 || statusOf(error) === 404 ? [] : Promise.reject(error),
  );
}

async function find<Item>(
  { api, namespace }: Cluster,
  plural: Plural,
  name: string,
): Promise<Item | undefined> {
  if (!isJobName(name)) return undefined;
  return api
    .call<Item>({ method: "GET", path: pathOf(plural, namespace, name) })
    .catch((error: unknown) => (statusOf(error) === 404 ? undefined : Promise.reject(error)));
}

async function list<Item>({ api, namespace }: Cluster, plural: Plural): Promise<Item[]> {
  const all: Item[] = [];
  let next: string | undefined;
  do {
    const query = { limit: PAGE, continue: next };
    const { items, metadata } = await api.call<Page<Item>>({
      method: "GET",
      path: pathOf(plural, namespace),
      query,
    });
    all.push(...items);
    next = metadata.continue;
  } while (next);
  return all;
}
