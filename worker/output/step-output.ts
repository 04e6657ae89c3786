import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { JobError } from "../../api/job-error.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { copiesRows } from "../attempt/copying.ts";
import { checkKey } from "../engine/encoding/key.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import type { Field } from "../engine/field.ts";
import { RecordsWriter } from "../formats/records/writer.ts";
import { stageLeftFiles } from "./left-files.ts";
import { Stager } from "./stager.ts";
import type { TaskOutput } from "./task-output.ts";

/** One part of a result for later steps. It is a `records` file, so they get what a chain of jobs would. */
export class StepOutput implements TaskOutput {
  records = 0;
  readonly #attempt: Attempt;
  readonly #fd: number;
  readonly #writer: RecordsWriter;
  #sizeBytes = 0;
  #lastSent: Uint8Array = Buffer.alloc(0);

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.#fd = openSync(attempt.outputPath, "w");
    const send = (bytes: Uint8Array): void => {
      writeFileSync(this.#fd, bytes);
      this.#sizeBytes += bytes.length;
      this.#lastSent = bytes;
    };
    this.#writer = new RecordsWriter(send, { isCopy: copiesRows(attempt) });
  }

  emit(key: unknown, value: unknown): void {
    checkKey(key);
    this.#writer.emit(key, value);
    this.records++;
  }

  write(row: unknown, folder?: string): void {
    if (folder !== undefined) {
      const message =
        "write's folder works only in the job's last step, and not in a loop. Put the folder in the row, and write it from one more step.";
      throw new JobError("InvalidModule", message);
    }
    this.#writer.write(row);
    this.records++;
  }

  put(key: Field, value: Field): void {
    this.#writer.put(key, value);
    this.records++;
  }

  copy(record: RecordView): void {
    this.#writer.copy(record);
    this.records++;
  }

  async close(): Promise<Product> {
    this.#writer.close();
    closeSync(this.#fd);
    // The file ends in its index, which has every block's checksum.
    const digest = createHash("sha1").update(this.#lastSent).digest().readUInt32BE();
    const stager = new Stager(this.#attempt);
    await stageLeftFiles(this.#attempt.folder, stager);
    return { digest, sizeBytes: this.#sizeBytes, parts: await stager.finish() };
  }
}
