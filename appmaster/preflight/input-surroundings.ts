/** Refuses files that cannot be taken as they are: those of a table with a log, and those of an unfinished output. */
import { JobError } from "../../api/job-error.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { isPartitionFolder } from "../../platform/partitions.ts";
import { type Entry, joinPath, rootOf, type Storage } from "../../storage/storage.ts";
import { InputFolder, isPlain, type Signs } from "./input-folder.ts";
import { isOutOfSight } from "./input-names.ts";

export interface Found {
  /** One file of each folder that gave any. */
  samples: readonly Entry[];
  /** The folders that were listed, by their paths without a last slash. */
  listed: ReadonlyMap<string, Signs>;
  /** The entry's path ends in a pattern that no usual part matches, such as `*.log`. */
  isForOtherFiles: boolean;
}

/** One serves all of a job's entries, so that a folder above many of them is probed once. */
export class Surroundings {
  readonly #output: string;
  readonly #hasOwnFormat: boolean;
  readonly #probed = new Set<string>();
  readonly warnings = new Set<string>();

  constructor(output: string, hasOwnFormat: boolean) {
    this.#output = joinPath(output);
    this.#hasOwnFormat = hasOwnFormat;
  }

  /** Returns the folders that hold only what a failed job left. */
  async check(storage: Storage, { samples, listed, isForOtherFiles }: Found): Promise<string[]> {
    const holders = holdersOf(samples, listed);
    const telling = [...listed.keys()].filter((path) => !isPlain(listed.get(path)));
    const unlisted = [...holders.keys()].filter((path) => !listed.has(path));
    const failed: string[] = [];
    await mapAtOnce([...telling, ...unlisted], async (path) => {
      const folder = new InputFolder(storage, path, listed.get(path));
      const way = { leadsToData: holders.has(`${path}/data`), mayHoldParts: holders.get(path) ?? false };
      if (!listed.has(path) && !this.#isFirstProbe(path, way)) return;
      if (holders.has(path)) this.#refuseTable(path, await folder.tableFormat(way));
      // A job's output may lie inside its input, and has staging before the job is planned if files were sent along.
      if (path === this.#output) return;
      if (isForOtherFiles && samples.length > 0 && folder.holdsOnlyStaging)
        this.warnings.add(
          `${path} is the output of a job that has not committed, so it adds nothing to the input.`,
        );
      else await folder.requireCommitted(way);
      if (folder.isOfFailedJob) failed.push(path);
    });
    const doubted = [...listed].find(([path, signs]) => signs.mayHoldUncommitted && holders.has(path))?.[0];
    if (doubted !== undefined) {
      const advice = "Copy its rows to plain files with Spark, and read those.";
      this.warnings.add(
        `Only Spark's own log tells which files of ${doubted} were committed, and this job reads them all. ${advice}`,
      );
    }
    return failed.sort();
  }

  #isFirstProbe(path: string, way: object): boolean {
    const key = JSON.stringify([path, way]);
    if (this.#probed.has(key)) return false;
    this.#probed.add(key);
    return true;
  }

  /** A module's own format may know how to read the log. */
  #refuseTable(path: string, format: string | undefined): void {
    if (format === undefined) return;
    const problem = `${path} is a table in the format ${format}, whose files also hold rows that were replaced or deleted.`;
    if (this.#hasOwnFormat) {
      this.warnings.add(
        `${problem} The module's inputFormat gets them all, and must follow the table's log.`,
      );
      return;
    }
    const advice = "Export its current rows as plain Parquet, with Spark, Trino or DuckDB, and read that.";
    throw new JobError("InvalidInput", `${problem} ${advice}`);
  }
}

/**
 * The folders above these files, up to the first hidden one, which is no part of what holds it. Each has whether the
 * files could be its parts under Hadoop: it holds them itself or in partitions, with no `_SUCCESS` on the way.
 */
function holdersOf(files: readonly Entry[], listed: Found["listed"]): Map<string, boolean> {
  const holders = new Map<string, boolean>();
  for (const file of files) {
    const root = rootOf(file.path);
    let path = file.path;
    let mayHoldParts = true;
    while (path.length > root.length) {
      const cut = Math.max(path.lastIndexOf("/"), 0);
      const name = path.slice(cut + 1);
      if (isOutOfSight(name)) break;
      if (path !== file.path)
        mayHoldParts &&= isPartitionFolder(name) && !listed.get(path)?.names.includes(OUTPUT_NAMES.marker);
      path = joinPath(path.slice(0, cut));
      const known = holders.get(path);
      if (known === true || known === mayHoldParts) break;
      holders.set(path, mayHoldParts);
    }
  }
  return holders;
}
