/**
 * On Azure and Google Cloud, a staged part is an object in the staging, which the server copies to publish it. So it
 * can be published only while its staging is there.
 */
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { stagingGone } from "../errors.ts";
import type { BufferedPart, Upload } from "../remote/buffered-part.ts";
import { joinPath } from "../storage.ts";
import { isStanding, type Objects, type PartStaging, TRACE } from "./objects.ts";

/** A copy gets a version of its own, but keeps its metadata. So the part's id is kept there, under this name. */
export const PART_ID = "mapreducepart";

export interface CopyingObjects extends Objects {
  upload(
    path: string,
    partId: string,
    part: BufferedPart,
    onProgress: (sentBytes: number) => void,
  ): Promise<void>;
  /** Undefined unless the object is a part, and whole. */
  partIdOf(path: string): Promise<string | undefined>;
  /** Returns false if there is nothing to copy. */
  copy(from: string, to: string): Promise<boolean>;
}

export class CopiedParts implements PartStaging {
  readonly #objects: CopyingObjects;

  constructor(objects: CopyingObjects) {
    this.#objects = objects;
  }

  uploadOf(output: string, staging: string, name: string): Upload {
    const staged = joinPath(staging, TRACE);
    const version = randomUUID();
    return async (buffered, onProgress) => {
      // It writes first and looks afterwards, so that either it or whoever removes the staging sees the other.
      await this.#objects.upload(staged, version, buffered, onProgress);
      if (!(await isStanding(this.#objects, posix.dirname(staging)))) {
        await this.remove(staged);
        throw stagingGone(output);
      }
      return {
        name,
        sizeBytes: buffered.sizeBytes,
        version,
        handle: staged.slice(joinPath(output, "").length),
      };
    };
  }

  async canPublish(output: string, part: StagedPart): Promise<boolean> {
    return (
      (await this.#holds(joinPath(output, part.handle), part)) ||
      this.#holds(joinPath(output, part.name), part)
    );
  }

  async publish(output: string, part: StagedPart): Promise<void> {
    const staged = joinPath(output, part.handle);
    const path = joinPath(output, part.name);
    // A second copy would change the version under a job that reads the first.
    const isCopied = (await this.#holds(path, part)) || (await this.#objects.copy(staged, path));
    if (!isCopied && !(await this.#holds(path, part))) throw stagingGone(output);
    await this.remove(staged);
  }

  remove(path: string): Promise<void> {
    return this.#objects.delete(path);
  }

  async #holds(path: string, { version }: StagedPart): Promise<boolean> {
    return (await this.#objects.partIdOf(path)) === version;
  }
}
