/** The format in which to read a part: the one that its commit record names, or else the one that the file shows. */
import { posix } from "node:path";
import { JobError } from "../api/job-error.ts";
import { OUTPUT_FORMAT_NAMES } from "../api/names.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { type CommitRecord, commitsOf, type PartFormat } from "../appmaster/output/commit-record.ts";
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

interface Written {
  part: StagedPart;
  format: PartFormat | undefined;
}

/** An output's commits, read only as far back as needed. Each partition of a table may be of another. */
class CommitHistory {
  readonly #older: AsyncGenerator<CommitRecord>;
  readonly #parts = new Map<string, Written>();

  constructor(output: Output) {
    this.#older = commitsOf(output);
  }

  async latestWriteOf(name: string): Promise<Written | undefined> {
    while (!this.#parts.has(name)) {
      // A reader often has no right to list the folders above its own.
      const next = await this.#older
        .next()
        .catch((error: unknown) => (error instanceof Outage ? Promise.reject(error) : undefined));
      if (!next || next.done) break;
      const { parts, format } = next.value;
      for (const part of parts) if (!this.#parts.has(part.name)) this.#parts.set(part.name, { part, format });
    }
    return this.#parts.get(name);
  }
}

/** The format of bytes that no terminal can show. */
export function binaryFormatOf(head: Uint8Array): PartFormatName | undefined {
  const text = Buffer.from(head.subarray(0, HEAD_BYTES)).toString("latin1");
  return SIGNATURES.find(([start]) => text.startsWith(start))?.[1];
}

export class PartFormats {
  readonly #storage: Storage;
  readonly #outputs = new Map<string, CommitHistory>();

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async inputFor(file: Entry): Promise<InputSpec> {
    const { path } = file;
    const recorded = await this.#recordedFormatOf(file);
    const name = recorded?.name ?? binaryFormatOf(await this.#headOf(file)) ?? SUFFIX.exec(path)?.[1];
    const format = OUTPUT_FORMAT_NAMES.find((known) => known === name);
    if (!format) {
      const advice = `Name it with --format, as one of ${OUTPUT_FORMAT_NAMES.join(", ")}.`;
      throw new JobError("InvalidInput", `Nothing tells the format of ${path}. ${advice}`);
    }
    const { delimiter, header = true, columns } = recorded?.csv ?? {};
    return format === "csv" ? { path, format, csv: { delimiter, header, columns } } : { path, format };
  }

  async #recordedFormatOf({ path, sizeBytes }: Entry): Promise<PartFormat | undefined> {
    const writes: Written[] = [];
    for (const folder of possibleOutputsOf(path).reverse()) {
      const history = this.#outputs.get(folder) ?? new CommitHistory(new Output(this.#storage, folder));
      this.#outputs.set(folder, history);
      const written = await history.latestWriteOf(posix.relative(folder, path));
      if (written) writes.push(written);
      if (written?.part.sizeBytes === sizeBytes) break;
    }
    // A partition may have been written both as an output and as a part of its table.
    const written = writes.find(({ part }) => part.sizeBytes === sizeBytes) ?? writes[0];
    return written?.part.lacksHeader
      ? { name: "csv", csv: { ...written.format?.csv, header: false } }
      : written?.format;
  }

  async #headOf(file: Entry): Promise<Uint8Array> {
    const head = Buffer.alloc(HEAD_BYTES);
    const source = await this.#storage.open(file, 0);
    await source.read(head).finally(() => source.close());
    return head;
  }
}
