import { JobError } from "../../api/job-error.ts";
import { type Entry, isHidden, type StorageResolver } from "../../storage/storage.ts";
import { commitsOf, type ReplacedPart } from "./commit-record.ts";
import { canFinish, finishCommit } from "./finish-commit.ts";
import { MARKER, type Output } from "./layout.ts";

export interface OutputState {
  exists: boolean;
  /** The number of the latest commit, or 0. */
  baseCommit: number;
  replaces: ReplacedPart[];
}

/** Refuses an output where a commit could cost the user anything, and says what a commit would replace. */
export async function inspectOutput(output: Output, overwrite: boolean): Promise<OutputState> {
  const { storage, path } = output;
  const folder = await storage.stat(path);
  if (folder && folder.kind !== "folder") throw refuse(`The output ${path} is a file. Name a new folder.`);
  const baseCommit = await settleLatestCommit(output);

  const entries = await storage.list(path);
  const visible = entries.filter(({ name }) => !isHidden(name));
  if (!overwrite && (visible.length > 0 || entries.some(({ name }) => name === MARKER))) {
    throw refuse(
      `The output ${path} already exists. Choose another path, remove it, or set output.overwrite.`,
    );
  }
  const foreign = await notWrittenByJobs(output, visible);
  // Other files may lie beside a job's parts, and stay. But a reader would take these for parts.
  const obstacle = [...foreign].find(({ name }) => baseCommit === 0 || name.startsWith("part-"));
  if (obstacle) {
    const rule = "output.overwrite replaces only what a job wrote. Move it, or choose another output.";
    throw refuse(`No job wrote ${obstacle.path} as it is now, and ${rule}`);
  }
  const replaces = visible
    .filter((entry) => !foreign.has(entry))
    .map(({ name, version }) => ({ name, version }));
  return { exists: folder !== undefined, baseCommit, replaces };
}

export async function refuseToReplaceInput(
  output: Output,
  replaces: readonly ReplacedPart[],
  inputs: readonly { path: string; version: string }[],
  storageFor: StorageResolver,
): Promise<void> {
  // Only a file of the same version can be the same file, which spares resolving every input's links.
  const versions = new Set(replaces.map(({ version }) => version));
  const suspects = inputs.filter(({ version }) => versions.has(version));
  if (suspects.length === 0) return;
  const doomed = new Set(
    await Promise.all(replaces.map(({ name }) => output.storage.canonical(output.file(name)))),
  );
  for (const { path } of suspects) {
    if (!doomed.has(await storageFor(path).canonical(path))) continue;
    throw refuse(`${path} is an input, and output.overwrite would replace it. Choose another output.`);
  }
}

/** Finishes the latest commit if its job died in the middle of it, and returns its number. */
async function settleLatestCommit(output: Output): Promise<number> {
  for await (const latest of commitsOf(output)) {
    const isUnfinished = (await output.storage.stat(output.staging(latest.jobUid))) !== undefined;
    if (isUnfinished && (await canFinish(output, latest.parts))) await finishCommit(output, latest);
    return latest.number;
  }
  return 0;
}

/** By name and size, and not by version, so that an output can be copied or restored and still be a job's. */
async function notWrittenByJobs(output: Output, entries: readonly Entry[]): Promise<Set<Entry>> {
  const unclaimed = new Map(entries.map((entry) => [entry.name, entry]));
  for await (const record of commitsOf(output)) {
    for (const { name, sizeBytes } of record.parts) {
      if (unclaimed.get(name)?.sizeBytes === sizeBytes) unclaimed.delete(name);
    }
    if (![...unclaimed.keys()].some((name) => name.startsWith("part-"))) break;
  }
  return new Set(unclaimed.values());
}

function refuse(message: string): JobError {
  return new JobError("InvalidOutput", message);
}
