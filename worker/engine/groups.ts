import { type Block, NO_BLOCK } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import type { RecordStream, RecordView } from "./encoding/record.ts";
import type { Workspace } from "./workspace.ts";

/** Cuts a sorted stream into runs of equal keys. It holds one record at a time, however long a run is. */
export class Groups {
  readonly #source: RecordStream;
  readonly #workspace: Workspace;
  readonly #keyCopy = new ByteWriter();
  #keyBlock: Block = NO_BLOCK;
  #keyStart = 0;
  #keyEnd = 0;
  /** The record that was read last, and whether it was handed out. */
  #record: RecordView | undefined;
  #isTaken = true;
  #isOpen = false;
  #number = 0;

  constructor(source: RecordStream, workspace: Workspace) {
    this.#source = source;
    this.#workspace = workspace;
  }

  /** Counts the groups, so that an iterator which outlives its own can tell. */
  get number(): number {
    return this.#number;
  }

  /** Skips what is left of this group, and returns the first record of the next without taking it. */
  nextGroup(): RecordView | undefined {
    while (this.nextRecord() !== undefined);
    if (this.#number++ === 0) this.#read();
    const first = this.#record;
    if (first === undefined) return undefined;
    this.#holdKey(first);
    this.#isOpen = true;
    this.#workspace.counts.REDUCE_INPUT_GROUPS++;
    return first;
  }

  nextRecord(): RecordView | undefined {
    if (this.#isOpen && this.#isTaken) {
      this.#isOpen = this.#read()?.hasKey(this.#keyBlock, this.#keyStart, this.#keyEnd) ?? false;
    }
    if (!this.#isOpen) return undefined;
    this.#isTaken = true;
    return this.#record;
  }

  #holdKey({ block, keyStart, keyEnd, isLasting }: RecordView): void {
    if (!isLasting) {
      this.#keyCopy.length = 0;
      this.#keyCopy.range(block, keyStart, keyEnd);
    }
    this.#keyBlock = isLasting ? block : this.#keyCopy.block;
    this.#keyStart = isLasting ? keyStart : 0;
    this.#keyEnd = isLasting ? keyEnd : this.#keyCopy.length;
  }

  #read(): RecordView | undefined {
    this.#record = this.#source.next();
    this.#isTaken = false;
    this.#workspace.progress.beat();
    return this.#record;
  }
}

const DONE: IteratorReturnResult<undefined> = Object.freeze({ done: true, value: undefined });

/** The values of the current group, as `reduce` gets them. */
export class GroupValues implements IterableIterator<unknown> {
  readonly #groups: Groups;
  readonly #number: number;
  readonly #onFault: (error: unknown) => void;

  constructor(groups: Groups, onFault: (error: unknown) => void) {
    this.#groups = groups;
    this.#number = groups.number;
    this.#onFault = onFault;
  }

  next(): IteratorResult<unknown> {
    try {
      const record = this.#groups.number === this.#number ? this.#groups.nextRecord() : undefined;
      return record === undefined ? DONE : { done: false, value: record.value() };
    } catch (error) {
      this.#onFault(error);
      throw error;
    }
  }

  [Symbol.iterator](): this {
    return this;
  }
}
