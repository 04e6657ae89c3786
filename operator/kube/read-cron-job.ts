import type { CronSpec, CronStatus } from "../../api/cron-job.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import type { CronJob } from "../cron/model.ts";

/** The CRD has checked these shapes. What it cannot check is named in the status. */
export interface CronJobObject extends KubeObject {
  spec: CronSpec;
  status?: CronStatus;
}

export function readCronJob({ metadata, spec, status = {} }: CronJobObject): CronJob {
  const { uid, name, namespace = "", resourceVersion, generation = 0 } = metadata;
  const createdAtMs = Date.parse(metadata.creationTimestamp);
  const isDeleted = metadata.deletionTimestamp !== undefined;
  return { uid, name, namespace, resourceVersion, generation, createdAtMs, isDeleted, spec, status };
}
