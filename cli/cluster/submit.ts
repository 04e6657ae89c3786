import { JobError, messageOf } from "../../api/job-error.ts";
import { API_VERSION, KIND, PLURAL } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { problemWith } from "../../operator/pods/check-job.ts";
import { systemClock } from "../../platform/clock.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import { OWNER_FILE, type Owner } from "../../platform/owner.ts";
import { type RetryPolicy, withRetry } from "../../platform/retry.ts";
import { joinPath } from "../../storage/storage.ts";
import type { Manifest } from "../job/manifest.ts";
import { type Cluster, statusOf } from "../kube/connect.ts";
import { beforeLeaving } from "../kube/leaving.ts";
import { podDefaults } from "../transfer/pod.ts";
import { type Upload, withTransfer } from "../transfer/transfer.ts";
import { type FilesConfigMap, sentFolderOf } from "./ship.ts";

const UNTIL_ANSWERED: RetryPolicy = {
  tries: 4,
  firstMs: 500,
  longestMs: 2000,
  isPassing: (error) => !isAnswer(error),
};
const ADVICE: Record<number, string> = {
  404: " Does the namespace exist, and is the chart installed?",
  409: " Give this one another --name, or remove that one with kubectl delete mrj.",
};

export interface Submission {
  name: string;
  spec: JobSpec;
  /** Labels, annotations and the like. */
  metadata?: object;
  configMap?: FilesConfigMap;
  uploads?: readonly Upload[];
}

export interface SubmittedJob {
  name: string;
  uid: string;
}

export function manifestOf({ name, spec, metadata }: Submission): Manifest {
  return { apiVersion: API_VERSION, kind: KIND, metadata: { ...metadata, name }, spec };
}

/** Sends the job's files, and creates it. */
export async function submit(
  cluster: Cluster,
  job: Submission,
  onNews: (message: string) => void,
): Promise<SubmittedJob> {
  if (job.uploads?.length) await upload(cluster, job, job.uploads, onNews);
  const creating = createJob(cluster, job, onNews);
  // A submission that was cut short would leave a ConfigMap that nobody owns.
  const forget = beforeLeaving(async () => {
    const { name } = await creating;
    onNews(`The job goes on. To stop it: mapreduce cancel ${name} -n ${cluster.namespace}`);
  });
  return creating.catch((error: unknown) => {
    forget();
    throw error;
  });
}

async function upload(
  cluster: Cluster,
  job: Submission,
  files: readonly Upload[],
  onNews: (message: string) => void,
): Promise<void> {
  const { podTemplate, installation } = await podDefaults(cluster);
  const problem = problemWith(job.spec, podTemplate);
  if (problem) throw new JobError("InvalidSpec", problem);
  // So that nothing is sent for a job that the cluster would refuse.
  await create(cluster, pathOf(PLURAL, cluster.namespace), job.name, manifestOf(job), "All");
  onNews(`Sending ${files.length} ${files.length === 1 ? "file" : "files"} to the cluster.`);
  const owner: Owner = {
    version: 1,
    launcher: "operator",
    job: job.name,
    namespace: cluster.namespace,
    installation,
  };
  const note = { from: Buffer.from(JSON.stringify(owner)), to: joinPath(sentFolderOf(files), OWNER_FILE) };
  await withTransfer(cluster, job, (transfer) => transfer.upload([note, ...files]), onNews);
}

/** The ConfigMap comes first, so that no pod waits for it, and is given to the job once that has a UID. */
async function createJob(
  cluster: Cluster,
  job: Submission,
  warn: (message: string) => void,
): Promise<SubmittedJob> {
  const { api, namespace } = cluster;
  const configMaps = pathOf("configmaps", namespace);
  const files =
    job.configMap && (await create(cluster, configMaps, job.configMap.metadata.name, job.configMap));
  const path = `${configMaps}/${files?.metadata.name}`;
  const created = await create(cluster, pathOf(PLURAL, namespace), job.name, manifestOf(job)).catch(
    async (error: unknown) => {
      // Without a clear no, the job may exist after all, and needs its files.
      if (files && error instanceof Refused) await api.call({ method: "DELETE", path }).catch(() => {});
      throw error;
    },
  );
  const { name, uid } = created.metadata;
  if (!files) return { name, uid };
  await withRetry(systemClock, UNTIL_ANSWERED, async () => {
    const latest = await api.call<KubeObject>({ method: "GET", path });
    const ownerReferences = [{ apiVersion: API_VERSION, kind: KIND, name, uid }];
    await api.call({
      method: "PUT",
      path,
      body: { ...latest, metadata: { ...latest.metadata, ownerReferences } },
    });
  }).catch((error: unknown) => {
    warn(
      `The ConfigMap ${files.metadata.name} will outlive the job, so delete it later: ${messageOf(error)}`,
    );
  });
  return { name, uid };
}

class Refused extends JobError {}

async function create(
  { api, namespace }: Cluster,
  path: string,
  name: string,
  body: object,
  dryRun?: "All",
): Promise<KubeObject> {
  const query = { fieldValidation: "Strict", dryRun };
  let tries = 0;
  const post = (): Promise<KubeObject> => {
    tries++;
    return api.call<KubeObject>({ method: "POST", path, query, body }).catch((error: unknown) => {
      // The earlier try went through, and only its answer was lost.
      if (tries > 1 && statusOf(error) === 409) return api.call({ method: "GET", path: `${path}/${name}` });
      throw error;
    });
  };
  try {
    return await withRetry(systemClock, UNTIL_ANSWERED, post);
  } catch (error) {
    if (!isAnswer(error)) {
      const advice = `Before you try again, see whether the job exists: kubectl get mrj -n ${namespace}`;
      throw new JobError("InvalidSpec", `The cluster cannot be reached: ${messageOf(error)}. ${advice}`);
    }
    const advice = ADVICE[statusOf(error) ?? 0] ?? "";
    throw new Refused("InvalidSpec", `The cluster refused ${name}: ${messageOf(error)}.${advice}`);
  }
}

function isAnswer(error: unknown): boolean {
  const status = statusOf(error) ?? 500;
  return status < 500 && status !== 429;
}
