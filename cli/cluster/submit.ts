import { setTimeout as sleep } from "node:timers/promises";
import { JobError, messageOf } from "../../api/job-error.ts";
import { API_VERSION, KIND, PLURAL } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { type KubeObject, pathOf } from "../../operator/kube/resources.ts";
import type { Manifest } from "../manifest.ts";
import { type Cluster, statusOf } from "./connect.ts";
import type { FilesConfigMap } from "./ship.ts";

const TRIES = 4;
const RETRY_MS = 250;

export interface Submission {
  name: string;
  spec: JobSpec;
  configMap?: FilesConfigMap;
}

export interface SubmittedJob {
  name: string;
  uid: string;
}

export function manifestOf({ name, spec }: Submission): Manifest {
  return { apiVersion: API_VERSION, kind: KIND, metadata: { name }, spec };
}

/** The ConfigMap comes first, so that no pod waits for it, and is given to the job once that has a UID. */
export async function submit(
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
  await retrying(async () => {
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
): Promise<KubeObject> {
  const query = { fieldValidation: "Strict" };
  try {
    return await retrying((isRetry) =>
      api.call<KubeObject>({ method: "POST", path, query, body }).catch((error: unknown) => {
        // The earlier try went through, and only its answer was lost.
        if (isRetry && statusOf(error) === 409) return api.call({ method: "GET", path: `${path}/${name}` });
        throw error;
      }),
    );
  } catch (error) {
    if (!isAnswer(error)) {
      const advice = `Before you try again, see whether the job exists: kubectl get mrj -n ${namespace}`;
      throw new JobError("InvalidSpec", `The cluster cannot be reached: ${messageOf(error)}. ${advice}`);
    }
    const advice = statusOf(error) === 404 ? " Does the namespace exist, and is the chart installed?" : "";
    throw new Refused("InvalidSpec", `The cluster refused ${name}: ${messageOf(error)}.${advice}`);
  }
}

function isAnswer(error: unknown): boolean {
  const status = statusOf(error) ?? 500;
  return status < 500 && status !== 429;
}

async function retrying<Result>(work: (isRetry: boolean) => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work(tries > 1);
    } catch (error) {
      if (isAnswer(error) || tries === TRIES) throw error;
      await sleep(RETRY_MS * 2 ** tries);
    }
  }
}
