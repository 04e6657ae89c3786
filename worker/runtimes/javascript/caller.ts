import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { MapContext } from "../../../api/module.ts";
import type { Attempt, Emitter } from "../../attempt/attempt.ts";
import type { Place } from "../../attempt/bad-records.ts";
import { CallPacer, patiently, retryWaitsMs } from "../../attempt/call-pacer.ts";
import { type HeldRecords, type Outlet, passOn, Spool } from "../../attempt/held-records.ts";
import { UserCounters } from "../../attempt/user-counters.ts";
import { isThenable } from "../../attempt/user-module.ts";
import { isPlainObject } from "../../engine/encoding/data.ts";
import type { Origin } from "../../input/module-format.ts";

export interface Item {
  record: unknown;
  place: Place;
  /** What is saved if the record is bad. */
  saved: unknown;
}

export interface Call {
  items: readonly Item[];
  origin: Origin;
  /** What its latest try has emitted. Undefined once that has been passed on or dropped. */
  held: HeldRecords | undefined;
  /** The same for counts, if the try could be followed by another. */
  counted: UserCounters | undefined;
  tries: number;
  pending?: PromiseLike<void> | undefined;
  failure?: { error: unknown } | undefined;
}

/** `map`, given one record, or `mapBatch`. */
export type Invoke = (records: unknown[], ctx: MapContext) => unknown;

/** Makes calls, with their permits and their tries. */
export class Caller {
  readonly #attempt: Attempt;
  readonly #invoke: Invoke;
  readonly #ctx: MapContext;
  readonly #canWrite: boolean;
  readonly #outlet: Outlet;
  readonly #spool: Spool;
  readonly #spare: HeldRecords[] = [];
  readonly #waitsMs: number[];
  readonly #pacer: CallPacer | undefined;

  constructor(attempt: Attempt, invoke: Invoke, ctx: MapContext, emitter: Emitter) {
    const { callAttempts, callsPerSecond } = attempt.config;
    this.#attempt = attempt;
    this.#invoke = invoke;
    this.#ctx = ctx;
    this.#canWrite = emitter.write !== undefined;
    this.#outlet = {
      emit: (key, value) => emitter.emit(key, value),
      write: (row, folder) => emitter.write?.(row, folder),
    };
    this.#spool = new Spool(join(attempt.folder, "held-calls"));
    this.#waitsMs = retryWaitsMs(callAttempts);
    this.#pacer = callsPerSecond ? new CallPacer(callsPerSecond, attempt.link, attempt.progress) : undefined;
  }

  /** The call has ended once it has nothing `pending`. */
  start(items: readonly Item[], origin: Origin): Call {
    const held = this.#spare.pop() ?? this.#spool.queue();
    const call: Call = { items, origin, held, counted: undefined, tries: 0 };
    const pending = this.#pacer || this.#waitsMs.length > 0 ? this.#tryOften(call) : this.#try(call);
    call.pending = pending?.then(() => {
      call.pending = undefined;
    });
    return call;
  }

  /** Passes on what the call emitted, unless it failed. */
  release(call: Call): void {
    const { held, counted, failure, items } = call;
    if (!held) return;
    call.held = undefined;
    call.counted = undefined;
    if (failure) held.clear();
    else for (const pair of held.drain()) passOn(pair, this.#outlet);
    this.#spare.push(held);
    // The records of a batch that failed are tried again.
    if (failure && items.length > 1) return;
    for (const [group, name, amount] of counted?.rows ?? [])
      this.#attempt.userCounters.add(group, name, amount);
  }

  close(): void {
    this.#spool.close();
  }

  async #tryOften(call: Call): Promise<void> {
    for (;;) {
      await this.#pacer?.turn();
      await this.#try(call);
      const waitMs = this.#waitsMs[call.tries - 1];
      if (!call.failure || waitMs === undefined) return;
      call.held?.clear();
      await patiently(this.#attempt.progress, sleep(waitMs));
    }
  }

  #try(call: Call): Promise<void> | undefined {
    call.tries++;
    const isLast = this.#isFinal(call);
    const fail = (error: unknown): void => {
      call.failure = { error };
    };
    call.failure = undefined;
    call.counted = isLast ? undefined : new UserCounters();
    // A module may change its records, and the next try must get them as they were read.
    const records = call.items.map(({ record }) => (isLast ? record : copyOf(record)));
    try {
      const result = this.#invoke(records, this.#contextOf(call));
      return isThenable(result) ? Promise.resolve(result).then(() => {}, fail) : undefined;
    } catch (error) {
      fail(error);
      return undefined;
    }
  }

  #contextOf(call: Call): MapContext {
    const { items, origin, tries } = call;
    // Work that a failed try left running must not add to the next try's records.
    const isVoid = (): boolean =>
      call.tries !== tries || (call.failure !== undefined && !this.#isFinal(call));
    // What a call emits after its end, from a timer or a batch, has no order to keep.
    const outlet = (): Outlet | undefined => (isVoid() ? undefined : (call.held ?? this.#outlet));
    const outlets = this.#attempt.outlets({
      emit: (key, value) => outlet()?.emit(key, value),
      write: this.#canWrite ? (row, folder) => outlet()?.write(row, folder) : undefined,
    });
    const count: MapContext["count"] = (name, amount = 1, group = "user") => {
      if (!isVoid()) (call.counted ?? this.#attempt.userCounters).add(group, name, amount);
      this.#attempt.progress.beat();
    };
    return { ...this.#ctx, ...outlets, count, input: { ...origin, offset: items[0]?.place.offset ?? 0 } };
  }

  #isFinal({ tries, items }: Call): boolean {
    return tries > this.#waitsMs.length && items.length === 1;
  }
}

/** Readers give only plain objects, arrays and bytes. An instance of a module's own class stays as it is. */
export function copyOf(record: unknown): unknown {
  if (Array.isArray(record)) return record.map(copyOf);
  if (Buffer.isBuffer(record)) return Buffer.from(record);
  if (!isPlainObject(record)) return record;
  return Object.fromEntries(Object.entries(record).map(([name, field]) => [name, copyOf(field)]));
}
