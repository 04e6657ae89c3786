import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { partName } from "../../api/names.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { SUFFIXES } from "../../platform/compression.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { compressorFor } from "../formats/compression/compress.ts";
import type { Send } from "../formats/format-writer.ts";

export interface StagedFile {
  send: Send;
  /** A file that is not kept stays in the staging, and goes with it. */
  close(isKept?: boolean): Promise<void>;
}

/** The files that one attempt offers to the commit. */
export class Stager {
  readonly parts: StagedPart[] = [];
  readonly #attempt: Attempt;
  #opened = 0;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** The task's own part, at the top of the output or in one of its folders. */
  openPart(folder: string, compression: OutputSpec["compression"] = "none"): Promise<StagedFile> {
    const name =
      partName(this.#attempt.assignment.attempt.index) +
      (compression === "none" ? "" : SUFFIXES[compression]);
    return this.open(folder ? `${folder}/${name}` : name, compression);
  }

  async open(name: string, compression?: OutputSpec["compression"]): Promise<StagedFile> {
    const { config, assignment, counts, progress, storageFor } = this.#attempt;
    const { path } = config.output;
    if (this.#opened === LIMITS.partsPerTask) throw tooManyParts();
    const sink = await storageFor(path).stage(path, `${assignment.stagingPath}.${this.#opened++}`, name);
    const compressor = compressorFor(compression);
    return {
      send: (bytes) => sink.write(compressor.pack(bytes)),
      close: async (isKept = true) => {
        sink.write(compressor.end());
        const part = await sink.close(() => progress.beat());
        progress.beat();
        if (!isKept) return;
        counts.BYTES_WRITTEN += part.sizeBytes;
        this.parts.push(part);
      },
    };
  }
}

export function tooManyParts(): JobError {
  const advice = "Use fewer folders, or emit the folder as the key and raise reduce.tasks.";
  return new JobError("LimitExceeded", `One task writes more than ${LIMITS.partsPerTask} files. ${advice}`);
}
