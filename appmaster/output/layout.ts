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
    return this.file("_commits");
  }

  get allStaging(): string {
    return this.file("_temporary");
  }

  file(name: string): string {
    return joinPath(this.path, name);
  }

  commit(number: number): string {
    return joinPath(this.commits, number);
  }

  staging(jobUid: string, ...names: (string | number)[]): string {
    return joinPath(this.allStaging, jobUid, ...names);
  }
}

export const MARKER = "_SUCCESS";
