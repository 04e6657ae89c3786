import { type FailureReason, JobError } from "../../api/job-error.ts";
import type { ConfigMapKey } from "../../api/spec/code.ts";
import type { Entry, StorageResolver } from "../../storage/storage.ts";

export interface MountedKey extends ConfigMapKey {
  mount: string;
  /** The place in the spec that names it, and the reason for which the job fails without it. */
  field: string;
  reason: FailureReason;
}

/** A ConfigMap is mounted as optional, so that a missing one gets this error and not a pod that never starts. */
export async function configMapPath(ref: MountedKey, storageFor: StorageResolver): Promise<string> {
  const entries = (await storageFor(ref.mount).list(ref.mount)).filter(({ name }) => !name.startsWith(".."));
  const isChosen = (entry: Entry): boolean =>
    ref.key === undefined ? entries.length === 1 : entry.name === ref.key;
  const chosen = entries.find(isChosen);
  if (chosen) return chosen.path;
  const keys = entries.map(({ name }) => name).join(", ");
  throw new JobError(
    ref.reason,
    entries.length === 0
      ? `The ConfigMap "${ref.name}" is missing or empty. Create it before the job.`
      : `Set ${ref.field}.configMap.key to one of the keys of the ConfigMap "${ref.name}": ${keys}.`,
  );
}
