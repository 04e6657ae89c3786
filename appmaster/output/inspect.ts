import type { OutputSpec } from "../../api/spec/output.ts";
import { type Entry, isHidden, joinPath, type Storage, type StorageResolver } from "../../storage/storage.ts";
import { notWrittenTo, outputsAbove, settleLatestCommit } from "./claims.ts";
import type { ReplacedPart } from "./commit-record.ts";
import { MARKER, type Output } from "./layout.ts";
import { clashAmong, looksLikePart } from "./part-names.ts";
import { partitionsToReplace } from "./partitions.ts";
import { alreadyExists, fileAndFolder, notOfThisOutput, refuse } from "./refusals.ts";

export interface OutputState {
  exists: boolean;
  /** The number of the latest commit, or 0. */
  baseCommit: number;
  replaces: ReplacedPart[];
}

/** What a job may replace: nothing, all that jobs have written, or that in the folders which get rows. */
export type Overwrite = boolean | "partitions";

export function overwriteOf({
  overwrite = false,
  overwritePartitions,
}: Pick<OutputSpec, "overwrite" | "overwritePartitions">): Overwrite {
  return overwritePartitions ? "partitions" : overwrite;
}

/** Refuses an output where a commit could cost the user anything, and says what a commit would replace. */
export async function inspectOutput(
  output: Output,
  overwrite: Overwrite,
  newParts: readonly string[] = [],
): Promise<OutputState> {
  const { storage, path } = output;
  const folder = await storage.stat(path);
  if (folder && folder.kind !== "folder") throw refuse(`The output ${path} is a file. Name a new folder.`);
  const state = { exists: folder !== undefined, baseCommit: await settleLatestCommit(output) };
  if (overwrite === "partitions")
    return { ...state, replaces: newParts.length > 0 ? await partitionsToReplace(output, newParts) : [] };

  const entries = await storage.list(path);
  const visible = entries.filter(({ name }) => !isHidden(name));
  if (!overwrite && (visible.length > 0 || entries.some(({ name }) => name === MARKER)))
    throw alreadyExists(output, visible);
  const [first] = visible;
  const above = first ? await outputsAbove(output) : [];
  const writers = state.baseCommit > 0 ? [output, ...above] : above;
  // Where no job has committed, all is the user's, and there may be a great deal of it.
  if (first && writers.length === 0) throw await notOfThisOutput(output, first);
  // A commit above that was finished just now may have changed what there is.
  const current =
    above.length > 0 ? (await storage.list(path)).filter(({ name }) => !isHidden(name)) : visible;
  const all = await withDescendants(storage, current);
  const files = all.filter(({ kind }) => kind !== "folder");
  const foreign = new Set(await notWrittenTo(writers, files));
  // Other files may lie beside a job's parts, and stay. But a reader would take these for parts.
  const wanted = new Set(newParts);
  const isObstacle = ({ name }: Entry): boolean =>
    state.baseCommit === 0 || looksLikePart(name) || wanted.has(name);
  const obstacle = [...foreign].find(isObstacle);
  if (obstacle) throw await notOfThisOutput(output, obstacle);
  const folders = all.filter(({ kind }) => kind === "folder");
  const clash = clashAmong([...namesOf(files), ...newParts], namesOf(folders));
  if (clash) throw fileAndFolder(output.file(clash));
  const replaces = files
    .filter((entry) => !foreign.has(entry))
    .map(({ name, version }) => ({ name, version }));
  return { ...state, replaces };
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
    throw refuse(`${path} is an input, and the job would replace it. Choose another output.`);
  }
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
