import { join } from "node:path";
import { LIMITS } from "../../api/limits.ts";
import { packsItself } from "../../platform/compression.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { copiesRows } from "../attempt/copying.ts";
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
  #folderRecords = 0;

  static async open(attempt: Attempt): Promise<PartOutput> {
    const stager = new Stager(attempt);
    return new PartOutput(
      attempt,
      stager,
      attempt.module.outputFormat ? undefined : await openPart(attempt, stager, TOP),
    );
  }

  private constructor(attempt: Attempt, stager: Stager, open: Part | undefined) {
    this.#attempt = attempt;
    this.#stager = stager;
    this.#spool = new Spool(join(attempt.folder, "held-output"));
    this.#open = open;
    this.#top = open?.writer ?? this.#queueFor(TOP);
    this.writeCells = this.#top.writeCells && ((row) => this.#writeCells(row));
  }

  emit(key: unknown, value: unknown): void {
    checkKey(key);
    this.#top.emit(key, value);
    this.records++;
  }

  write(row: unknown, folder?: string): void {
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
      for (const pair of held.drain()) {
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
