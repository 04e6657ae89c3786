import { AttemptError, isPermanent, PermanentError } from "../../api/job-error.ts";
import { clip, KIB, MIB } from "../../api/limits.ts";
import type { TaskConfig } from "../../platform/protocol/config.ts";
import type { Assignment } from "../../platform/protocol/task.ts";
import { joinPath, type StorageResolver } from "../../storage/storage.ts";
import type { Counts } from "../engine/counts.ts";
import { textOf } from "../engine/field.ts";
import { describeFailure } from "./describe-failure.ts";

const PAGE_CHARS = 4 * MIB;
const SAVED_RECORD_CHARS = 64 * KIB;

export interface Place {
  path: string;
  offset: number;
  line: number | undefined;
}

/** What is needed of the attempt that skips them. */
interface Skipper {
  readonly config: TaskConfig;
  readonly assignment: Assignment;
  readonly counts: Counts;
  readonly storageFor: StorageResolver;
  place: (() => string) | undefined;
  throwIfFaulted(): void;
}

export function describePlace({ path, offset, line }: Place): string {
  return `${path}, offset ${offset}${line === undefined ? "" : ` (line ${line})`}`;
}

/** The records that one attempt skips. Only the AppMaster sees the whole job's, and holds those to the limit too. */
export class BadRecords {
  /** The latest, in words. */
  last: string | undefined;
  readonly #attempt: Skipper;
  #page = "";
  #pages = 0;
  /** Those that every attempt would skip. Code that threw may do better the next time. */
  #permanentRecords = 0;

  constructor(attempt: Skipper) {
    this.#attempt = attempt;
  }

  /** Whether it has skipped a record that another try might have taken. */
  get mayBePassing(): boolean {
    return this.#attempt.counts.BAD_RECORDS > this.#permanentRecords;
  }

  /** Rejects if this one is one too many. */
  async skip(error: unknown, place: Place, record: unknown): Promise<void> {
    const attempt = this.#attempt;
    const { maxBadRecords, modules } = attempt.config;
    const before = attempt.place;
    attempt.place = () => describePlace(place);
    attempt.throwIfFaulted();
    if (maxBadRecords === 0) throw error;

    const cause = describeFailure(error, modules, undefined).message;
    const text = clip(textOrNothing(record), SAVED_RECORD_CHARS);
    this.#page += `${JSON.stringify({ version: 1, ...place, cause, record: text })}\n`;
    this.last = describeFailure(error, modules, describePlace(place)).message;
    if (isPermanent(error)) this.#permanentRecords++;
    const isTooMany = ++attempt.counts.BAD_RECORDS > maxBadRecords;
    if (isTooMany || this.#page.length >= PAGE_CHARS) await this.save();
    if (isTooMany) {
      const message = `more than map.maxBadRecords (${maxBadRecords}) records are bad. The last: ${cause}`;
      throw this.#permanentRecords > maxBadRecords ? new PermanentError(message) : new AttemptError(message);
    }
    attempt.place = before;
  }

  /**
   * They are saved without waiting for the commit, since they matter most when they make the job fail.
   * All attempts of a task use the same names.
   */
  async save(): Promise<void> {
    const { assignment, config, storageFor } = this.#attempt;
    const page = this.#page;
    this.#page = "";
    if (page === "" || config.question) return;
    const { badRecordsPath, attempt } = assignment;
    const storage = storageFor(config.output.path);
    const name = `${attempt.stage}-${String(attempt.index).padStart(5, "0")}-${this.#pages++}.jsonl`;
    await storage.makeFolder(badRecordsPath);
    await storage.write(joinPath(badRecordsPath, name), page);
  }
}

/** A module's own format may give anything as a record. */
function textOrNothing(record: unknown): string {
  try {
    return textOf(record);
  } catch {
    return "";
  }
}
