/** `mapreduce submit --attach`. */
import { JobError } from "../../api/job-error.ts";
import type { Cluster } from "../kube/connect.ts";
import { findJob } from "../kube/jobs.ts";
import { differenceOf } from "./same-job.ts";
import type { Submission, SubmittedJob } from "./submit.ts";

/** The job that this submission has made before, if there is one. Another job of that name is an error. */
export async function earlierSubmission(
  cluster: Cluster,
  { name, spec }: Submission,
  filesDigest: string | undefined,
): Promise<SubmittedJob | undefined> {
  const job = await findJob(cluster, name);
  if (!job) return undefined;
  const difference = differenceOf(job, spec, filesDigest);
  if (difference === undefined) return job.metadata;
  const advice = `Give this one another --name, or remove that one: kubectl delete mrj ${name} -n ${cluster.namespace}`;
  throw new JobError("InvalidSpec", `The job ${name} exists, and differs in ${difference}. ${advice}`);
}
