import * as z from "zod";
import type { Clock, Timer } from "../platform/clock.ts";
import { stagingGone } from "../storage/errors.ts";
import { type JournalEntry, journalEntrySchema } from "./core/events.ts";
import { entryFromV1, journalV1Schema } from "./migrations.ts";
import { withStorageRetry } from "./output/guarded-storage.ts";
import type { Output } from "./output/layout.ts";
import { readStored } from "./output/stored.ts";

/** Entries may wait, because a live worker tells a successor its outcomes again. */
const BATCH_MS = 500;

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
  readonly #entries: JournalEntry[] = [];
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
    this.#entries.push(entry);
    this.#timer ??= clock.after(BATCH_MS, () => this.flush().catch(onError));
  }

  flush(): Promise<void> {
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#written = this.#written.then(() => this.#writePage(this.#entries.splice(0)));
    return this.#written;
  }

  async #writePage(entries: JournalEntry[]): Promise<void> {
    if (entries.length === 0) return;
    const { output, jobUid, epoch, clock } = this.#setup;
    const path = this.#pathOf(epoch, this.#pages++);
    const content = JSON.stringify({ version: 2, entries } satisfies z.infer<typeof pageSchema>);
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
