import { join } from "node:path";
import type { MapContext } from "../../../api/module.ts";
import type { Attempt, Emitter } from "../../attempt/attempt.ts";
import { describePlace, type Place } from "../../attempt/bad-records.ts";
import { type HeldRecords, type Outlet, passOn, Spool } from "../../attempt/held-records.ts";
import { isThenable, type UserModule } from "../../attempt/user-module.ts";
import type { RecordReader } from "../../formats/record-reader.ts";
import type { Origin } from "../../input/module-format.ts";
import { originOf, type RecordTaker } from "../../input/read-split.ts";

type MapFunction = NonNullable<UserModule["map"]>;

interface Call {
  place: Place;
  /** What is saved if the call fails. */
  record: unknown;
  /** Undefined once its records have been passed on or dropped. */
  held: HeldRecords | undefined;
  pending?: PromiseLike<void>;
  failure?: { error: unknown };
}

/**
 * Calls `map` under `concurrency` or `maxBadRecords`. What a call emits is held until it and all before it have
 * ended, so the order is that of the input, and a record that is skipped leaves nothing behind.
 */
export class GuardedMap implements RecordTaker {
  readonly hasContext = true;
  readonly #attempt: Attempt;
  readonly #map: MapFunction;
  readonly #ctx: MapContext;
  readonly #emitter: Emitter;
  readonly #outlet: Outlet;
  readonly #spool: Spool;
  readonly #spare: HeldRecords[] = [];
  readonly #calls: Call[] = [];
  #origin: Origin;

  constructor(attempt: Attempt, map: MapFunction, ctx: MapContext, emitter: Emitter) {
    this.#attempt = attempt;
    this.#map = map;
    this.#ctx = ctx;
    this.#emitter = emitter;
    this.#outlet = {
      emit: (key, value) => emitter.emit(key, value),
      write: (row, folder) => emitter.write?.(row, folder),
    };
    this.#spool = new Spool(join(attempt.folder, "held-calls"));
    this.#origin = originOf(attempt);
  }

  onPiece(origin: Origin): void {
    this.#origin = origin;
  }

  take(reader: RecordReader): Promise<void> | undefined {
    const call = this.#start(reader);
    if (this.#calls.length > 0 || call.pending || call.failure) {
      this.#calls.push(call);
      return this.#settle(this.#attempt.config.concurrency - 1);
    }
    this.#release(call);
    return undefined;
  }

  async finish(): Promise<void> {
    await this.#settle(0);
    this.#spool.close();
  }

  #start(reader: RecordReader): Call {
    const { offset, lineNumber: line } = reader;
    const record = reader.record();
    const call: Call = {
      place: { path: this.#origin.path, offset, line },
      record: (this.#attempt.config.maxBadRecords > 0 && reader.verbatim?.()) || record,
      held: this.#spare.pop() ?? this.#spool.queue(),
    };
    // What a call emits after its end, from a timer or a batch, has no order to keep.
    const outlet = (): Outlet => call.held ?? this.#outlet;
    const outlets = this.#attempt.outlets({
      emit: (key, value) => outlet().emit(key, value),
      write: this.#emitter.write && ((row, folder) => outlet().write(row, folder)),
    });
    const ctx: MapContext = { ...this.#ctx, ...outlets, input: { ...this.#origin, offset } };
    const end = (failure?: Call["failure"]): void => {
      call.pending = undefined;
      call.failure = failure;
    };
    try {
      const result = this.#map(record, ctx);
      if (isThenable(result))
        call.pending = Promise.resolve(result).then(
          () => end(),
          (error) => end({ error }),
        );
    } catch (error) {
      end({ error });
    }
    return call;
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
      const { place: callPlace } = call;
      attempt.place = () => describePlace(callPlace);
      await call.pending;
      if (call.failure) await attempt.badRecords.skip(call.failure.error, call.place, call.record);
      this.#release(call);
      this.#calls.shift();
      attempt.progress.beat();
    }
    attempt.place = place;
  }

  #release(call: Call): void {
    const { held, failure } = call;
    if (!held) return;
    call.held = undefined;
    if (failure) held.clear();
    else for (const pair of held.drain()) passOn(pair, this.#outlet);
    this.#spare.push(held);
  }
}
