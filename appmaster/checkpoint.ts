/** The AppMaster's side of a checkpoint: it finds results there, and tidies up after the commit. Workers write them. */
import { mapAtOnce } from "../platform/concurrency.ts";
import { type CheckpointFolder, type ResultList, resultListSchema } from "../storage/checkpoint-folder.ts";
import type { Candidate, Event } from "./core/events.ts";
import type { Output } from "./output/layout.ts";
import { readStored } from "./output/stored.ts";

/** So many records are in memory at a time, each with its counters. */
const RECORDS_AT_ONCE = 500;
const USED_RESULTS = "checkpoint-results.json";

export interface JobCheckpointSetup {
  folder: CheckpointFolder;
  isKept: boolean;
  output: Output;
  jobUid: string;
}

export class JobCheckpoint {
  readonly #setup: JobCheckpointSetup;

  constructor(setup: JobCheckpointSetup) {
    this.#setup = setup;
  }

  /** Returns the names of the results that it has. A place that cannot be written is found now, before any work. */
  async open(): Promise<Set<string>> {
    await this.#setup.folder.make();
    return this.#setup.folder.names();
  }

  async *lookUp(stage: string, candidates: readonly Candidate[]): AsyncGenerator<Event> {
    const { folder } = this.#setup;
    for (let start = 0; start < candidates.length; start += RECORDS_AT_ONCE) {
      const records = await mapAtOnce(
        candidates.slice(start, start + RECORDS_AT_ONCE),
        async (candidate) => ({
          ...candidate,
          // A record that cannot be read costs its task, and never the job.
          record: await folder.readRecord(candidate.name).catch(() => undefined),
        }),
      );
      yield { type: "found", stage, records };
    }
    yield { type: "lookedUp", stage };
  }

  /** Before the commit, since the AppMaster that finishes it may be one that knows nothing of the job's tasks. */
  async noteUsed(results: string[]): Promise<void> {
    const { output, jobUid } = this.#setup;
    const list: ResultList = { version: 1, results };
    await output.storage.write(output.staging(jobUid, USED_RESULTS), JSON.stringify(list));
  }

  /** After the commit, and before its staging goes. It can be repeated. */
  async tidy(): Promise<void> {
    const { folder, isKept, output, jobUid } = this.#setup;
    const used = await readStored(output.storage, output.staging(jobUid, USED_RESULTS), resultListSchema);
    if (!used) return;
    await (isKept ? folder.keep(jobUid, used.results) : folder.forget(used.results));
  }

  /** For a job that ends without a commit. */
  removeIfEmpty(): Promise<void> {
    return this.#setup.folder.removeIfEmpty();
  }
}
