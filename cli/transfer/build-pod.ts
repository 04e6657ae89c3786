import * as z from "zod";
import { API_VERSION, GROUP, KIND } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { APPMASTER_POOL } from "../../operator/core/pod-pools.ts";
import { mainOf, templateOf } from "../../operator/pods/template.ts";

/** Not the labels of a job's pods, so the operator takes no notice of it. */
export const TRANSFER_LABEL = `${GROUP}/transfer`;

/** For a connection that dies without either end learning of it. */
const LIFETIME_SECONDS = 6 * 3600;
const REQUESTS = { cpu: "100m", memory: "128Mi" };

/** What the chart tells every user about jobs' pods. */
export const podDefaultsSchema = z.object({
  version: z.literal(1),
  image: z.string(),
  imagePullPolicy: z.string().optional(),
  podTemplate: z.looseObject({}),
});
export type PodDefaults = z.infer<typeof podDefaultsSchema>;

/** Whose volumes and credentials the pod gets. A job that exists also owns it. */
export interface TransferJob {
  spec: JobSpec;
  owner?: { name: string; uid: string };
}

/** Shaped as the job's AppMaster is, so it reaches the same files as the same user, and passes the same admission. */
export function buildTransferPod(name: string, { spec, owner }: TransferJob, defaults: PodDefaults): object {
  const withoutCode = { ...spec, module: undefined, steps: undefined, files: undefined };
  const template = templateOf(withoutCode, APPMASTER_POOL, defaults.podTemplate);
  const shaped = mainOf(template);
  const { requests, limits } = shaped.resources ?? {};
  const unlimited = Object.entries(REQUESTS).filter(([resource]) => !limits?.[resource]);
  const main = {
    imagePullPolicy: defaults.imagePullPolicy,
    ...shaped,
    image: defaults.image,
    command: undefined,
    args: ["transfer", "wait"],
    resources: { ...shaped.resources, requests: { ...Object.fromEntries(unlimited), ...requests } },
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name,
      labels: { ...template.metadata?.labels, [TRANSFER_LABEL]: "true" },
      annotations: template.metadata?.annotations,
      ownerReferences: owner && [{ apiVersion: API_VERSION, kind: KIND, name: owner.name, uid: owner.uid }],
    },
    spec: {
      ...template.spec,
      restartPolicy: "Never",
      activeDeadlineSeconds: LIFETIME_SECONDS,
      terminationGracePeriodSeconds: 1,
      // A sidecar would keep the pod running.
      containers: [main],
    },
  };
}
