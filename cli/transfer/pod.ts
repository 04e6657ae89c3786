/** A transfer pod's life, all with the user's own rights. */
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { JobError, messageOf } from "../../api/job-error.ts";
import { GROUP, MAIN_CONTAINER } from "../../api/names.ts";
import { readDefaultsRole } from "../../platform/kube/installation.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { type Cluster, statusOf } from "../kube/connect.ts";
import { beforeLeaving } from "../kube/leaving.ts";
import {
  buildTransferPod,
  type PodDefaults,
  podDefaultsSchema,
  TRANSFER_LABEL,
  type TransferJob,
} from "./build-pod.ts";

const DEFAULTS_ANNOTATION = `${GROUP}/pod-defaults`;
const POLL_MS = 150;
const QUIET_MS = 5000;
const START_MS = 5 * 60_000;
const HOPELESS = /^(InvalidImageName|ErrImageNeverPull|ImagePullBackOff|CreateContainerConfigError)/;

interface Explained {
  reason?: string;
  message?: string;
}

interface ContainerState {
  running?: object;
  waiting?: Explained;
  terminated?: Explained;
}

interface PodStatus extends Explained {
  phase?: string;
  conditions?: (Explained & { type: string; status: string })[];
  containerStatuses?: { name: string; state?: ContainerState }[];
}

export async function podDefaults({ api }: Cluster): Promise<PodDefaults & { installation: string }> {
  try {
    const { metadata } = await readDefaultsRole(api);
    const defaults = podDefaultsSchema.parse(JSON.parse(metadata.annotations?.[DEFAULTS_ANNOTATION] ?? ""));
    return { ...defaults, installation: metadata.uid };
  } catch (error) {
    const advice = statusOf(error) ? " Is the chart installed, and of this release?" : "";
    throw new JobError(
      "InvalidSpec",
      `The operator's image cannot be found out: ${messageOf(error)}.${advice}`,
    );
  }
}

/** Runs `work` while a pod with the job's volumes and credentials runs. */
export async function withTransferPod<Result>(
  cluster: Cluster,
  job: TransferJob,
  onNews: (message: string) => void,
  work: (pod: string) => Promise<Result>,
): Promise<Result> {
  const { api, namespace } = cluster;
  const name = `mapreduce-transfer-${randomBytes(4).toString("hex")}`;
  const body = buildTransferPod(name, job, await podDefaults(cluster));
  const remove = (path: string, query = {}): Promise<unknown> =>
    api.call({ method: "DELETE", path, query }).catch(() => {});
  const removePod = (): Promise<unknown> => remove(pathOf("pods", namespace, name));
  const forget = beforeLeaving(removePod);
  try {
    await api.call({ method: "POST", path: pathOf("pods", namespace), body }).catch((error: unknown) => {
      const advice =
        statusOf(error) === 403
          ? " It needs room in the quota, and the right to create pods and pods/exec."
          : "";
      throw new JobError(
        "InvalidSpec",
        `The pod that carries files cannot be made: ${messageOf(error)}.${advice}`,
      );
    });
    // What commands that died have left. Those pods have ended, but nothing else deletes them.
    const ended = {
      labelSelector: TRANSFER_LABEL,
      fieldSelector: "status.phase!=Pending,status.phase!=Running",
    };
    await Promise.all([started(cluster, name, onNews), remove(pathOf("pods", namespace), ended)]);
    return await work(name);
  } finally {
    await removePod();
    forget();
  }
}

async function started(
  { api, namespace }: Cluster,
  name: string,
  onNews: (message: string) => void,
): Promise<void> {
  const path = pathOf("pods", namespace, name);
  const sinceMs = Date.now();
  for (let told: string | undefined; ; await sleep(told ? 1000 : POLL_MS)) {
    const { status = {} } = await api.call<{ status?: PodStatus }>({ method: "GET", path });
    if (stateOfMain(status)?.running) return;
    const why = whyWaiting(status);
    const waitedMs = Date.now() - sinceMs;
    const hasEnded = status.phase === "Failed" || status.phase === "Succeeded";
    if (hasEnded || HOPELESS.test(why) || / not found/.test(why) || waitedMs > START_MS) {
      const advice = "Check the job's claims and Secrets, and the chart's image.";
      throw new JobError("WaitedTooLong", `The pod that carries files did not start: ${why}\n${advice}`);
    }
    if (waitedMs < QUIET_MS || why === told) continue;
    told = why;
    onNews(`Waiting for the pod ${name}, which carries files: ${why}`);
  }
}

function whyWaiting(status: PodStatus): string {
  const state = stateOfMain(status);
  const unscheduled = status.conditions?.find(
    (each) => each.type === "PodScheduled" && each.status === "False",
  );
  const { reason = "Pending", message } = state?.terminated ?? state?.waiting ?? unscheduled ?? status;
  return message ? `${reason}: ${message}` : reason;
}

/** By name, since a mesh adds a container of its own, which may be listed first. */
function stateOfMain({ containerStatuses }: PodStatus): ContainerState | undefined {
  return containerStatuses?.find(({ name }) => name === MAIN_CONTAINER)?.state;
}
