/** The files of a checkpoint. Each is written whole, and a result's record goes last, so a result that has one is whole. */

import { posix } from "node:path";
import * as z from "zod";
import { OUTPUT_NAMES } from "../api/names.ts";
import { mapAtOnce } from "../platform/concurrency.ts";
import { pagePath } from "../platform/pages.ts";
import { blobStem, RESULTS_FOLDER } from "../platform/protocol/result-names.ts";
import {
  decodeStoredResult,
  type StoredBlob,
  type StoredResult,
} from "../platform/protocol/stored-result.ts";
import { type Entry, joinPath, type Storage } from "./storage.ts";

/** A result's record, its pages, and the drafts of them that a writer left when it died. */
const FILE_OF_RESULT = /^\.?(\w.*?-[0-9a-f]{64})\./;
const KEPT_LIST = /^kept-[\w-]+\.json$/;
/** Records and pages have checksums, and a damaged one costs only its task. */
const EXPENDABLE = { isExpendable: true };

export const resultListSchema = z.object({ version: z.literal(1), results: z.array(z.string()) });
export type ResultList = z.infer<typeof resultListSchema>;

export class CheckpointFolder {
  readonly #storage: Storage;
  readonly #path: string;
  readonly #results: string;

  constructor(storage: Storage, path: string) {
    this.#storage = storage;
    this.#path = path;
    this.#results = joinPath(path, RESULTS_FOLDER);
  }

  make(): Promise<void> {
    return this.#storage.makeFolder(this.#results);
  }

  /** The names of the results that have a record. */
  async names(): Promise<Set<string>> {
    const records = (await this.files()).filter(({ name }) => name === `${resultOf(name)}.json`);
    return new Set(records.map(({ name }) => posix.basename(name, ".json")));
  }

  /** Only those that jobs have written. */
  async files(): Promise<Entry[]> {
    const entries = await this.#storage.list(this.#results);
    return entries.filter(({ name }) => resultOf(name) !== undefined || KEPT_LIST.test(name));
  }

  /** Undefined if the record is missing or damaged. */
  async readRecord(name: string): Promise<StoredResult | undefined> {
    const bytes = await this.#storage.read(this.#recordPath(name));
    return bytes && decodeStoredResult(bytes.toString(), name);
  }

  writeRecord(name: string, text: string): Promise<void> {
    return this.#storage.write(this.#recordPath(name), text, EXPENDABLE);
  }

  readPage(name: string, blob: StoredBlob, page: number): Promise<Buffer | undefined> {
    return this.#storage.read(this.#pagePath(name, blob, page));
  }

  writePage(name: string, blob: StoredBlob, page: number, bytes: Uint8Array): Promise<void> {
    return this.#storage.write(this.#pagePath(name, blob, page), bytes, EXPENDABLE);
  }

  /** For a commit without `keep`: removes the results that its job used or made. */
  async forget(results: readonly string[]): Promise<void> {
    await this.#removeResults(await this.files(), new Set(results));
    await this.removeIfEmpty();
  }

  /** For a commit with `keep`: its job's results take the place of those that earlier commits kept. */
  async keep(jobUid: string, results: readonly string[]): Promise<void> {
    const ownList = `kept-${jobUid}.json`;
    const list: ResultList = { version: 1, results: [...results] };
    await this.make();
    await this.#storage.write(joinPath(this.#results, ownList), JSON.stringify(list));
    const files = await this.files();
    const olderLists = files.filter(({ name }) => KEPT_LIST.test(name) && name !== ownList);
    const unused = new Set((await mapAtOnce(olderLists, ({ path }) => this.#readList(path))).flat());
    for (const name of results) unused.delete(name);
    await this.#removeResults(files, unused);
    // The lists go last, so that the next commit finishes what this one could not.
    await this.#remove(olderLists);
  }

  async clear(): Promise<void> {
    await this.#remove(await this.files());
    await this.removeIfEmpty();
  }

  /** A folder that the user has named stays. */
  async removeIfEmpty(): Promise<void> {
    await this.#storage.removeIfEmpty(this.#results);
    if (posix.basename(this.#path) === OUTPUT_NAMES.checkpoint) await this.#storage.removeIfEmpty(this.#path);
  }

  /** A list that is damaged names nothing, and its results stay. */
  async #readList(path: string): Promise<string[]> {
    const bytes = await this.#storage.read(path);
    try {
      return resultListSchema.parse(JSON.parse(String(bytes))).results;
    } catch {
      return [];
    }
  }

  #removeResults(files: readonly Entry[], results: ReadonlySet<string>): Promise<void> {
    return this.#remove(files.filter(({ name }) => results.has(resultOf(name) ?? "")));
  }

  async #remove(files: readonly Entry[]): Promise<void> {
    await mapAtOnce(files, ({ path }) => this.#storage.remove(path));
  }

  #recordPath(name: string): string {
    return joinPath(this.#results, `${name}.json`);
  }

  #pagePath(name: string, { sha256 }: StoredBlob, page: number): string {
    return pagePath(blobStem(this.#path, name, sha256), page);
  }
}

function resultOf(fileName: string): string | undefined {
  return FILE_OF_RESULT.exec(fileName)?.[1];
}
