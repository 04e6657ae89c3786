/** Jobs on the test cluster, each timed from `kubectl apply` to the condition `Complete`. */
import { join } from "node:path";
import { API_VERSION, KIND } from "../../api/names.ts";
import { IMAGE, kubectl } from "../../test/cluster/tools.ts";

export const NAMESPACE = "bench";
/** The namespace's claim, which pods have at /data. */
export const DATA = join(process.env.TESTCLUSTER_DATA ?? "", NAMESPACE);

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  spec: object;
}

export function inNamespace(args: string[], input?: unknown): Promise<string> {
  return kubectl(["--namespace", NAMESPACE, ...args], input);
}

export function mapReduceJob(name: string, input: string[], spec: object = {}): Manifest {
  return {
    apiVersion: API_VERSION,
    kind: KIND,
    metadata: { name },
    spec: {
      input: input.map((path) => ({ path: `/data/${path}` })),
      output: { path: `/data/${name}` },
      volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
      volumeMounts: [{ name: "data", mountPath: "/data" }],
      ...spec,
    },
  };
}

export function emptyBatchJob(name: string): Manifest {
  const securityContext = {
    runAsNonRoot: true,
    runAsUser: 1000,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ["ALL"] },
    seccompProfile: { type: "RuntimeDefault" },
  };
  const main = {
    name: "main",
    image: `${IMAGE.repository}:${IMAGE.tag}`,
    command: ["true"],
    securityContext,
  };
  const template = { spec: { restartPolicy: "Never", containers: [main] } };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec: { template } };
}

/** It returns once the job's pods are gone too, so that they cost the next job nothing. */
export async function secondsOf(manifest: Manifest): Promise<number> {
  const startedAtMs = performance.now();
  await inNamespace(["apply", "-f", "-"], manifest);
  await inNamespace(["wait", "-f", "-", "--for=condition=Complete", "--timeout=10m"], manifest);
  const seconds = (performance.now() - startedAtMs) / 1000;
  await inNamespace(["delete", "-f", "-", "--cascade=foreground"], manifest);
  return seconds;
}
