/** Asks this machine and the cluster which jobs live. */
import { codeOf, messageOf } from "../../api/job-error.ts";
import { UID_LABEL } from "../../api/names.ts";
import { readJob } from "../../operator/kube/read-job.ts";
import { present } from "../../platform/assert.ts";
import { readDefaultsRole } from "../../platform/kube/installation.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import { pidSpace } from "../../platform/owner.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { listJobs } from "../kube/jobs.ts";
import type { Leftover } from "./survey.ts";
import { type Evidence, isForTheCluster, type NamespaceFacts, namespaceOf } from "./verdict.ts";

/** No cluster is contacted unless a leftover may be of one. */
export async function gatherEvidence(
  leftovers: readonly Leftover[],
  options: ClusterOptions,
): Promise<Evidence> {
  const namespaces = new Map<string | undefined, NamespaceFacts>();
  for (const name of new Set(leftovers.filter(isForTheCluster).map(namespaceOf))) {
    const facts = readNamespace({ ...options, namespace: name ?? options.namespace });
    namespaces.set(name, await facts.catch((error: unknown) => ({ problem: messageOf(error) })));
  }
  return {
    nowMs: Date.now(),
    pidSpace: pidSpace(),
    isRunning,
    namespace: (name) => present(namespaces.get(name), `the facts of the namespace ${name}`),
  };
}

async function readNamespace(options: ClusterOptions): Promise<NamespaceFacts> {
  const cluster = await connect(options);
  const { api, namespace } = cluster;
  const jobs = await listJobs(cluster);
  const pods = await api.call<{ items: KubeObject[] }>({
    method: "GET",
    path: pathOf("pods", namespace),
    query: { labelSelector: UID_LABEL },
  });
  return {
    namespace,
    installation: (await readDefaultsRole(api)).metadata.uid,
    jobs: jobs.map(readJob).map(({ uid, name, spec, status }) => ({ uid, name, spec, phase: status.phase })),
    jobsWithPods: new Set(pods.items.flatMap(({ metadata }) => metadata.labels?.[UID_LABEL] ?? [])),
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // Another user's process may not be signalled, but it exists.
    return codeOf(error) !== "ESRCH";
  }
}
