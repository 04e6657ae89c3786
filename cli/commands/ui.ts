import type { JobSpec } from "../../api/spec.ts";
import type { LocalJob } from "../../operator/local/local-job.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import type { Source } from "../../ui/answers.ts";
import { servePage } from "../../ui/server.ts";
import { ClusterJobs } from "../history/cluster-jobs.ts";
import { RunningJob } from "../history/running-job.ts";
import { StoredJobs } from "../history/stored-jobs.ts";
import { absolutePath } from "../job/localize.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { leave } from "../kube/leaving.ts";
import { onStopSignal } from "../local/run-locally.ts";
import { storageOf } from "../storage.ts";

export interface UiOptions extends ClusterOptions {
  port?: number;
}

/** `mapreduce ui`. It serves until it is stopped. */
export async function ui(path: string | undefined, options: UiOptions): Promise<number> {
  onStopSignal(() => leave(0));
  const source =
    path === undefined
      ? new ClusterJobs(await connect(options))
      : storedAt(absolutePath(process.cwd(), path));
  // What would keep the page from showing anything is said here, and ends the command.
  const { jobs, notices = [] } = await source.list();
  for (const notice of notices) console.error(notice);
  const only = path !== undefined && jobs.length === 1 && notices.length === 0 ? jobs[0] : undefined;
  const { url } = await servePage(source, options.port);
  console.log(only ? `${url}#/${encodeURIComponent(only.id)}` : url);
  console.error("Open this address in a browser. Ctrl-C closes the page.");
  return 0;
}

function storedAt(path: string): Source {
  return new StoredJobs(storageOf({ path }), path);
}

export interface RunPage extends Required<Pick<LocalJob, "onHistory">> {
  /** Keeps the page up until the command is stopped, or else until an open page has learnt of the job's end. */
  linger(end: JobEnd, wasStopped: boolean): Promise<void>;
}

/** The page of `mapreduce run --ui`. */
export async function openRunPage(name: string, spec: JobSpec): Promise<RunPage> {
  const job = new RunningJob(name, spec);
  const [summary] = (await job.list()).jobs;
  const { url, close } = await servePage(job);
  console.error(`The job's page: ${url}#/${summary?.id}`);
  return {
    onHistory: (text) => job.hearReport(text),
    linger: async (end, wasStopped) => {
      const stopped = new Promise(onStopSignal);
      await job.end(end);
      if (!wasStopped) {
        console.error("The page stays open. Ctrl-C closes it.");
        await stopped;
      }
      await job.untilEndIsSeen();
      close();
    },
  };
}
