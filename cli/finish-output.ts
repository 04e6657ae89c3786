import { JobError } from "../api/job-error.ts";
import { commitsOf } from "../appmaster/output/commit-record.ts";
import { finishCommit, isSettled } from "../appmaster/output/finish-commit.ts";
import type { Output } from "../appmaster/output/layout.ts";

/** Carries out an output's last commit, and says what came of it. It is safe even while that commit's job does the same. */
export async function finishOutput(output: Output): Promise<string> {
  const { storage, path } = output;
  if (!(await storage.stat(path)))
    throw new JobError("InvalidInput", `There is no folder ${path}. Check the path.`);
  for await (const record of commitsOf(output)) {
    const commit = `Commit ${record.number} of ${path}, by the job with the uid ${record.jobUid},`;
    const wasWhole = await isSettled(output, record);
    await finishCommit(output, record);
    if (!wasWhole) return `${commit} is now finished.`;
    return `${commit} was already whole. A job that failed after it has changed nothing, and must run again.`;
  }
  return `No job has begun a commit to ${path}, so nothing there has changed. Run the job again.`;
}
