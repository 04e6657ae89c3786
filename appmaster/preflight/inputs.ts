import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { inputChanged } from "../../storage/errors.ts";
import { type StorageResolver, schemeOf } from "../../storage/storage.ts";
import { sharingHosts } from "../planner/hosts.ts";
import type { InputFile, Plan } from "../planner/plan.ts";
import { type EntryNotes, listEntry } from "./input-entry.ts";
import { Surroundings } from "./input-surroundings.ts";
import { refuseEmptyEntries, warningsOf } from "./input-verdict.ts";

const CHECKS_AT_ONCE = 64;
/** Each entry also lists several folders at once. */
const ENTRIES_AT_ONCE = 4;
const STORED = /^(|s3a?|az|gs|s?webhdfs)$/i;

export interface ListedInputs {
  /** In input order. */
  files: InputFile[];
  hiddenFiles: number;
  warnings: string[];
}

/** Under a module's own format, a path with a scheme that no storage has is the module's to understand. */
export async function listInputs(
  { checkpoint, input: inputs, output }: Pick<JobSpec, "input" | "output" | "checkpoint">,
  storageFor: StorageResolver,
  hasOwnFormat: boolean,
): Promise<ListedInputs> {
  const surroundings = new Surroundings(output.path, hasOwnFormat);
  const budget = { filesLeft: LIMITS.inputFiles };
  const list = async ([number, input]: [number, InputSpec]): Promise<{
    files: InputFile[];
    notes?: EntryNotes;
  }> => {
    if (hasOwnFormat && !STORED.test(schemeOf(input.path) ?? "")) return { files: [] };
    try {
      const { files, notes } = await listEntry(storageFor(input.path, number), input, surroundings, budget);
      return {
        files: files.map(({ path, version, stamp, sizeBytes }) => ({
          input: number,
          path,
          version,
          sizeBytes,
          ...(checkpoint && { stamp }),
        })),
        notes,
      };
    } catch (error) {
      if (error instanceof JobError && error.reason === "StorageFailed")
        error.message = `The input ${input.path} cannot be listed: ${error.message}`;
      throw error;
    }
  };
  const entries = await mapAtOnce([...inputs.entries()], list, ENTRIES_AT_ONCE);
  refuseEmptyEntries(entries.map(({ notes }) => notes));

  const files = entries.flatMap((entry) => entry.files);
  const notes = entries.flatMap((entry) => entry.notes ?? []);
  const warnings = [...surroundings.warnings, ...warningsOf(notes)];
  const mayBeEmpty = hasOwnFormat || inputs.every(({ allowEmpty }) => allowEmpty);
  if (!mayBeEmpty && files.every(({ sizeBytes }) => sizeBytes === 0)) warnings.unshift("The input is empty.");
  return { files, hiddenFiles: notes.reduce((sum, { hiddenNames }) => sum + hiddenNames, 0), warnings };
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
  const share = sharingHosts();
  return mapAtOnce(files, async ({ path, input }) =>
    share((await storageFor(path, input).locate?.(path)) ?? []),
  );
}
