import { JobError } from "../../api/job-error.ts";
import { LIMITS, MIB } from "../../api/limits.ts";
import type { ModuleSpec } from "../../api/spec/code.ts";
import { moduleMount } from "../../platform/mounts.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { configMapPath } from "./config-map.ts";

export interface ModuleSource {
  name: string;
  text: string;
}

/** `step` is the place of the step whose own module it is. */
export async function readModule(
  spec: ModuleSpec,
  step: number | undefined,
  storageFor: StorageResolver,
): Promise<ModuleSource> {
  const place = step === undefined ? "module" : `steps[${step}].module`;
  const field = `spec.${place}`;
  if (spec.inline !== undefined) return { name: `${place}.inline`, text: spec.inline };
  const path = spec.configMap
    ? await configMapPath(
        { ...spec.configMap, mount: moduleMount(step), field, reason: "InvalidModule" },
        storageFor,
      )
    : (spec.path ?? "");
  const storage = storageFor(path);
  const entry = await storage.stat(path);
  if (entry?.kind !== "file") throw invalid(`${field}.path: there is no file ${path}. Check the path.`);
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

function invalid(message: string): JobError {
  return new JobError("InvalidModule", message);
}
