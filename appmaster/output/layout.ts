import { OUTPUT_NAMES } from "../../api/names.ts";
import { joinPath, type Storage } from "../../storage/storage.ts";

/** An output folder, and the names of all that jobs keep in it. */
export class Output {
  readonly storage: Storage;
  readonly path: string;

  constructor(storage: Storage, path: string) {
    this.storage = storage;
    this.path = path;
  }

  get marker(): string {
    return this.file(MARKER);
  }

  get commits(): string {
    return this.file(OUTPUT_NAMES.commits);
  }

  get allStaging(): string {
    return this.file(OUTPUT_NAMES.staging);
  }

  file(name: string): string {
    return joinPath(this.path, name);
  }

  commit(number: number): string {
    return joinPath(this.commits, number);
  }

  /** What outlives the job, whether or not it succeeds. */
  history(jobUid: string, ...names: string[]): string {
    return joinPath(this.path, OUTPUT_NAMES.history, jobUid, ...names);
  }

  staging(jobUid: string, ...names: (string | number)[]): string {
    return joinPath(this.allStaging, jobUid, ...names);
  }
}

export const MARKER = OUTPUT_NAMES.marker;
