import { PermanentError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import { uncounted } from "../../engine/encoding/changes.ts";
import { toJson } from "../../engine/encoding/json.ts";
import type { Field } from "../../engine/field.ts";
import { damaged } from "../damage.ts";
import { BadRecordError, NO_RECORDS, type RecordReader, type StoredPiece } from "../record-reader.ts";
import { type Blocks, NAME, openBlocks } from "./container.ts";
import { Cursor } from "./cursor.ts";
import { type Read, rowReader } from "./values.ts";

export async function readAvro(stored: StoredPiece): Promise<RecordReader> {
  const blocks = await openBlocks(stored);
  return blocks ? new AvroReader(blocks, rowReader(blocks.schema, stored.isCopy)) : NO_RECORDS;
}

class AvroReader implements RecordReader {
  readonly shape = "row";
  readonly #blocks: Blocks;
  readonly #read: Read;
  #cursor = new Cursor(Buffer.alloc(0));
  #recordsLeft = 0;
  #row: unknown;

  constructor(blocks: Blocks, read: Read) {
    this.#blocks = blocks;
    this.#read = read;
  }

  /** That of the record's block. */
  get offset(): number {
    return this.#blocks.offset;
  }

  async fill(): Promise<boolean> {
    if (this.#cursor.left > 0) throw damaged(NAME, "a block holds more than its records");
    const block = await this.#blocks.next();
    if (!block) return false;
    this.#cursor = new Cursor(block.bytes);
    this.#recordsLeft = block.records;
    return true;
  }

  next(): boolean {
    if (this.#recordsLeft === 0) return false;
    this.#recordsLeft--;
    const cursor = this.#cursor;
    const start = cursor.at;
    cursor.fault = undefined;
    try {
      this.#row = this.#read(cursor);
    } catch (error) {
      throw damaged(NAME, error);
    }
    if (cursor.at - start <= LIMITS.recordBytes) return true;
    throw new PermanentError(
      `a record is larger than ${LIMITS.recordBytes / MIB} MiB. Write the file again without it.`,
    );
  }

  record(): unknown {
    if (this.#cursor.fault) throw new BadRecordError(this.#cursor.fault);
    return this.#row;
  }

  /** JSON even where the record is only a string, which may hold a line end. */
  line(into: Field): void {
    into.setData(toJson(this.record()));
  }

  verbatim(): string {
    return uncounted(() => toJson(this.#row));
  }
}
