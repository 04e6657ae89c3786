/** Which of the names that a listing comes upon belong to an input. */
import { OUTPUT_NAMES } from "../../api/names.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { isPartitionFolder } from "../../platform/partitions.ts";
import { type Entry, isHidden } from "../../storage/storage.ts";

export type NameKind = "input" | "bookkeeping" | "hidden" | "hiddenPartition" | "stillCopying";

/** `hadoop fs -put` gives a file its own name only when it is whole. */
const COPYING_SUFFIX = "._COPYING_";

/** Where Spark, Hive and S3A's magic committer keep a result until they commit it. */
const OTHER_STAGING = /^(\.spark-staging-|\.hive-staging|__magic)/;
const BOOKKEEPING_FOLDERS: readonly string[] = [
  OUTPUT_NAMES.commits,
  OUTPUT_NAMES.history,
  OUTPUT_NAMES.checkpoint,
  "_spark_metadata",
];
/** The marker, Parquet's summaries, Hadoop's checksums and Databricks' commits. */
const BOOKKEEPING_FILE = /^(_SUCCESS|_metadata|_common_metadata|\..+\.crc|_(started|committed)_\d+)$/s;

export function kindOfName(entry: Entry, { hidden, partitions }: InputSpec): NameKind {
  if (isStillCopying(entry)) return "stillCopying";
  if (!isHidden(entry.name)) return "input";
  if (isBookkeeping(entry)) return "bookkeeping";
  if (hidden) return "input";
  if (entry.kind !== "folder" || !isPartitionFolder(entry.name)) return "hidden";
  return partitions ? "input" : "hiddenPartition";
}

/** A partition's folder may start with `_`, and is part of its table all the same. */
export function isOutOfSight(name: string): boolean {
  return isHidden(name) && !isPartitionFolder(name);
}

export function isStillCopying({ name, kind }: Entry): boolean {
  return kind !== "folder" && name.endsWith(COPYING_SUFFIX);
}

export function isStaging({ name, kind }: Pick<Entry, "name" | "kind">): boolean {
  return kind === "folder" && (name === OUTPUT_NAMES.staging || OTHER_STAGING.test(name));
}

export function isBookkeeping(entry: Pick<Entry, "name" | "kind">): boolean {
  if (entry.kind !== "folder") return BOOKKEEPING_FILE.test(entry.name);
  return isStaging(entry) || BOOKKEEPING_FOLDERS.includes(entry.name);
}
