import type { Attempt } from "../../attempt/attempt.ts";
import { describePlace, type Place } from "../../attempt/bad-records.ts";
import type { RecordReader } from "../../formats/record-reader.ts";
import type { Origin } from "../../input/module-format.ts";
import { originOf, type RecordTaker } from "../../input/read-split.ts";
import { type Call, type Caller, copyOf, type Item } from "./caller.ts";

/**
 * Feeds `map` or `mapBatch` where calls overlap, fail or wait. What a call emits is held until it and all before it have
 * ended, so the order is that of the input, and a record that is skipped leaves nothing behind.
 */
export class GuardedMap implements RecordTaker {
  readonly hasContext = true;
  readonly #attempt: Attempt;
  readonly #caller: Caller;
  readonly #batchSize: number;
  readonly #calls: Call[] = [];
  #items: Item[] = [];
  #origin: Origin;

  constructor(attempt: Attempt, caller: Caller, batchSize: number) {
    this.#attempt = attempt;
    this.#caller = caller;
    this.#batchSize = batchSize;
    this.#origin = originOf(attempt);
  }

  onPiece(origin: Origin): void {
    this.#origin = origin;
  }

  take(reader: RecordReader): Promise<void> | undefined {
    // A module's format may yield one object again and again, changed each time.
    const mayChange = this.#batchSize > 1 && this.#attempt.module.inputFormat !== undefined;
    const record = mayChange ? copyOf(reader.record()) : reader.record();
    const place: Place = { path: this.#origin.path, offset: reader.offset, line: reader.lineNumber };
    const saved = (this.#attempt.config.maxBadRecords > 0 && reader.verbatim?.()) || record;
    return this.#items.push({ record, place, saved }) < this.#batchSize ? undefined : this.endPiece();
  }

  /** Makes a call of the records that wait. */
  endPiece(): Promise<void> | undefined {
    if (this.#items.length === 0) return undefined;
    const call = this.#caller.start(this.#items, this.#origin);
    this.#items = [];
    if (this.#calls.length > 0 || call.pending || call.failure) {
      this.#calls.push(call);
      return this.#settle(this.#attempt.config.concurrency - 1);
    }
    this.#caller.release(call);
    return undefined;
  }

  async finish(): Promise<void> {
    await this.#settle(0);
    this.#caller.close();
  }

  /** Passes on the calls that have ended, and waits until at most so many are left. */
  async #settle(mostLeft: number): Promise<void> {
    const attempt = this.#attempt;
    const { place } = attempt;
    for (
      let call = this.#calls[0];
      call && (!call.pending || this.#calls.length > mostLeft);
      call = this.#calls[0]
    ) {
      await this.#conclude(call);
      this.#calls.shift();
    }
    attempt.place = place;
  }

  /** A batch that has failed for good is tried record by record, so that only the bad ones are named or skipped. */
  async #conclude(call: Call): Promise<void> {
    const attempt = this.#attempt;
    const { items, origin } = call;
    const [first, second] = items as [Item, ...Item[]];
    attempt.place = () => describePlace(first.place);
    await call.pending;
    attempt.throwIfFaulted();
    if (call.failure && !second) await attempt.badRecords.skip(call.failure.error, first.place, first.saved);
    this.#caller.release(call);
    attempt.progress.beat();
    if (call.failure && second)
      for (const item of items) await this.#conclude(this.#caller.start([item], origin));
  }
}
