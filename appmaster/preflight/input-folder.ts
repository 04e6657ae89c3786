/** A folder that an input's files lie in, and what its hidden names tell of it. */
import { JobError } from "../../api/job-error.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { Outage } from "../../storage/outage/outage.ts";
import { type Entry, joinPath, type Storage } from "../../storage/storage.ts";
import { Output } from "../output/layout.ts";
import { requireSettled } from "../output/whole.ts";
import { isOutOfSight, isStaging } from "./input-names.ts";

const DELTA_LOG = "_delta_log";
const HUDI_LOG = ".hoodie";
const ICEBERG_LOG = "metadata";
const ICEBERG_VERSION = /^(v\d+|\d+-[\w-]+)(\.gz)?\.metadata\.json(\.gz)?$/;
const TELLING_NAMES: readonly string[] = [DELTA_LOG, HUDI_LOG, ICEBERG_LOG, ...Object.values(OUTPUT_NAMES)];

/** Hadoop's committer, which Spark uses too, numbers its staging by the job's attempt. Ours is named by the job's uid. */
const HADOOP_STAGING = /^(\d+$|_attempt_)/;

/** All that is kept of a folder's listing. */
export interface Signs {
  names: readonly string[];
  staging: string | undefined;
  showsAnything: boolean;
  /** Its writer puts files in place at once, and commits them in a log. */
  mayHoldUncommitted?: boolean;
}

/** Nearly all folders share this one object. */
const PLAIN: Signs = { names: [], staging: undefined, showsAnything: true };

export function signsAmong(children: readonly Entry[]): Signs {
  const names = children.filter(({ name }) => TELLING_NAMES.includes(name)).map(({ name }) => name);
  const staging = children.find(isStaging)?.name;
  const mayHoldUncommitted = hasOpenLog(children);
  if (names.length === 0 && staging === undefined && !mayHoldUncommitted) return PLAIN;
  return {
    names,
    staging,
    mayHoldUncommitted,
    showsAnything: children.some(({ name }) => !isOutOfSight(name)),
  };
}

/** A streaming sink always has one. Databricks marks the start of each write, and then its commit. */
function hasOpenLog(children: readonly Entry[]): boolean {
  const marks = new Set(children.map(({ name }) => name).filter(isOutOfSight));
  const isOpen = (name: string): boolean =>
    name.startsWith("_started_") && !marks.has(name.replace("started", "committed"));
  return marks.has("_spark_metadata") || [...marks].some(isOpen);
}

export function isPlain(signs: Signs | undefined): boolean {
  return signs === PLAIN;
}

/** A folder that was listed costs no request unless its names ask for one. Any other may be huge, so it is only probed. */
export class InputFolder {
  readonly #storage: Storage;
  readonly #path: string;
  readonly #signs: Signs | undefined;

  constructor(storage: Storage, path: string, signs: Signs | undefined) {
    this.#storage = storage;
    this.#path = path;
    this.#signs = signs;
  }

  /** Its job left a report or a checkpoint, and no result. */
  get isOfFailedJob(): boolean {
    const { names, showsAnything } = this.#signs ?? PLAIN;
    const isLeftByFailure = (name: string): boolean =>
      name === OUTPUT_NAMES.history || name === OUTPUT_NAMES.checkpoint;
    return !showsAnything && names.length > 0 && names.every(isLeftByFailure);
  }

  get holdsOnlyStaging(): boolean {
    const { staging, showsAnything } = this.#signs ?? PLAIN;
    return staging !== undefined && !showsAnything;
  }

  /** Iceberg keeps its rows in `data`, so another way through a folder that was not listed is spared that request. */
  async tableFormat({ leadsToData }: { leadsToData: boolean }): Promise<string | undefined> {
    if ((await this.#namesIn(DELTA_LOG)).length > 0) return "Delta";
    if ((await this.#namesIn(HUDI_LOG)).length > 0) return "Hudi";
    const versions = this.#signs || leadsToData ? await this.#namesIn(ICEBERG_LOG) : [];
    return versions.some((name) => ICEBERG_VERSION.test(name)) ? "Iceberg" : undefined;
  }

  /** With `mayHoldParts`, the input's files lie where Hadoop or Spark would put the parts of an output here. */
  async requireCommitted({ mayHoldParts }: { mayHoldParts: boolean }): Promise<void> {
    const signs = this.#signs;
    const output = new Output(this.#storage, this.#path || "/");
    const wasMarked = signs?.names.includes(OUTPUT_NAMES.marker);
    if (wasMarked && signs?.staging === undefined) return;
    const isOurs = this.#mayHave(OUTPUT_NAMES.commits) && (await requireSettled(output));
    if (wasMarked) return;
    if (signs?.staging !== undefined) {
      if (await this.#storage.stat(output.marker)) throw committedMeanwhile(output.path);
      if (!signs.showsAnything) throw notCommitted(output.path, signs.staging);
    }
    if (isOurs || !(signs || mayHoldParts)) return;
    // Hadoop moves parts in one by one, and may do so as each task ends. No part of ours shows before its commit record.
    const isHadoops = (await this.#namesIn(OUTPUT_NAMES.staging)).some((name) => HADOOP_STAGING.test(name));
    if (isHadoops && !(await this.#storage.stat(output.marker)))
      throw notCommitted(output.path, OUTPUT_NAMES.staging);
  }

  #mayHave(name: string): boolean {
    return this.#signs?.names.includes(name) ?? true;
  }

  async #namesIn(name: string): Promise<string[]> {
    if (!this.#mayHave(name)) return [];
    // A reader often has no right to list the folders above its own, and those are then no concern of its.
    const children = await this.#storage
      .list(joinPath(this.#path, name))
      .catch((error: unknown) => (this.#signs || error instanceof Outage ? Promise.reject(error) : []));
    return children.map((child) => child.name);
  }
}

function notCommitted(path: string, staging: string): JobError {
  return new JobError(
    "InvalidInput",
    `${path} is the output of a job that has not committed: it has ${staging}, and no _SUCCESS. ` +
      `Wait for that job, or run it again. To read the folder as it is, remove ${joinPath(path, staging)}.`,
  );
}

function committedMeanwhile(path: string): JobError {
  return new JobError("InvalidInput", `A job committed to ${path} while it was listed. Run this job again.`);
}
