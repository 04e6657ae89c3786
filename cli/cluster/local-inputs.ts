/** Entries of `spec.input` whose files are on this machine. They are checked here, since only their files travel. */
import { basename, dirname, join } from "node:path";
import { JobError } from "../../api/job-error.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { type EntryNotes, listEntry } from "../../appmaster/preflight/input-entry.ts";
import { isBookkeeping } from "../../appmaster/preflight/input-names.ts";
import { Surroundings } from "../../appmaster/preflight/input-surroundings.ts";
import { problemOf, warningsOf } from "../../appmaster/preflight/input-verdict.ts";
import { foldersBelow, isPartitionFolder } from "../../platform/partitions.ts";
import { foldersOf } from "../../storage/storage.ts";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import type { Shipment } from "./ship.ts";

export class LocalInputs {
  readonly #shipment: Shipment;
  readonly #output: OutputSpec;
  readonly #surroundings: Surroundings;
  readonly #notes: EntryNotes[] = [];

  constructor(shipment: Shipment, output: OutputSpec) {
    this.#shipment = shipment;
    this.#output = output;
    this.#surroundings = new Surroundings(output.path, false);
  }

  get warnings(): string[] {
    return warningsOf(this.#notes);
  }

  /** Returns the entry that reads the copies. It takes all that was sent, and repeats no warning. */
  async send(entry: InputSpec): Promise<InputSpec> {
    const { files, notes } = await listEntry(new VolumeStorage(), entry, this.#surroundings);
    const problem = notes.holds === "noMatch" && !entry.allowEmpty ? noMatch(entry) : problemOf(notes);
    if (problem) throw new JobError("InvalidInput", problem);
    this.#notes.push(notes);
    const paths = files.map(({ path }) => path);
    const root = join(commonFolderOf(paths, entry), "/");
    const names = paths.map((path) => join(path).slice(root.length));
    refuseBookkeeping(entry, names);
    const sent = {
      ...entry,
      path: this.#shipment.input(root, names),
      s3: this.#output.s3,
      subfolders: undefined,
    };
    if (names.length === 0) sent.allowEmpty = true;
    if (names.some((name) => /(^|\/)[_.]/.test(name))) sent.hidden = true;
    if (notes.partitionFolder !== undefined) sent.partitions ??= false;
    return sent;
  }
}

/** A glob may spell such a name out, but the listing of the copies would pass it by. */
function refuseBookkeeping({ path }: InputSpec, names: readonly string[]): void {
  const isPassedBy = (name: string): boolean =>
    foldersOf(name).some((folder) => isBookkeeping({ name: basename(folder), kind: "folder" })) ||
    isBookkeeping({ name: basename(name), kind: "file" });
  const name = names.length > 1 ? names.find(isPassedBy) : undefined;
  if (name !== undefined)
    throw new JobError(
      "InvalidInput",
      `The input ${path} has the hidden ${name}. Give it as an input of its own.`,
    );
}

function noMatch({ path }: InputSpec): string {
  return `The input ${path} matches no file. A relative path is of this machine, and a full one is of the job's volumes.`;
}

/** The lowest folder that holds all of these files and their partitions' folders. */
function commonFolderOf(paths: readonly string[], entry: InputSpec): string {
  const [first] = paths;
  if (first === undefined) return "/";
  const below = foldersBelow(entry.path, first);
  let folder = dirname(join(first));
  if (below.some(isPartitionFolder)) folder = join(folder, ...below.map(() => ".."));
  while (!paths.every((path) => join(path).startsWith(join(folder, "/")))) folder = dirname(folder);
  return folder;
}
