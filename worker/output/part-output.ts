import { join } from "node:path";
import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { packsItself } from "../../platform/compression.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { copiesRows } from "../attempt/copying.ts";
import { folderIn } from "../attempt/folders.ts";
import { type HeldRecords, passOn, Spool } from "../attempt/held-records.ts";
import { isThenable } from "../attempt/user-module.ts";
import { checkKey } from "../engine/encoding/key.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import type { Field } from "../engine/field.ts";
import type { CellRow } from "../formats/cell-row.ts";
import type { FormatWriter } from "../formats/format-writer.ts";
import { OUTPUT_FORMATS } from "../formats/formats.ts";
import { stageLeftFiles } from "./left-files.ts";
import { openModuleFormat } from "./module-format.ts";
import { Partitioner } from "./partitioner.ts";
import { type StagedFile, Stager, tooManyParts } from "./stager.ts";
import type { TaskOutput } from "./task-output.ts";

const TOP = "";

interface Part {
  file: StagedFile;
  writer: FormatWriter;
}

/**
 * A task's parts of the job's output. Records for the top of the output are written at once. Those for a folder are
 * held, since opening a part takes a promise and `write` returns none. That also keeps one part open, not a thousand.
 */
export class PartOutput implements TaskOutput {
  records = 0;
  readonly writeCells: TaskOutput["writeCells"];
  readonly #attempt: Attempt;
  readonly #stager: Stager;
  readonly #spool: Spool;
  readonly #held = new Map<string, HeldRecords>();
  readonly #open: Part | undefined;
  readonly #top: Omit<FormatWriter, "close">;
  readonly #partitioner: Partitioner | undefined;
  #folderRecords = 0;

  static async open(attempt: Attempt): Promise<PartOutput> {
    const stager = new Stager(attempt);
    const opensTop = hasTopPart(attempt.config.output) && !attempt.module.outputFormat;
    return new PartOutput(attempt, stager, opensTop ? await openPart(attempt, stager, TOP) : undefined);
  }

  private constructor(attempt: Attempt, stager: Stager, open: Part | undefined) {
    this.#attempt = attempt;
    this.#stager = stager;
    this.#spool = new Spool(join(attempt.folder, "held-output"));
    this.#open = open;
    const { output } = attempt.config;
    this.#top = open?.writer ?? (hasTopPart(output) ? this.#queueFor(TOP) : refusingTop(output));
    this.#partitioner = output.partitionBy && new Partitioner(output.partitionBy, attempt.counts);
    this.writeCells = this.#top.writeCells && ((row) => this.#writeCells(row));
  }

  emit(key: unknown, value: unknown): void {
    checkKey(key);
    this.#top.emit(key, value);
    this.records++;
  }

  write(row: unknown, folder?: string): void {
    if (!this.#partitioner) {
      this.#writeTo(folder, row);
      return;
    }
    const partition = this.#partitioner.split(row);
    const path = folder === undefined ? partition.folder : `${folder}/${partition.folder}`;
    this.#writeTo(this.#held.has(path) ? path : folderIn({ folder: path }), partition.row);
  }

  #writeTo(folder: string | undefined, row: unknown): void {
    (folder === undefined ? this.#top : this.#queueFor(folder)).write(row);
    if (folder !== undefined) this.#folderRecords++;
    this.records++;
  }

  put(key: Field, value: Field): void {
    const top = this.#top;
    if (top.put) top.put(key, value);
    else top.emit(key.toData(), value.toData());
    this.records++;
  }

  copy(record: RecordView): void {
    const top = this.#top;
    if (top.copy) top.copy(record);
    else top.emit(record.key(), record.value());
    this.records++;
  }

  async close(): Promise<Product> {
    if (this.#open) await this.#closePart(this.#open, TOP);
    for (const [folder, held] of this.#held) {
      this.#attempt.place = () => (folder === TOP ? "the task's part" : `the part in the folder ${folder}`);
      const part = await openPart(this.#attempt, this.#stager, folder);
      for (const pair of held.drain(!this.#attempt.module.outputFormat && copiesRows(this.#attempt))) {
        const pending = passOn(pair, part.writer);
        if (isThenable(pending)) await pending;
        this.#attempt.progress.beat();
      }
      await this.#closePart(part, folder);
    }
    this.#attempt.place = undefined;
    this.#spool.close();
    await stageLeftFiles(this.#attempt.folder, this.#stager);
    return { parts: await this.#stager.finish() };
  }

  #writeCells(row: CellRow): boolean {
    if (!this.#top.writeCells?.(row)) return false;
    this.records++;
    return true;
  }

  async #closePart({ file, writer }: Part, folder: string): Promise<void> {
    const isEmpty = folder === TOP && this.records === this.#folderRecords;
    await writer.close();
    await file.close(!writer.isVoid && !(isEmpty && this.#attempt.config.output.omitEmptyParts), writer);
  }

  #queueFor(folder: string): HeldRecords {
    const known = this.#held.get(folder);
    if (known) return known;
    const folders = this.#held.size - Number(this.#held.has(TOP));
    if (folders === LIMITS.partsPerTask) throw tooManyParts();
    const queue = this.#spool.queue();
    this.#held.set(folder, queue);
    return queue;
  }
}

/** A table of partitions has none, since its readers want each file to have every partition's value. */
function hasTopPart({ partitionBy, overwritePartitions }: OutputSpec): boolean {
  return partitionBy === undefined && !overwritePartitions;
}

function refusingTop({ partitionBy }: OutputSpec): Omit<FormatWriter, "close"> {
  const message = partitionBy
    ? "output.partitionBy needs rows, and the job's last stage gave a key and a value. Use ctx.write(row), or let the command print rows with streaming's output: jsonl."
    : "output.overwritePartitions replaces folders, and the job gave a record for none. Set output.partitionBy, or use ctx.write(row, { folder }).";
  const refuse = (): never => {
    throw new JobError("InvalidSpec", message);
  };
  return { emit: refuse, write: refuse };
}

async function openPart(attempt: Attempt, stager: Stager, folder: string): Promise<Part> {
  const { output } = attempt.config;
  const { outputFormat } = attempt.module;
  const isPackedInside = !outputFormat && packsItself(output.format);
  const file = await stager.openPart(folder, isPackedInside ? "none" : output.compression);
  const writer = outputFormat
    ? await openModuleFormat(outputFormat, file.send, attempt)
    : await OUTPUT_FORMATS[output.format ?? "text"](file.send, output, copiesRows(attempt));
  return { file, writer };
}
