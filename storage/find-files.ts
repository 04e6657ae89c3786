import { GLOBSTAR, Minimatch, type ParseReturnFiltered } from "minimatch";
import { JobError } from "../api/job-error.ts";
import { LIMITS } from "../api/limits.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { mapAtOnce } from "../platform/concurrency.ts";
import { type Entry, isHidden, joinPath, rootOf, type Storage, schemeOf } from "./storage.ts";

type Subfolders = NonNullable<InputSpec["subfolders"]>;

/** How many more files may be found. Several listings may share one. */
export interface FileBudget {
  filesLeft: number;
}

export interface Listing {
  subfolders?: Subfolders | undefined;
  /** Asked of each name that a wildcard or a folder would add, but not of one that the path spells out. Default: it is not hidden. */
  admits?(entry: Entry): boolean;
  /** Gets each folder that is listed, with all of its children. */
  onFolder?(path: string, children: readonly Entry[]): void;
  budget?: FileBudget | undefined;
}

/**
 * The files that a file name, a folder or a glob stands for, in the byte order of their paths. Undefined if
 * it matches nothing; an empty folder is a match.
 */
export async function findFiles(
  storage: Storage,
  pattern: string,
  listing: Listing = {},
): Promise<Entry[] | undefined> {
  const finder = new Finder(storage, listing);
  const matches = await finder.matchesOf(pattern);
  if (matches.length === 0) return undefined;

  const files = await finder.collect(matches);
  return files.sort((a, b) => compareAsUtf8(a.path, b.path));
}

/** The files and folders themselves. */
export function findMatches(storage: Storage, pattern: string): Promise<Entry[]> {
  return new Finder(storage, {}).matchesOf(pattern);
}

class Finder {
  readonly #storage: Storage;
  readonly #listing: Listing;

  constructor(storage: Storage, listing: Listing) {
    this.#storage = storage;
    this.#listing = listing;
  }

  /** A name that exists is never taken for a glob, whatever characters it has. */
  async matchesOf(pattern: string): Promise<Entry[]> {
    const named = await this.#named(pattern);
    if (named.length > 0) return named;
    const root = rootOf(pattern);
    const options = { dot: true, noext: true, nonegate: true, nocomment: true, platform: "linux" } as const;
    const matches: Entry[][] = [];
    for (const steps of new Minimatch(pattern.slice(root.length), options).set) {
      const filled = steps.filter((step) => step !== "");
      matches.push(await this.#match(`${root}/`, filled));
    }
    return matches.flat();
  }

  /** Level by level, so that many folders of a server can be listed at once. */
  async collect(matches: Entry[]): Promise<Entry[]> {
    const { subfolders = "read", budget = { filesLeft: LIMITS.inputFiles } } = this.#listing;
    const files = new Map<string, Entry>();
    let folders: Entry[] = [];
    const take = (entry: Entry): void => {
      if (entry.kind === "other") throw unreadable(entry);
      if (entry.kind === "folder") {
        folders.push(entry);
      } else if (!files.has(entry.path)) {
        if (--budget.filesLeft < 0) throw tooManyFiles();
        files.set(entry.path, entry);
      }
    };
    const open = async ({ path }: Entry): Promise<void> => {
      for (const child of await this.#childrenOf(path)) {
        const isFolder = child.kind === "folder";
        if ((isFolder && subfolders === "skip") || !this.#admits(child)) continue;
        if (isFolder && subfolders === "refuse") throw notAFile(child);
        take(child);
      }
    };
    for (const entry of matches) take(entry);
    while (folders.length > 0) {
      const level = folders;
      folders = [];
      await mapAtOnce(level, open);
    }
    return [...files.values()];
  }

  /** Follows a glob one step at a time, so that only the folders which can match are listed. */
  async #match(at: string | Entry, steps: ParseReturnFiltered[]): Promise<Entry[]> {
    const path = typeof at === "string" ? at : at.path;
    const [step, ...rest] = steps;
    if (step === undefined) return typeof at === "string" ? this.#named(at) : [at];
    if (typeof step === "string") return this.#match(joinPath(path, step), rest);

    const found = step === GLOBSTAR ? [await this.#match(at, rest)] : [];
    const below = step === GLOBSTAR ? steps : rest;
    for (const child of await this.#childrenOf(path)) {
      const leadsOn = below.length === 0 || child.kind === "folder";
      const fits = leadsOn && (step === GLOBSTAR || step.test(child.name));
      if (fits && this.#admits(child)) found.push(await this.#match(child, below));
    }
    return found.flat();
  }

  async #named(path: string): Promise<Entry[]> {
    const entry = await this.#storage.stat(path);
    return entry ? [entry] : [];
  }

  async #childrenOf(folder: string): Promise<Entry[]> {
    const children = await this.#storage.list(folder);
    this.#listing.onFolder?.(folder, children);
    return children;
  }

  #admits(entry: Entry): boolean {
    return this.#listing.admits?.(entry) ?? !isHidden(entry.name);
  }
}

/** The order of the texts' bytes, without making them. It is that of their code points. */
function compareAsUtf8(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function unreadable({ path }: Entry): JobError {
  const what = schemeOf(path)
    ? "a link, or a folder without a name"
    : "a broken link, a loop of links, a pipe, a device or a name that is not UTF-8";
  return new JobError("InvalidInput", `${path} is ${what}. Remove it, or leave it out with a glob.`);
}

function notAFile({ path }: Entry): JobError {
  const advice =
    "Set the input's subfolders to read or skip (mapreduce.input.fileinputformat.input.dir.recursive=true).";
  return new JobError("InvalidInput", `Not a file: ${path} is a folder inside the input. ${advice}`);
}

function tooManyFiles(): JobError {
  const message = `The input has more than ${LIMITS.inputFiles} files. Join them, or run several jobs.`;
  return new JobError("LimitExceeded", message);
}
