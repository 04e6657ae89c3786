import { LIMITS } from "../../../api/limits.ts";
import { assert, present } from "../../../platform/assert.ts";
import { kernels, type MergeHost, merging } from "../../kernels/kernels.ts";
import { fixedRoom, fixedWords } from "../../kernels/memory.ts";
import { BATCH_BYTES, type Batch, type BatchStream } from "../encoding/batch.ts";
import { addressOf, Block, OUTSIDE, type Stretch, WHOLE_MEMORY } from "../encoding/block.ts";
import { compareKeys, RecordView } from "../encoding/record.ts";

/** These follow `kernels/assembly/merge.ts`. */
const STATE_BYTES_PER_CURSOR = 36;
const KEY_HEAD_BYTES = 16;
const NO_ADDRESS = 0;

const STATE = fixedRoom(STATE_BYTES_PER_CURSOR * LIMITS.mapTasks);
const merged = Block.fixed(BATCH_BYTES);
const outcome = fixedWords(3);

/**
 * Merges sorted streams, and gives equal keys in the order of their streams. A batch that lies outside the kernels' memory
 * must be one record. A merger is valid until the next one is made.
 */
export class Merger implements BatchStream, MergeHost {
  readonly #sources: readonly BatchStream<Stretch>[];
  /** By cursor. */
  readonly #outsideRecords = new Map<number, RecordView>();

  constructor(sources: readonly BatchStream<Stretch>[]) {
    assert(sources.length <= LIMITS.mapTasks, "a merge has no more streams than a job has maps");
    this.#sources = sources;
    merging.host = this;
    kernels.startMerge(STATE, sources.length);
  }

  nextBatch(): Batch | undefined {
    if (this.#sources.length === 0) return undefined;
    assert(merging.host === this, "only the latest merger is read");
    const records = kernels.merge(merged.address, merged.address + BATCH_BYTES, outcome.byteOffset);
    if (records === 0) return undefined;
    if (outcome[0] !== NO_ADDRESS)
      return { block: WHOLE_MEMORY, start: outcome[0]!, end: outcome[1]!, records };
    const { block, start, end } = this.#recordOf(outcome[2]!, NO_ADDRESS);
    return { block, start, end, records };
  }

  refill(cursor: number): void {
    this.#outsideRecords.delete(cursor);
    const batch = this.#sources[cursor]!.nextBatch();
    if (!batch) return;
    const { block, start, end } = batch;
    if (block.address !== OUTSIDE) {
      kernels.setCursor(cursor, block.address + start, block.address + end);
      return;
    }
    const record = new RecordView();
    record.moveTo(block, start);
    assert(record.end === end, "a batch outside the kernels' memory is one record");
    this.#outsideRecords.set(cursor, record);
    const { keyStart, keyEnd } = record;
    const keyHead = addressOf(block, keyStart, Math.min(keyStart + KEY_HEAD_BYTES, keyEnd));
    kernels.setOutsideCursor(cursor, keyHead, keyEnd - keyStart);
  }

  compareOutside(aCursor: number, aRecord: number, bCursor: number, bRecord: number): number {
    return compareKeys(this.#recordOf(aCursor, aRecord), this.#recordOf(bCursor, bRecord));
  }

  #recordOf(cursor: number, address: number): RecordView {
    if (address === NO_ADDRESS) return present(this.#outsideRecords.get(cursor), "a cursor's record");
    const record = new RecordView();
    record.moveTo(WHOLE_MEMORY, address);
    return record;
  }
}
