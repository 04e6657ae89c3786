/** Where an AppMaster pod finds the module of `spec.module.configMap`. */
export const MODULE_MOUNT = "/var/run/mapreduce/module";

/** Where an AppMaster pod finds the ConfigMap of a step's own module, or without a step that of the job's. */
export function moduleMount(step: number | undefined): string {
  return step === undefined ? MODULE_MOUNT : `/var/run/mapreduce/steps/${step}`;
}

/** Where an AppMaster pod finds a ConfigMap that `spec.files` names. */
export function configMapMount(files: readonly { configMap?: { name: string } }[], name: string): string {
  return `/var/run/mapreduce/files/${files.findIndex(({ configMap }) => configMap?.name === name)}`;
}

/** Where a job's pods find the Secret that an `s3.secretName` names. */
export function s3SecretMount(secretName: string): string {
  return `/var/run/mapreduce/s3/${secretName}`;
}
