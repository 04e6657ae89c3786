import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { inputChanged } from "../../storage/errors.ts";
import { findFiles, tooManyFiles } from "../../storage/find-files.ts";
import { type Entry, type Storage, type StorageResolver, schemeOf } from "../../storage/storage.ts";
import type { InputFile, Plan } from "../planner/plan.ts";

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
    if (error instanceof JobError && error.reason === "StorageFailed")
      error.message = `The input ${path} cannot be listed: ${error.message}`;
    throw error;
  });
}

/** Maps check the files that they read. This also catches one that changed after its last map. */
export async function checkUnchanged(
  files: readonly InputFile[],
  storageFor: StorageResolver,
): Promise<void> {
  const check = async ({ input, path, version }: InputFile): Promise<void> => {
    const entry = await storageFor(path, input).stat(path);
    if (entry?.version !== version) throw inputChanged(path);
  };
  await mapAtOnce(files, check, CHECKS_AT_ONCE);
}

/** Undefined if no storage of the input keeps its blocks on machines that can run maps. */
export async function locateFiles(
  files: readonly InputFile[],
  storageFor: StorageResolver,
): Promise<Plan["blocks"]> {
  const oneOfEachInput = new Map(files.map(({ input, path }) => [input, path]));
  if (![...oneOfEachInput].some(([input, path]) => storageFor(path, input).locate)) return undefined;
  return mapAtOnce(files, async ({ path, input }) => (await storageFor(path, input).locate?.(path)) ?? []);
}
