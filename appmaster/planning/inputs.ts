import { JobError, messageOf } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { inputChanged } from "../../storage/errors.ts";
import { findFiles, tooManyFiles } from "../../storage/find-files.ts";
import { type Entry, type Storage, type StorageResolver, schemeOf } from "../../storage/storage.ts";
import type { InputFile } from "./plan.ts";

const CHECKS_AT_ONCE = 64;
const STORED = /^(|s3a?|s?webhdfs)$/i;

/**
 * The input's files in input order. All paths that match nothing are reported together. Under a module's own
 * format, one with a scheme that no storage has is the module's to understand.
 */
export async function listInputs(
  inputs: JobSpec["input"],
  storageFor: StorageResolver,
  hasOwnFormat = false,
): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const missing: string[] = [];
  for (const [number, input] of inputs.entries()) {
    if (hasOwnFormat && !STORED.test(schemeOf(input.path) ?? "")) continue;
    const found = await find(input, storageFor(input.path, number));
    if (!found) missing.push(`spec.input[${number}]: nothing matches ${input.path}`);
    for (const { path, version, sizeBytes } of found ?? [])
      files.push({ input: number, path, version, sizeBytes });
    if (files.length > LIMITS.inputFiles) throw tooManyFiles();
  }
  if (missing.length > 0) {
    const advice = "Check the path and, on a cluster, that volumeMounts puts a volume there.";
    throw new JobError("InvalidInput", [...missing, advice].join("\n"));
  }
  return files;
}

function find({ path, subfolders }: InputSpec, storage: Storage): Promise<Entry[] | undefined> {
  return findFiles(storage, path, subfolders).catch((error: unknown) => {
    if (error instanceof JobError) throw error;
    throw new Error(`The input ${path} cannot be listed: ${messageOf(error)}`, { cause: error });
  });
}

/** Maps check the files that they read. This also catches one that changed after its last map. */
export async function checkUnchanged(
  files: readonly InputFile[],
  storageFor: StorageResolver,
): Promise<void> {
  for (let from = 0; from < files.length; from += CHECKS_AT_ONCE) {
    const checks = files.slice(from, from + CHECKS_AT_ONCE).map(async ({ input, path, version }) => {
      if ((await storageFor(path, input).stat(path))?.version !== version) throw inputChanged(path);
    });
    await Promise.all(checks);
  }
}
