import { CANCEL_ANNOTATION, CRON_KIND, SCHEDULED_TIME_ANNOTATION } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobStatus } from "../../api/status.ts";
import { expandVars } from "../../api/vars.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import type { Job } from "../core/model.ts";

const QUEUE_LABELS = ["kueue.x-k8s.io/queue-name", "kueue.x-k8s.io/priority-class"];

/** The CRD has checked these shapes. What it cannot check is found before the job starts. */
export interface JobObject extends KubeObject {
  spec: JobSpec;
  status?: JobStatus;
}

/** All that uses a job's paths or params takes them from here, where its variables are replaced. */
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
    scheduled: scheduleIn(metadata),
    podLabels: Object.fromEntries(
      Object.entries(metadata.labels ?? {}).filter(([label]) => QUEUE_LABELS.includes(label)),
    ),
    spec: expandedIfValid(spec),
    status,
  };
}

function scheduleIn({ ownerReferences, annotations }: KubeObject["metadata"]): Job["scheduled"] {
  const owner = ownerReferences?.find(({ kind, controller }) => kind === CRON_KIND && controller);
  const atMs = Date.parse(annotations?.[SCHEDULED_TIME_ANNOTATION] ?? "");
  return owner && !Number.isNaN(atMs) ? { cronJobUid: owner.uid, atMs } : undefined;
}

/** A spec whose variables do not expand stays as it is, so that the check before the job's start names the mistake. */
function expandedIfValid(spec: JobSpec): JobSpec {
  try {
    return expandVars(spec);
  } catch {
    return spec;
  }
}
