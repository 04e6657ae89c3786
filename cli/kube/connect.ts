import { JobError, messageOf } from "../../api/job-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { requireNodeForKubernetes } from "../../platform/kube/node-version.ts";

/** kubectl's flags of the same names. */
export interface ClusterOptions {
  namespace?: string;
  context?: string;
  kubeconfig?: string;
}

export interface Cluster {
  api: KubeClient;
  namespace: string;
}

export async function connect({ namespace, context, kubeconfig }: ClusterOptions): Promise<Cluster> {
  requireNodeForKubernetes("Running on a cluster");
  const [{ loadKubeconfig }, { KubeClient }] = await Promise.all([
    import("./kubeconfig.ts"),
    import("../../platform/kube/client.ts"),
  ]);
  let config: KubeClient["config"];
  try {
    config = loadKubeconfig(kubeconfig, process.env);
    if (context !== undefined) config.setCurrentContext(context);
    if (!config.getCurrentCluster()) {
      const known = config.getContexts().map(({ name }) => name);
      throw new Error(
        `it has no context "${config.currentContext}" that leads to a server. Give --context one of: ${known.join(", ")}`,
      );
    }
  } catch (error) {
    throw new JobError("InvalidSpec", `The kubeconfig cannot be used: ${messageOf(error)}`);
  }
  const chosen = namespace ?? config.getContextObject(config.currentContext)?.namespace ?? "default";
  if (!/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(chosen)) {
    throw new JobError("InvalidSpec", `"${chosen}" is no namespace: use small letters, digits and hyphens.`);
  }
  return { api: new KubeClient(config, () => {}), namespace: chosen };
}

/** The HTTP status of a failed call, if the API server answered at all. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && "status" in error ? Number(error.status) : undefined;
}
