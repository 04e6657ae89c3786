import { JobError } from "../../api/job-error.ts";
import { readJob } from "../../operator/kube/read-job.ts";
import { gatherEvidence } from "../clean/evidence.ts";
import { removeLeftover } from "../clean/remove.ts";
import { survey } from "../clean/survey.ts";
import { judge, unfinishedCommit } from "../clean/verdict.ts";
import { type PodFlags, podSettings } from "../cluster/job-flags.ts";
import { absolutePath } from "../job/localize.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { getJob, KIND_PREFIX } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { storageOf } from "../storage.ts";
import { asPlainText } from "../terminal/progress-display.ts";
import type { TransferJob } from "../transfer/build-pod.ts";
import { type Transfer, withTransfer } from "../transfer/transfer.ts";

export interface CleanOptions extends ClusterOptions, PodFlags {
  dryRun?: boolean;
  abandoned?: string[];
  /** Both are in milliseconds. */
  historyOlderThan?: number;
  checkpointOlderThan?: number;
}

/** The storage, from this machine or through a pod. */
type Place = Pick<Transfer, "survey" | "removeLeftover">;

/** `mapreduce clean`. */
export async function clean(target: string, options: CleanOptions): Promise<number> {
  const isJob = KIND_PREFIX.test(target);
  if (!isJob && !options.claim && !options.envFromSecret) {
    const path = absolutePath(process.cwd(), target);
    const storage = storageOf({ path });
    const here: Place = {
      survey: (...args) => survey(storage, ...args),
      removeLeftover: (leftover) => removeLeftover(storage, leftover),
    };
    return cleanAt(here, path, options);
  }
  const cluster = await connect(options);
  leaveOnSignals();
  let job: TransferJob = { spec: { input: [], output: { path: target }, ...podSettings(options) } };
  if (isJob) job = { spec: readJob(await getJob(cluster, target)).spec };
  const onNews = (message: string): void => console.error(asPlainText(message));
  return withTransfer(cluster, job, (pod) => cleanAt(pod, job.spec.output.path, options), onNews);
}

async function cleanAt(place: Place, path: string, options: CleanOptions): Promise<number> {
  const { dryRun, abandoned = [], historyOlderThan: historyOlderThanMs } = options;
  const leftovers = await place.survey(path, historyOlderThanMs !== undefined);
  const stray = abandoned.find((id) => !leftovers.some((leftover) => leftover.id === id));
  if (stray !== undefined) {
    const advice = "Run the command without it, to see what there is.";
    throw new JobError("InvalidSpec", `--abandoned ${stray}: ${path} has no such staging. ${advice}`);
  }
  const verdicts = judge(leftovers, await gatherEvidence(leftovers, options), {
    abandoned,
    historyOlderThanMs,
    checkpointOlderThanMs: options.checkpointOlderThan,
  });

  for (const [leftover, { is, reason }] of verdicts) {
    if (is !== "unneeded") tell("Kept", leftover.path, reason);
    else if (dryRun) tell("Would remove", leftover.path, reason);
    else if (await place.removeLeftover(leftover.path)) tell("Removed", leftover.path, reason);
    else tell("Kept", leftover.path, unfinishedCommit(leftover).reason);
  }
  if (leftovers.length === 0) console.log(asPlainText(`There is nothing to clean in ${path}.`));
  const doubtful = leftovers.filter((leftover) => verdicts.get(leftover)?.is === "unknown");
  if (doubtful.length > 0) {
    const flags = doubtful.map(({ id }) => `--abandoned ${id}`).join(" ");
    console.log(`A job may still need some of these. If you know that none does, add: ${flags}`);
  }
  return 0;
}

function tell(deed: string, path: string, reason: string): void {
  console.log(asPlainText(`${deed} ${path}: ${reason}`));
}
