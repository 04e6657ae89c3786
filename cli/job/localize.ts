import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { escape as escapeGlob } from "minimatch";
import { JobError } from "../../api/job-error.ts";
import type { S3Spec } from "../../api/spec/s3.ts";
import type { JobSpec } from "../../api/spec.ts";
import { schemeOf } from "../../storage/storage.ts";
import type { ConfigMap } from "./manifest.ts";
import { type ModuleSpec, mapModules, withSource } from "./modules.ts";

export function absolutePath(folder: string, path: string): string {
  return schemeOf(path) === undefined ? resolve(folder, path) : path;
}

/** As `absolutePath`, but a folder named `data [old]` does not become part of the glob. */
export function absolutePattern(folder: string, pattern: string): string {
  if (schemeOf(pattern) !== undefined || isAbsolute(pattern)) return pattern;
  const literal = resolve(folder, pattern);
  return existsSync(literal) ? literal : join(escapeGlob(folder, { magicalBraces: true }), pattern);
}

/** Makes a spec mean on this machine what it means on a cluster. Relative paths start at `folder`. */
export function localize(spec: JobSpec, folder: string, configMaps: readonly ConfigMap[]): JobSpec {
  return {
    ...mapModules(spec, (module, field) => localModule(module, field, folder, configMaps)),
    input: spec.input.map((input) => ({
      ...withoutSecret(input),
      path: absolutePattern(folder, input.path),
    })),
    output: { ...withoutSecret(spec.output), path: absolutePath(folder, spec.output.path) },
    checkpoint: spec.checkpoint && {
      ...withoutSecret(spec.checkpoint),
      path: spec.checkpoint.path && absolutePath(folder, spec.checkpoint.path),
    },
    files: spec.files?.map((file) => ({ ...file, path: file.path && absolutePath(folder, file.path) })),
  };
}

/** Secrets are a cluster's. Here the AWS SDK's usual credentials apply. */
function withoutSecret<Place extends { s3?: S3Spec }>(place: Place): Place {
  return place.s3 ? { ...place, s3: { ...place.s3, secretName: undefined } } : place;
}

function localModule(
  module: ModuleSpec,
  field: string,
  folder: string,
  configMaps: readonly ConfigMap[],
): ModuleSpec {
  if (module.path !== undefined) return { ...module, path: absolutePath(folder, module.path) };
  if (!module.configMap) return module;
  const { name, key } = module.configMap;
  const data = configMaps.find(({ metadata }) => metadata.name === name)?.data ?? {};
  const files = Object.entries(data);
  const isMeant = (file: string): boolean => (key === undefined ? files.length === 1 : file === key);
  const inline = files.find(([file]) => isMeant(file))?.[1];
  if (inline !== undefined) return withSource(module, { inline });
  const advice = "Put the ConfigMap in the same file and name its key, or use module.path.";
  throw new JobError(
    "InvalidSpec",
    `${field}.configMap: the manifest has no such module in "${name}". ${advice}`,
  );
}
