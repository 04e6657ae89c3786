import { randomUUID } from "node:crypto";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { present } from "../../platform/assert.ts";
import type { PodEnvironment } from "../../platform/pod-environment.ts";
import { parsePodName } from "../../platform/pod-names.ts";
import { appMasterTokenOf, workerTokenOf } from "../../platform/transport/tokens.ts";
import type { Job, PodOrder } from "../core/model.ts";
import type { LocalJob } from "./local-job.ts";
import { PodProcess } from "./pod-process.ts";

export const LOOPBACK = "127.0.0.1";

export interface LaunchContext extends Pick<LocalJob, "entry" | "until" | "sampleRecords" | "onLog"> {
  controlUrl: string;
  signingKey: string;
}

/** Starts the process of a pod, and tells it what the operator would tell its container. */
export function launch(job: Job, { name, role }: PodOrder, context: LaunchContext): PodProcess {
  const { entry, until, sampleRecords, onLog, controlUrl, signingKey } = context;
  const isAppMaster = role === "appmaster";
  const appMasterToken = appMasterTokenOf(signingKey, job.uid);
  const podUid = randomUUID();
  const environment: PodEnvironment = {
    controlUrl,
    jobName: job.name,
    jobUid: job.uid,
    token: isAppMaster ? appMasterToken : workerTokenOf(appMasterToken),
    epoch: present(parsePodName(name), `the epoch of the pod ${name}`).epoch,
    slot: name,
    podUid,
    node: hostname(),
    host: LOOPBACK,
    port: 0,
    scratch: join(tmpdir(), `mapreduce-${podUid}`),
    launcher: "local",
    until: isAppMaster ? until : undefined,
    sampleRecords: isAppMaster ? sampleRecords : undefined,
    launcherPid: isAppMaster ? process.pid : undefined,
  };
  const command = isAppMaster ? "appmaster" : "worker";
  return new PodProcess({ entry, command, environment, env: literalVariables(job), onLog });
}

/** A value that comes from a Secret or a field exists only on a cluster. */
function literalVariables({ spec: { env = [] } }: Job): Record<string, string> {
  const literals = env.filter(({ valueFrom }) => !valueFrom);
  return Object.fromEntries(literals.map(({ name, value = "" }) => [name, value]));
}
