import * as z from "zod";
import { stagingGone } from "../storage/errors.ts";
import { type JournalEntry, journalEntrySchema } from "./core/events.ts";
import type { Output } from "./output/layout.ts";
import { persist } from "./output/persist.ts";
import { readStored } from "./output/stored.ts";

/** Entries may wait, because a live worker tells a successor its outcomes again. */
const BATCH_MS = 500;

const pageSchema = z.object({ version: z.literal(1), entries: z.array(journalEntrySchema) });

function pagePath(output: Output, jobUid: string, epoch: number, page: number): string {
  return output.staging(jobUid, epoch, `journal-${page}.json`);
}

/** The entries of every epoch before this one, in order. */
export async function* readJournals(
  output: Output,
  jobUid: string,
  ownEpoch: number,
): AsyncGenerator<JournalEntry> {
  for (let epoch = 1; epoch < ownEpoch; epoch++) {
    for (let number = 0; ; number++) {
      const page = await persist(() =>
        readStored(output.storage, pagePath(output, jobUid, epoch, number), pageSchema),
      );
      if (!page) break;
      yield* page.entries;
    }
  }
}

/** One epoch's record of finished attempts. It is a row of whole files, since object stores cannot append. */
export class Journal {
  readonly #output: Output;
  readonly #jobUid: string;
  readonly #epoch: number;
  readonly #onError: (error: unknown) => void;
  readonly #entries: JournalEntry[] = [];
  #pages = 0;
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(output: Output, jobUid: string, epoch: number, onError: (error: unknown) => void) {
    this.#output = output;
    this.#jobUid = jobUid;
    this.#epoch = epoch;
    this.#onError = onError;
  }

  append(entry: JournalEntry): void {
    this.#entries.push(entry);
    this.#timer ??= setTimeout(() => this.flush().catch(this.#onError), BATCH_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = this.#written.then(() => this.#writePage(this.#entries.splice(0)));
    return this.#written;
  }

  async #writePage(entries: JournalEntry[]): Promise<void> {
    if (entries.length === 0) return;
    const { storage } = this.#output;
    const path = pagePath(this.#output, this.#jobUid, this.#epoch, this.#pages++);
    const content = JSON.stringify({ version: 1, entries } satisfies z.infer<typeof pageSchema>);
    await persist(() =>
      storage.write(path, content).catch(async (error: unknown) => {
        throw (await storage.stat(this.#output.staging(this.#jobUid)))
          ? error
          : stagingGone(this.#output.path);
      }),
    );
  }
}
