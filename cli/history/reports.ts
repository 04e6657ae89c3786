import { JobError } from "../../api/job-error.ts";
import type { JobReport } from "../../api/report.ts";
import type { JobAnswer } from "../../ui/answers.ts";
import { absolutePath } from "../job/localize.ts";
import type { Cluster } from "../kube/connect.ts";
import { storageOf } from "../storage.ts";
import { ClusterJobs } from "./cluster-jobs.ts";
import { unfinishedRunAt } from "./missing-report.ts";
import { StoredJobs } from "./stored-jobs.ts";

/** The report of the last job that wrote to an output. */
export async function reportAt(given: string): Promise<JobReport> {
  const path = absolutePath(process.cwd(), given);
  const storage = storageOf({ path });
  const jobs = new StoredJobs(storage, path);
  const { jobs: summaries, notices = [] } = await jobs.list().catch(async (error: unknown) => {
    const isMissing = error instanceof JobError && error.reason === "InvalidInput";
    throw (isMissing && (await unfinishedRunAt(storage, path))) || error;
  });
  for (const notice of notices) console.error(notice);
  const [latest] = summaries.sort((a, b) => b.startedAtMs - a.startedAtMs);
  const answer = latest && (await jobs.job(latest.id));
  if (!answer) throw new JobError("InvalidInput", `${path} has no job's report.`);
  return answer.report;
}

/** What the job's ConfigMap holds, or else its output, brought up to date with its status. */
export async function reportOf(cluster: Cluster, name: string, wantsFull = false): Promise<JobAnswer> {
  const answer = await new ClusterJobs(cluster).job(name, wantsFull);
  if (!answer) throw new JobError("InvalidSpec", `The job ${name} was deleted.`);
  if (answer.notice) console.error(answer.notice);
  return answer;
}
