import * as z from "zod";
import { MIB } from "../api/limits.ts";
import type { Clock, Timer } from "../platform/clock.ts";
import { stagingGone } from "../storage/errors.ts";
import { type JournalEntry, journalEntrySchema } from "./core/events.ts";
import { entryFromV1, journalV1Schema } from "./migrations.ts";
import type { Output } from "./output/layout.ts";
import { withStorageRetry } from "./output/storage-errors.ts";
import { readStored } from "./output/stored.ts";

/** Entries may wait, because a live worker tells a successor its outcomes again. */
const BATCH_MS = 500;
/** A page ends with the entry that passes this, since a successor parses each page whole. */
const PAGE_CHARS = MIB;

const pageSchema = z.object({ version: z.literal(2), entries: z.array(journalEntrySchema) });
const anyPageSchema = z.discriminatedUnion("version", [pageSchema, journalV1Schema]);

export interface JournalSetup {
  output: Output;
  jobUid: string;
  epoch: number;
  clock: Clock;
  onError(error: unknown): void;
}

/** One epoch's record of finished attempts and decisions. It is a row of whole files, since object stores cannot append. */
export class Journal {
  readonly #setup: JournalSetup;
  /** As JSON, which takes a fraction of the memory while they wait for the storage. */
  readonly #entries: string[] = [];
  #pages = 0;
  #timer: Timer | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(setup: JournalSetup) {
    this.#setup = setup;
  }

  /** The entries of every epoch before this one, in order. Those of version 1 are all about `firstGroup`. */
  async *predecessors(firstGroup: string): AsyncGenerator<JournalEntry[]> {
    const { output, clock, epoch: ownEpoch } = this.#setup;
    for (let epoch = 1; epoch < ownEpoch; epoch++) {
      for (let number = 0; ; number++) {
        const path = this.#pathOf(epoch, number);
        const page = await withStorageRetry(clock, () => readStored(output.storage, path, anyPageSchema));
        if (!page) break;
        yield page.version === 1 ? page.entries.map((entry) => entryFromV1(entry, firstGroup)) : page.entries;
      }
    }
  }

  append(entry: JournalEntry): void {
    const { clock, onError } = this.#setup;
    this.#entries.push(JSON.stringify(entry));
    this.#timer ??= clock.after(BATCH_MS, () => this.flush().catch(onError));
  }

  flush(): Promise<void> {
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#written = this.#written.then(async () => {
      for (const page of pagesOf(this.#entries.splice(0))) await this.#writePage(page);
    });
    return this.#written;
  }

  async #writePage(entries: readonly string[]): Promise<void> {
    const { output, jobUid, epoch, clock } = this.#setup;
    const path = this.#pathOf(epoch, this.#pages++);
    const content = `{"version":2,"entries":[${entries.join(",")}]}`;
    await withStorageRetry(clock, () =>
      output.storage.write(path, content).catch(async (error: unknown) => {
        const hasStaging = await output.storage.stat(output.staging(jobUid));
        throw hasStaging ? error : stagingGone(output.path);
      }),
    );
  }

  #pathOf(epoch: number, page: number): string {
    return this.#setup.output.staging(this.#setup.jobUid, epoch, `journal-${page}.json`);
  }
}

function* pagesOf(entries: readonly string[]): Generator<string[]> {
  let page: string[] = [];
  let chars = 0;
  for (const entry of entries) {
    page.push(entry);
    chars += entry.length;
    if (chars < PAGE_CHARS) continue;
    yield page;
    page = [];
    chars = 0;
  }
  if (page.length > 0) yield page;
}
