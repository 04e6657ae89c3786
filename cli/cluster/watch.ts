import type { JobEnd } from "../local/local-cluster.ts";
import type { ProgressDisplay } from "../progress-display.ts";
import type { Cluster } from "./connect.ts";
import { follow } from "./follow.ts";
import { beforeLeaving } from "./leaving.ts";
import type { SubmittedJob } from "./submit.ts";

/** Shows a job's progress, and what it waits for, until it ends. */
export async function watch(cluster: Cluster, job: SubmittedJob, display: ProgressDisplay): Promise<JobEnd> {
  const forget = beforeLeaving(() => display.end());
  try {
    const end = await follow(cluster, job, {
      onProgress: (progress) => display.update(progress),
      onNews: (message) => display.say(message),
    });
    if (end.progress && !end.failure) display.update(end.progress, true);
    return end;
  } finally {
    display.end();
    forget();
  }
}
