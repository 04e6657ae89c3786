import { createHash } from "node:crypto";
import { posix } from "node:path";
import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { partName } from "../../api/names.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { SUFFIXES } from "../../platform/compression.ts";
import type { ColumnsFile, PartColumns } from "../../platform/protocol/part-columns.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { compressorFor } from "../formats/compression/compress.ts";
import type { FormatWriter, Send } from "../formats/format-writer.ts";

/** A server takes each file in several round trips, so a task goes on while so many are on their way. */
const FILES_AT_ONCE = 32;

/** What a part's own rows decided about it. */
type Layout = Pick<FormatWriter, "chosenColumns" | "lacksHeader">;

export interface StagedFile {
  send: Send;
  /** It is whole only after the stager's `finish`. A file that is not kept stays in the staging, and goes with it. */
  close(isKept?: boolean, layout?: Layout): Promise<void>;
}

/** The files that one attempt offers to the commit. */
export class Stager {
  /** In the order in which they were closed. One that is not kept is undefined. */
  readonly #parts: Promise<StagedPart | undefined>[] = [];
  readonly #attempt: Attempt;
  readonly #storedColumns = new Map<string, Promise<unknown>>();
  #opened = 0;
  /** All but the task's own part at the top of the output. */
  #extraFiles = 0;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  /** The task's own part, at the top of the output or in one of its folders. */
  openPart(folder: string, compression: OutputSpec["compression"] = "none"): Promise<StagedFile> {
    const { assignment, config } = this.#attempt;
    const packing = compression === "none" ? "" : SUFFIXES[compression];
    const name = `${partName(assignment.attempt.index)}${config.output.suffix ?? ""}${packing}`;
    return folder ? this.open(`${folder}/${name}`, compression) : this.stage(name, compression);
  }

  async open(name: string, compression?: OutputSpec["compression"]): Promise<StagedFile> {
    if (++this.#extraFiles > LIMITS.partsPerTask) throw tooManyParts();
    return this.stage(name, compression);
  }

  async finish(): Promise<StagedPart[]> {
    return (await Promise.all(this.#parts)).filter((part) => part !== undefined);
  }

  /** As `open`, but the file does not count towards the limit. */
  async stage(name: string, compression?: OutputSpec["compression"]): Promise<StagedFile> {
    const { config, assignment, counts, progress, storageFor, fileCopies } = this.#attempt;
    const { path } = config.output;
    const sink = await storageFor(path).stage(path, `${assignment.stagingPath}.${this.#opened++}`, name);
    const compressor = compressorFor(compression);
    fileCopies?.begin();
    const write = (bytes: Uint8Array): void => {
      sink.write(bytes);
      fileCopies?.write(bytes);
    };
    const finish = async (
      isKept: boolean,
      { chosenColumns, lacksHeader }: Layout,
    ): Promise<StagedPart | undefined> => {
      const part = await sink.close(() => progress.beat());
      progress.beat();
      if (!isKept) return undefined;
      counts.BYTES_WRITTEN += part.sizeBytes;
      if (chosenColumns) part.columns = await this.#storeColumns(chosenColumns);
      if (lacksHeader) part.lacksHeader = true;
      return part;
    };
    return {
      send: (bytes) => write(compressor.pack(bytes)),
      close: async (isKept = true, layout = {}) => {
        write(compressor.end());
        fileCopies?.end({ name, isKept, columns: layout.chosenColumns, lacksHeader: layout.lacksHeader });
        const part = finish(isKept, layout);
        // Its failure is thrown when it is waited for.
        part.catch(() => {});
        this.#parts.push(part);
        await this.#parts.at(-FILES_AT_ONCE);
      },
    };
  }

  async #storeColumns(columns: PartColumns): Promise<string> {
    const { config, assignment, storageFor } = this.#attempt;
    const content = JSON.stringify({ version: 1, columns } satisfies ColumnsFile);
    const name = `columns-${createHash("sha1").update(content).digest("hex").slice(0, 16)}`;
    const epochFolder = posix.dirname(assignment.stagingPath);
    const storing =
      this.#storedColumns.get(name) ??
      storageFor(config.output.path).create(`${epochFolder}/${name}`, content);
    this.#storedColumns.set(name, storing);
    await storing;
    return `${posix.basename(epochFolder)}/${name}`;
  }
}

export function tooManyParts(): JobError {
  const advice = "Use fewer folders, or emit the folder as the key and raise reduce.tasks.";
  return new JobError(
    "LimitExceeded",
    `One task writes more than ${LIMITS.partsPerTask} files beside its own part. ${advice}`,
  );
}
