/** One attempt's exchange with Python: the engine gives an order, and serves Python's requests until that is done. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { AttemptError, JobError } from "../../../api/job-error.ts";
import type { Context, Key, Value } from "../../../api/module.ts";
import { assert, present } from "../../../platform/assert.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { CallPacer } from "../../attempt/call-pacer.ts";
import { TracedError } from "../../attempt/describe-failure.ts";
import { wholeFloats } from "../../engine/encoding/whole-float.ts";
import { broadcastBatches } from "../../input/broadcast.ts";
import { Deliveries, type Delivery } from "./deliveries.ts";
import { MarshalReader } from "./marshal-reader.ts";
import { MarshalWriter } from "./marshal-writer.ts";
import { PythonGone, type PythonProcess } from "./process.ts";
import { recordForPython } from "./records.ts";

/** These follow `sdk/python/mapreduce_operator/_worker/outbox.py`. */
const EMITTED = -1;
const WRITTEN = -2;
const NOWHERE = -1;
/** A record is its position, target, head and data. Totals come as lists of targets, keys and values. */
const RECORD_FIELDS = 4;

interface Failure {
  message: string;
  kind: "record" | "code" | "install" | "fatal";
}

/** Both ends are of this same build. */
type Message =
  | ["done", unknown]
  | ["failed", position: number, Failure]
  | ["more", oldestOpen: number | null]
  | ["bad", position: number, Failure]
  | ["beat"]
  | ["book"]
  | ["open", name: string]
  | ["read", reading: number];

export class Conversation {
  /** Where Python's records go. */
  outlets: Pick<Context, "emit" | "write"> | undefined;
  /** While a record is being emitted: the reducer that Python chose for it, if it did. */
  chosenReducer: number | undefined;
  readonly deliveries: Deliveries = new Deliveries();
  readonly #process: PythonProcess;
  readonly #attempt: Attempt;
  readonly #writer = new MarshalWriter();
  readonly #pacer: CallPacer | undefined;
  readonly #readings: AsyncGenerator<unknown[], void>[] = [];
  /** The latest records. They wait until Python has new work, so that both sides are busy. */
  #unread: Buffer | undefined;
  #position = NOWHERE;

  constructor(process: PythonProcess, attempt: Attempt) {
    const { callsPerSecond } = attempt.config;
    this.#process = process;
    this.#attempt = attempt;
    this.#pacer = callsPerSecond ? new CallPacer(callsPerSecond, attempt.link, attempt.progress) : undefined;
  }

  async order(...order: unknown[]): Promise<unknown> {
    this.send(order);
    return this.finish();
  }

  /** For an order in which Python asks for nothing. */
  orderAtOnce(write: (writer: MarshalWriter) => void): unknown {
    this.#writer.out.clear();
    write(this.#writer);
    this.#process.send(this.#writer.out.written());
    const message = this.#nextMessage();
    if (message[0] === "failed") throw this.#errorOf(message[2]);
    assert(message[0] === "done", "partition and combine do not use ctx");
    return message[1];
  }

  send(value: unknown): void {
    this.#writer.out.clear();
    this.#writer.value(value);
    this.#process.send(this.#writer.out.written());
  }

  /** Serves Python until it asks for records, and gives it these. Without any, it is told that there are no more. */
  async deliver(records?: { payload: Buffer; delivery: Delivery }): Promise<void> {
    const message = await this.#serve();
    assert(message[0] === "more", "Python reads all of its records");
    const done = message[1] ?? this.deliveries.position;
    if (records) this.deliveries.add(records.delivery);
    await this.#watched(() => (records ? this.#process.send(records.payload) : this.send(null)));
    this.#takeRecords();
    this.deliveries.forgetBefore(done);
    // The pipes block, so the supervisor's messages and the storage's sockets get their turn here.
    await nextTurn();
  }

  /** Serves Python until its order is done, and returns the result. */
  async finish(): Promise<unknown> {
    const message = await this.#serve();
    assert(message[0] === "done", "Python asks for records only while it is given them");
    this.#takeRecords();
    return message[1];
  }

  async closeReadings(): Promise<void> {
    for (const reading of this.#readings) await reading.return();
  }

  #serve(): Promise<Message> {
    return this.#watched(async () => {
      for (;;) {
        const message = this.#nextMessage();
        if (message[0] === "done" || message[0] === "more") return message;
        this.#takeRecords();
        this.send(await this.#answer(message));
      }
    });
  }

  async #watched<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof PythonGone)) throw error;
      this.#blame(this.deliveries.latestPlace);
      throw new AttemptError(await this.#process.causeOfEnd());
    }
  }

  #nextMessage(): Message {
    for (;;) {
      const { isRecords, payload } = this.#process.receive();
      this.#attempt.progress.beat();
      if (isRecords) {
        this.#takeRecords();
        this.#unread = payload;
        continue;
      }
      const message = new MarshalReader(payload).read() as Message;
      if (message[0] !== "beat") return message;
    }
  }

  async #answer(message: Message): Promise<unknown> {
    switch (message[0]) {
      case "failed":
        this.#blame(message[2].kind === "record" ? this.deliveries.placeOf(message[1]) : undefined);
        throw this.#errorOf(message[2]);
      case "bad":
        if (message[2].kind === "fatal") throw this.#errorOf(message[2]);
        return this.deliveries.skip(message[1], this.#errorOf(message[2]));
      case "book":
        return present(this.#pacer, "a pacer").book();
      case "open":
        return this.#readings.push(broadcastBatches(this.#attempt, message[1], recordForPython)) - 1;
      default:
        return (await present(this.#readings[Number(message[1])], "a broadcast").next()).value;
    }
  }

  #errorOf({ kind, message }: Failure): Error {
    if (kind === "fatal") return new JobError("InvalidModule", message);
    return kind === "install" ? new AttemptError(message) : new TracedError(message);
  }

  #blame(place: string | undefined): void {
    this.#attempt.place = place === undefined ? undefined : () => place;
  }

  #takeRecords(): void {
    if (!this.#unread) return;
    const reader = new MarshalReader(this.#unread, wholeFloats.areEncoded);
    this.#unread = undefined;
    try {
      while (!reader.isAtEnd) this.#take(reader);
    } catch (error) {
      this.#blame(this.deliveries.placeOf(this.#position));
      throw error;
    }
  }

  #take(reader: MarshalReader): void {
    if (reader.enterTuple() === RECORD_FIELDS) {
      this.#position = reader.read() as number;
      this.#pass(reader.read() as number, reader.read(), reader.readData());
      return;
    }
    const targets = reader.read() as number[] | null;
    const keys = reader.read() as unknown[];
    const values = reader.readData() as unknown[];
    this.#position = NOWHERE;
    for (let i = 0; i < keys.length; i++) this.#pass(targets?.[i] ?? EMITTED, keys[i], values[i]);
  }

  #pass(target: number, head: unknown, data: unknown): void {
    const { emit, write } = present(this.outlets, "a place for Python's records");
    this.chosenReducer = target < 0 ? undefined : target;
    if (target === WRITTEN) write(data as Value, head === null ? undefined : { folder: head as string });
    else emit(head as Key, data as Value);
    this.chosenReducer = undefined;
  }
}
