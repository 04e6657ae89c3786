import { JobError } from "../../api/job-error.ts";
import { type Entry, isHidden, joinPath, type Storage, type StorageResolver } from "../../storage/storage.ts";
import { commitsOf, type ReplacedPart } from "./commit-record.ts";
import { canFinish, finishCommit } from "./finish-commit.ts";
import { MARKER, type Output } from "./layout.ts";
import { clashAmong, looksLikePart } from "./part-names.ts";

export interface OutputState {
  exists: boolean;
  /** The number of the latest commit, or 0. */
  baseCommit: number;
  replaces: ReplacedPart[];
}

/** Refuses an output where a commit could cost the user anything, and says what a commit would replace. */
export async function inspectOutput(
  output: Output,
  overwrite: boolean,
  newParts: readonly string[] = [],
): Promise<OutputState> {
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
  // Where no job has committed, all is the user's, and there may be a great deal of it.
  if (baseCommit === 0 && visible[0]) throw notAJobs(visible[0]);
  const all = await withDescendants(storage, visible);
  const files = all.filter(({ kind }) => kind !== "folder");
  const foreign = await notWrittenByJobs(output, files);
  // Other files may lie beside a job's parts, and stay. But a reader would take these for parts.
  const wanted = new Set(newParts);
  const obstacle = [...foreign].find(({ name }) => looksLikePart(name) || wanted.has(name));
  if (obstacle) throw notAJobs(obstacle);
  const folders = all.filter(({ kind }) => kind === "folder");
  const clash = clashAmong([...namesOf(files), ...newParts], namesOf(folders));
  if (clash) {
    const advice = "Write into a folder of another name, or choose another output.";
    throw refuse(`${output.file(clash)} would have to be both a file and a folder. ${advice}`);
  }
  const replaces = files
    .filter((entry) => !foreign.has(entry))
    .map(({ name, version }) => ({ name, version }));
  return { exists: folder !== undefined, baseCommit, replaces };
}

export async function refuseToReplaceInput(
  output: Output,
  replaces: readonly ReplacedPart[],
  inputs: readonly { input: number; path: string; version: string }[],
  storageFor: StorageResolver,
): Promise<void> {
  // Only a file of the same version can be the same file, which spares resolving every input's links.
  const versions = new Set(replaces.map(({ version }) => version));
  const suspects = inputs.filter(({ version }) => versions.has(version));
  if (suspects.length === 0) return;
  const doomed = new Set(
    await Promise.all(replaces.map(({ name }) => output.storage.canonical(output.file(name)))),
  );
  for (const { input, path } of suspects) {
    if (!doomed.has(await storageFor(path, input).canonical(path))) continue;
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

/** These entries and all that is visible below them, each named by its path below the output. */
async function withDescendants(storage: Storage, entries: readonly Entry[]): Promise<Entry[]> {
  const all = [...entries];
  // The loop goes on to what it adds.
  for (const { kind, path, name } of all) {
    for (const child of kind === "folder" ? await storage.list(path) : [])
      if (!isHidden(child.name)) all.push({ ...child, name: joinPath(name, child.name) });
  }
  return all;
}

function namesOf(entries: readonly Entry[]): string[] {
  return entries.map(({ name }) => name);
}

/** By name and size, and not by version, so that an output can be copied or restored and still be a job's. */
async function notWrittenByJobs(output: Output, entries: readonly Entry[]): Promise<Set<Entry>> {
  const unclaimed = new Map(entries.map((entry) => [entry.name, entry]));
  for await (const record of commitsOf(output)) {
    for (const { name, sizeBytes } of record.parts) {
      if (unclaimed.get(name)?.sizeBytes === sizeBytes) unclaimed.delete(name);
    }
    if (![...unclaimed.keys()].some(looksLikePart)) break;
  }
  return new Set(unclaimed.values());
}

function notAJobs({ path }: Entry): JobError {
  const rule = "output.overwrite replaces only what a job wrote. Move it, or choose another output.";
  return refuse(`No job wrote ${path} as it is now, and ${rule}`);
}

function refuse(message: string): JobError {
  return new JobError("InvalidOutput", message);
}
