import { JobError } from "../../api/job-error.ts";
import { LIMITS, MIB } from "../../api/limits.ts";
import { MODULE_MOUNT } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Entry, StorageResolver } from "../../storage/storage.ts";

export interface ModuleSource {
  name: string;
  text: string;
}

type ModuleSpec = NonNullable<JobSpec["module"]>;

export async function readModule(spec: ModuleSpec, storageFor: StorageResolver): Promise<ModuleSource> {
  if (spec.inline !== undefined) return { name: "module.inline", text: spec.inline };
  const path = spec.configMap ? await configMapPath(spec.configMap, storageFor) : (spec.path ?? "");
  const storage = storageFor(path);
  const entry = await storage.stat(path);
  if (entry?.kind !== "file") throw invalid(`spec.module.path: there is no file ${path}. Check the path.`);
  if (entry.sizeBytes > LIMITS.moduleBytes) {
    throw invalid(`The module ${path} is larger than ${LIMITS.moduleBytes / MIB} MiB. Keep data out of it.`);
  }
  const bytes = await storage.read(path);
  try {
    return { name: entry.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw invalid(`The module ${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** The ConfigMap is mounted as optional, so that a missing one gets this error and not a pod that never starts. */
async function configMapPath(
  ref: NonNullable<ModuleSpec["configMap"]>,
  storageFor: StorageResolver,
): Promise<string> {
  const entries = (await storageFor(MODULE_MOUNT).list(MODULE_MOUNT)).filter(
    ({ name }) => !name.startsWith(".."),
  );
  const isChosen = (entry: Entry): boolean =>
    ref.key === undefined ? entries.length === 1 : entry.name === ref.key;
  const chosen = entries.find(isChosen);
  if (chosen) return chosen.path;
  if (entries.length === 0)
    throw invalid(`The ConfigMap "${ref.name}" is missing or empty. Create it before the job.`);
  const keys = entries.map(({ name }) => name).join(", ");
  throw invalid(`Set spec.module.configMap.key to one of the keys of the ConfigMap "${ref.name}": ${keys}.`);
}

function invalid(message: string): JobError {
  return new JobError("InvalidModule", message);
}
