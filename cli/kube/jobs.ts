import { JobError, messageOf } from "../../api/job-error.ts";
import { PLURAL } from "../../api/names.ts";
import type { JobObject } from "../../operator/kube/read-job.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { type Cluster, statusOf } from "./connect.ts";

const PAGE = "200";

interface Page {
  items: JobObject[];
  metadata: { continue?: string };
}

/** What kubectl and `-o name` put before a job's name. */
export const KIND_PREFIX = /^(mrj|mapreducejobs?)(\.mapreduce\.dev)?\//;

export function isJobName(name: string): boolean {
  return /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/.test(name);
}

export async function getJob({ api, namespace }: Cluster, given: string): Promise<JobObject> {
  const name = given.replace(KIND_PREFIX, "");
  const message = `The namespace ${namespace} has no job "${name}". To list its jobs: mapreduce status -n ${namespace}`;
  if (!isJobName(name)) throw new JobError("InvalidSpec", message);
  return api
    .call<JobObject>({ method: "GET", path: pathOf(PLURAL, namespace, name) })
    .catch((error: unknown) => {
      throw statusOf(error) === 404 ? new JobError("InvalidSpec", message) : error;
    });
}

export async function listJobs({ api, namespace }: Cluster): Promise<JobObject[]> {
  const jobs: JobObject[] = [];
  let next: string | undefined;
  do {
    const query = { limit: PAGE, continue: next };
    const { items, metadata } = await api
      .call<Page>({ method: "GET", path: pathOf(PLURAL, namespace), query })
      .catch((error: unknown) => {
        const cause =
          statusOf(error) === 404
            ? "the cluster knows no MapReduceJobs. Install the chart."
            : messageOf(error);
        throw new JobError("InvalidSpec", `The jobs of namespace ${namespace} cannot be listed: ${cause}`);
      });
    jobs.push(...items);
    next = metadata.continue;
  } while (next);
  return jobs;
}
