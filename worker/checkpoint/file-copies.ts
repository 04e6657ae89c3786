import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { assert } from "../../platform/assert.ts";
import type { StoredFile, StoredResult } from "../../platform/protocol/stored-result.ts";
import type { Draft } from "./draft.ts";

/** A copy of the files that an attempt stages for the output. A staged file cannot be read back from every storage. */
export class FileCopies {
  readonly #draft: Draft;
  readonly #hash = createHash("sha256");
  readonly #list: StoredFile[] = [];
  #fd: number | undefined;
  #sizeBytes = 0;
  /** Where the file that is being written starts. */
  #start: number | undefined;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  begin(): void {
    assert(this.#start === undefined, "an attempt writes one file at a time");
    this.#start = this.#sizeBytes;
    if (this.#fd !== undefined) return;
    mkdirSync(this.#draft.folder, { recursive: true });
    this.#fd = openSync(this.#draft.files, "w");
  }

  write(bytes: Uint8Array): void {
    assert(this.#fd !== undefined, "a file is begun before it is written");
    writeFileSync(this.#fd, bytes);
    this.#hash.update(bytes);
    this.#sizeBytes += bytes.length;
  }

  end(file: Omit<StoredFile, "sizeBytes">): void {
    assert(this.#start !== undefined, "a file is begun before it ends");
    this.#list.push({ ...file, sizeBytes: this.#sizeBytes - this.#start });
    this.#start = undefined;
  }

  /** Undefined if the attempt has nothing for the output. */
  close(): StoredResult["files"] {
    if (this.#fd !== undefined) closeSync(this.#fd);
    if (!this.#list.some(({ isKept }) => isKept)) return undefined;
    return { blob: { sizeBytes: this.#sizeBytes, sha256: this.#hash.digest("hex") }, list: this.#list };
  }
}
