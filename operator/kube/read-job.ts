import { CANCEL_ANNOTATION } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobStatus } from "../../api/status.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import type { Job } from "../core/model.ts";

/** The CRD has checked these shapes. What it cannot check is found before the job starts. */
export interface JobObject extends KubeObject {
  spec: JobSpec;
  status?: JobStatus;
}

export function readJob({ metadata, spec, status = {} }: JobObject): Job {
  const { uid, name, namespace = "", resourceVersion, generation = 0 } = metadata;
  const createdAtMs = Date.parse(metadata.creationTimestamp);
  const isDeleted = metadata.deletionTimestamp !== undefined;
  const isCancelled = metadata.annotations?.[CANCEL_ANNOTATION] === "true";
  return {
    uid,
    name,
    namespace,
    resourceVersion,
    generation,
    createdAtMs,
    isDeleted,
    isCancelled,
    spec,
    status,
  };
}
