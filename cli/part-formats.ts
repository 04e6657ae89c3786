/** The format in which to read a part: the one that its commit record names, or else the one that the file shows. */
import { posix } from "node:path";
import { JobError } from "../api/job-error.ts";
import { OUTPUT_FORMAT_NAMES } from "../api/names.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { commitsOf, type PartFormat } from "../appmaster/output/commit-record.ts";
import { Output } from "../appmaster/output/layout.ts";
import { possibleOutputsOf } from "../appmaster/output/whole.ts";
import type { StagedPart } from "../platform/protocol/task.ts";
import { Outage } from "../storage/outage/outage.ts";
import type { Entry, Storage } from "../storage/storage.ts";

export type PartFormatName = (typeof OUTPUT_FORMAT_NAMES)[number];

const HEAD_BYTES = 8;
const SIGNATURES: [start: string, format: PartFormatName][] = [
  ["PAR1", "parquet"],
  ["MRRECS\0", "records"],
];
const SUFFIX = /\.(csv|jsonl)(?:\.\w+)?$/;

/** The last commit of an output. */
interface Written {
  parts: Map<string, StagedPart>;
  format: PartFormat | undefined;
}

/** The format of bytes that no terminal can show. */
export function binaryFormatOf(head: Uint8Array): PartFormatName | undefined {
  const text = Buffer.from(head.subarray(0, HEAD_BYTES)).toString("latin1");
  return SIGNATURES.find(([start]) => text.startsWith(start))?.[1];
}

export class PartFormats {
  readonly #storage: Storage;
  readonly #outputs = new Map<string, Written | undefined>();

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async inputFor(file: Entry): Promise<InputSpec> {
    const { path } = file;
    const recorded = await this.#recordedFormatOf(path);
    const name = recorded?.name ?? binaryFormatOf(await this.#headOf(file)) ?? SUFFIX.exec(path)?.[1];
    const format = OUTPUT_FORMAT_NAMES.find((known) => known === name);
    if (!format) {
      const advice = `Name it with --format, as one of ${OUTPUT_FORMAT_NAMES.join(", ")}.`;
      throw new JobError("InvalidInput", `Nothing tells the format of ${path}. ${advice}`);
    }
    const { delimiter, header = true, columns } = recorded?.csv ?? {};
    return format === "csv" ? { path, format, csv: { delimiter, header, columns } } : { path, format };
  }

  async #recordedFormatOf(path: string): Promise<PartFormat | undefined> {
    for (const folder of possibleOutputsOf(path).reverse()) {
      if (!this.#outputs.has(folder)) this.#outputs.set(folder, await this.#lastCommitOf(folder));
      const written = this.#outputs.get(folder);
      const part = written?.parts.get(posix.relative(folder, path));
      if (part?.lacksHeader) return { name: "csv", csv: { ...written?.format?.csv, header: false } };
      if (part) return written?.format;
    }
    return undefined;
  }

  async #lastCommitOf(folder: string): Promise<Written | undefined> {
    try {
      for await (const { parts, format } of commitsOf(new Output(this.#storage, folder)))
        return { parts: new Map(parts.map((part) => [part.name, part])), format };
    } catch (error) {
      // A reader often has no right to list the folders above its own.
      if (error instanceof Outage) throw error;
    }
    return undefined;
  }

  async #headOf(file: Entry): Promise<Uint8Array> {
    const head = Buffer.alloc(HEAD_BYTES);
    const source = await this.#storage.open(file, 0);
    await source.read(head).finally(() => source.close());
    return head;
  }
}
