export const GROUP = "mapreduce.dev";
export const VERSION = "v1alpha1";
export const API_VERSION = `${GROUP}/${VERSION}`;
export const KIND = "MapReduceJob";
export const PLURAL = "mapreducejobs";

export const JOB_LABEL = `${GROUP}/job`;
export const ROLE_LABEL = `${GROUP}/role`;
export const UID_LABEL = `${GROUP}/job-uid`;
export const SLOT_LABEL = `${GROUP}/slot`;
/** A job with this annotation fails as cancelled, and keeps its history. */
export const CANCEL_ANNOTATION = `${GROUP}/cancel`;
export const MAIN_CONTAINER = "main";

/** Where an AppMaster pod finds the module of `spec.module.configMap`. */
export const MODULE_MOUNT = "/var/run/mapreduce/module";

/** Where an AppMaster pod finds a ConfigMap that `spec.files` names. */
export function configMapMount(files: readonly { configMap?: { name: string } }[], name: string): string {
  return `/var/run/mapreduce/files/${files.findIndex(({ configMap }) => configMap?.name === name)}`;
}

export const ROLES = ["map", "reduce"] as const;
export type Role = (typeof ROLES)[number];
export type PodRole = Role | "appmaster";

/** A worker pod's name within its job. The epoch keeps two AppMasters from choosing the same one. */
export function workerSlot(role: Role, epoch: number, serial: number): string {
  return `${role}-${epoch}-${serial}`;
}

export function appMasterSlot(epoch: number): string {
  return `appmaster-${epoch}`;
}

export function parseSlot(slot: string): { role: PodRole; epoch: number } | undefined {
  const [, role, epoch] = /^(appmaster|map|reduce)-(\d+)/.exec(slot) ?? [];
  return role === undefined ? undefined : { role: role as PodRole, epoch: Number(epoch) };
}

export function partName(index: number): string {
  return `part-${String(index).padStart(5, "0")}`;
}

export const MODULE_FUNCTIONS = ["map", "combine", "partition", "reduce", "setup", "cleanup"] as const;
export const MODULE_EXPORTS = [...MODULE_FUNCTIONS, "inputFormat", "outputFormat"] as const;

/** What an output holds beside its parts. */
export const OUTPUT_NAMES = {
  marker: "_SUCCESS",
  commits: "_commits",
  staging: "_temporary",
  history: "_history",
} as const;

/** Where a job's pods find the Secret that an `s3.secretName` names. */
export function s3SecretMount(secretName: string): string {
  return `/var/run/mapreduce/s3/${secretName}`;
}

/** One of the files that hold a side file's bytes. */
export function pagePath(stem: string, page: number): string {
  return `${stem}-${page}`;
}
