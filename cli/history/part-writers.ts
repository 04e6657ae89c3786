import { OUTPUT_NAMES } from "../../api/names.ts";
import { commitsOf } from "../../appmaster/output/commit-record.ts";
import { Output } from "../../appmaster/output/layout.ts";
import type { Storage } from "../../storage/storage.ts";

const REPORT_PATH = new RegExp(`^(.+)/${OUTPUT_NAMES.history}/[^/]+/[^/]+$`, "s");

/** Finds the jobs whose parts an output holds now. There are several where each has replaced only some partitions. */
export class PartWriters {
  readonly #storage: Storage;
  /** The marker changes with each commit, and the records of all commits may be large. */
  #known: { markerVersion: string; uids: Set<string> } | undefined;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  /** Their uids, for the output that has this report. Undefined if that cannot be told, as in the middle of a commit. */
  async beside(reportPath: string): Promise<Set<string> | undefined> {
    const path = REPORT_PATH.exec(reportPath)?.[1];
    if (path === undefined) return undefined;
    // The reports are still worth showing to someone who cannot read the commits.
    return this.#find(new Output(this.#storage, path)).catch(() => undefined);
  }

  async #find(output: Output): Promise<Set<string> | undefined> {
    const marker = await this.#storage.stat(output.marker);
    if (!marker) return undefined;
    if (this.#known?.markerVersion !== marker.version)
      this.#known = { markerVersion: marker.version, uids: await writersOf(output) };
    return this.#known.uids;
  }
}

async function writersOf(output: Output): Promise<Set<string>> {
  const uids = new Set<string>();
  const replaced = new Set<string>();
  for await (const { jobUid, parts, replaces } of commitsOf(output)) {
    if (parts.some(({ name }) => !replaced.has(name))) uids.add(jobUid);
    for (const { name } of [...parts, ...replaces]) replaced.add(name);
  }
  return uids;
}
