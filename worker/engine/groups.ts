import { Block, commonLength, NO_BLOCK } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import type { RecordStream, RecordView } from "./encoding/record.ts";
import { type KeyRules, Span } from "./sort/key-rules.ts";
import type { Workspace } from "./workspace.ts";

const KEY_BYTES = 1024;

/** Is told of groups that have many records. */
export interface GroupWatcher {
  /** The size at which it wants to hear of the next group. */
  readonly largeSize: number;
  /** The current group has reached that size with this record, or has doubled since. */
  onLarge(record: RecordView, size: number): void;
  /** A group that it was told of has ended. */
  onEnd(size: number): void;
}

/** No group reaches this size. It is a small integer, so that the comparison for each record stays one of integers. */
const NEVER = -1;

/** Cuts a sorted stream into runs of equal keys. It holds one record at a time, however long a run is. */
export class Groups {
  readonly #source: RecordStream;
  readonly #workspace: Workspace;
  readonly #locate: KeyRules["locateGroup"];
  /** The bytes of the record that was read last which name its group. */
  readonly #span = new Span();
  readonly #keyCopy = new ByteWriter(Block.scratch(KEY_BYTES));
  #keyBlock: Block = NO_BLOCK;
  #keyStart = 0;
  #keyEnd = 0;
  /** The record that was read last, and whether it was handed out. */
  #record: RecordView | undefined;
  #isTaken = true;
  #isOpen = false;
  #number = 0;
  readonly #watcher: GroupWatcher | undefined;
  /** The records that were taken of the current group, and the number at which the watcher hears of it. */
  #size = 0;
  #largeSize: number;
  #isLarge = false;

  constructor(source: RecordStream, workspace: Workspace, rules: KeyRules = {}, watcher?: GroupWatcher) {
    this.#watcher = watcher;
    this.#largeSize = watcher?.largeSize ?? NEVER;
    this.#source = source;
    this.#locate = rules.locateGroup;
    this.#workspace = workspace;
  }

  /** Counts the groups, so that an iterator which outlives its own can tell. */
  get number(): number {
    return this.#number;
  }

  /** Skips what is left of this group, and returns the first record of the next without taking it. */
  nextGroup(): RecordView | undefined {
    while (this.nextRecord() !== undefined);
    if (this.#isLarge) this.#endLarge();
    this.#size = 0;
    if (this.#number++ === 0) this.#read();
    const first = this.#record;
    if (first === undefined) return undefined;
    this.#isOpen = true;
    this.#workspace.counts.REDUCE_INPUT_GROUPS++;
    return first;
  }

  nextRecord(): RecordView | undefined {
    if (this.#isOpen && this.#isTaken) {
      this.#holdKey(this.#record!);
      this.#isOpen = this.#belongs(this.#read());
    }
    if (!this.#isOpen) return undefined;
    this.#isTaken = true;
    if (++this.#size === this.#largeSize) this.#noteLarge();
    return this.#record;
  }

  #noteLarge(): void {
    this.#isLarge = true;
    this.#largeSize *= 2;
    this.#watcher!.onLarge(this.#record!, this.#size);
  }

  #endLarge(): void {
    this.#isLarge = false;
    this.#watcher!.onEnd(this.#size);
    this.#largeSize = this.#watcher!.largeSize;
  }

  #belongs(record: RecordView | undefined): boolean {
    const { start, end } = this.#span;
    const length = this.#keyEnd - this.#keyStart;
    if (record === undefined || end - start !== length) return false;
    return commonLength(record.block, start, this.#keyBlock, this.#keyStart, length) === length;
  }

  /** Each record is compared with the one before it. */
  #holdKey({ block, isLasting }: RecordView): void {
    const { start: keyStart, end: keyEnd } = this.#span;
    if (!isLasting) {
      this.#keyCopy.clear();
      this.#keyCopy.range(block, keyStart, keyEnd);
    }
    this.#keyBlock = isLasting ? block : this.#keyCopy.block;
    this.#keyStart = isLasting ? keyStart : 0;
    this.#keyEnd = isLasting ? keyEnd : this.#keyCopy.length;
  }

  #read(): RecordView | undefined {
    const record = this.#source.next();
    this.#record = record;
    this.#isTaken = false;
    this.#workspace.progress.beat();
    if (record === undefined) return undefined;
    this.#span.start = record.keyStart;
    this.#span.end = record.keyEnd;
    this.#locate?.(record, this.#span);
    return record;
  }
}

const DONE: IteratorReturnResult<undefined> = Object.freeze({ done: true, value: undefined });

export interface ValueListener {
  onRecord?(record: RecordView): void;
  onFault(error: unknown): void;
}

/** The values of the current group, as `reduce` gets them. */
export class GroupValues implements IterableIterator<unknown> {
  readonly #groups: Groups;
  readonly #number: number;
  readonly #listener: ValueListener;

  constructor(groups: Groups, listener: ValueListener) {
    this.#groups = groups;
    this.#number = groups.number;
    this.#listener = listener;
  }

  next(): IteratorResult<unknown> {
    try {
      const record = this.#groups.number === this.#number ? this.#groups.nextRecord() : undefined;
      if (record === undefined) return DONE;
      this.#listener.onRecord?.(record);
      return { done: false, value: record.value() };
    } catch (error) {
      this.#listener.onFault(error);
      throw error;
    }
  }

  [Symbol.iterator](): this {
    return this;
  }
}
