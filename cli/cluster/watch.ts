import type { JobEnd } from "../../platform/protocol/control.ts";
import type { Cluster } from "../kube/connect.ts";
import { beforeLeaving } from "../kube/leaving.ts";
import type { ProgressDisplay } from "../terminal/progress-display.ts";
import { follow } from "./follow.ts";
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
