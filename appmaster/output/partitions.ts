/** What a commit under `overwritePartitions` replaces. It looks only at the folders that get rows, the way to them, and a few beside. */
import { posix } from "node:path";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { present } from "../../platform/assert.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { isPartitionFolder } from "../../platform/partitions.ts";
import { type Entry, foldersOf, isHidden } from "../../storage/storage.ts";
import { notWrittenTo, outputsAbove, settleLatestCommit } from "./claims.ts";
import type { ReplacedPart } from "./commit-record.ts";
import { Output } from "./layout.ts";
import { clashAmong, looksLikePart } from "./part-names.ts";
import { fileAndFolder, notAJobs, refuse } from "./refusals.ts";

const TOP = ".";

export async function partitionsToReplace(
  output: Output,
  newParts: readonly string[],
): Promise<ReplacedPart[]> {
  const atTop = newParts.find((name) => posix.dirname(name) === TOP);
  if (atTop !== undefined)
    throw refuse(`output.overwritePartitions replaces folders, and ${atTop} lies in none. Put it into one.`);
  const ways = [...new Set(newParts.flatMap(foldersOf))];
  const listings = await mapAtOnce([TOP, ...ways], (folder) => listSettled(output, folder));
  const entries = listings.flatMap((listing) => listing.entries);
  const files = entries.filter(({ kind }) => kind !== "folder");
  const folders = entries.filter(({ kind }) => kind === "folder").map(({ name }) => name);
  const clash = clashAmong([...files.map(({ name }) => name), ...newParts], folders);
  if (clash) throw fileAndFolder(output.file(clash));
  const misfit = misfitAmong(entries, newParts) ?? (await misfitBeside(output, entries, newParts));
  if (misfit !== undefined) {
    const cause = `${output.file(misfit)} is not partitioned as the job's new parts are, such as ${newParts[0]}, so readers could get rows twice.`;
    throw refuse(`${cause} Partition as the table does, or write all of it anew with output.overwrite.`);
  }

  const written = new Set(newParts.map((name) => posix.dirname(name)));
  const replaced = files.filter(({ name }) => written.has(posix.dirname(name)));
  const inner = listings.flatMap((listing) => listing.output ?? []);
  const unclaimed = await notWrittenTo([...inner, output], replaced);
  // Any file that stayed in the folder would be read together with the new rows.
  const [foreign] = unclaimed.length > 0 ? await notWrittenTo(await outputsAbove(output), unclaimed) : [];
  if (foreign) throw notAJobs(foreign, "overwritePartitions");
  return replaced.map(({ name, version }) => ({ name, version }));
}

/** The first of a table's entries that is partitioned by other fields than the new parts, or by more or fewer. */
export function misfitAmong(
  entries: readonly Pick<Entry, "name" | "kind" | "sizeBytes">[],
  newParts: readonly string[],
): string | undefined {
  // For each folder: the field by which the new parts divide it, or null if they lie right in it.
  const fields = new Map<string, string | null>();
  for (const name of newParts) {
    const partitions = foldersOf(name).filter((folder) => isPartitionFolder(posix.basename(folder)));
    for (const folder of partitions) fields.set(posix.dirname(folder), fieldOf(folder));
    if (partitions.length > 0) fields.set(posix.dirname(name), null);
  }
  const misfit = entries.find((entry) => {
    const { name, kind } = entry;
    const field = fields.get(posix.dirname(name));
    if (field === undefined) return false;
    if (kind === "folder") return isPartition(entry) && fieldOf(name) !== field;
    return field !== null && holdsRows(entry);
  });
  return misfit?.name;
}

/** The partitions that get no rows may be divided further, or less. One of them at each depth stands for all. */
async function misfitBeside(
  table: Output,
  entries: readonly Entry[],
  newParts: readonly string[],
): Promise<string | undefined> {
  const ways = new Set(newParts.flatMap(foldersOf));
  const layouts = new Set(newParts.map((name) => layoutOf(posix.dirname(name))));
  const unseen = new Set([...ways].map(layoutOf));
  for (const { name } of entries.filter(isPartition)) {
    if (ways.has(name) || !unseen.has(layoutOf(name))) continue;
    const part = await firstPartIn(table, name);
    if (part === undefined) continue;
    if (!layouts.has(layoutOf(posix.dirname(part)))) return part;
    unseen.delete(layoutOf(name));
  }
  return undefined;
}

async function firstPartIn(table: Output, folder: string): Promise<string | undefined> {
  const entries = visibleIn(folder, await table.storage.list(table.file(folder)));
  const part = entries.find(holdsRows);
  if (part) return part.name;
  for (const { name } of entries.filter(isPartition)) {
    const deeper = await firstPartIn(table, name);
    if (deeper !== undefined) return deeper;
  }
  return undefined;
}

/** Other programs name their parts otherwise, so every file in a partition counts. Elsewhere a file may be a note. */
function holdsRows({ name, kind, sizeBytes }: Pick<Entry, "name" | "kind" | "sizeBytes">): boolean {
  if (kind === "folder" || sizeBytes === 0) return false;
  return looksLikePart(name) || isPartitionFolder(posix.basename(posix.dirname(name)));
}

function isPartition({ name, kind }: Pick<Entry, "name" | "kind">): boolean {
  return kind === "folder" && isPartitionFolder(posix.basename(name));
}

/** A folder's path without its partitions' values, such as `eu/day=/hour=`. */
function layoutOf(folder: string): string {
  return folder.replace(/=[^/]*/g, "=");
}

function fieldOf(folder: string): string {
  return present(posix.basename(folder).split("=")[0], "a partition's field");
}

/** A folder that is an output itself has its latest commit finished first. */
async function listSettled(
  table: Output,
  folder: string,
): Promise<{ entries: Entry[]; output: Output | undefined }> {
  const { storage } = table;
  const path = folder === TOP ? table.path : table.file(folder);
  let entries = await storage.list(path);
  const isOutput = folder !== TOP && entries.some(({ name }) => name === OUTPUT_NAMES.commits);
  const output = isOutput ? new Output(storage, path) : undefined;
  if (output) {
    await settleLatestCommit(output);
    entries = await storage.list(path);
  }
  return { entries: visibleIn(folder, entries), output };
}

/** A folder's entries that readers see, named by their path below the table. */
function visibleIn(folder: string, entries: readonly Entry[]): Entry[] {
  const visible = entries.filter(({ name }) => !isHidden(name));
  return visible.map((entry) => ({ ...entry, name: posix.join(folder, entry.name) }));
}
