import type { Attempt } from "../../attempt/attempt.ts";
import { describePlace, type Place } from "../../attempt/bad-records.ts";
import type { RecordReader } from "../../formats/record-reader.ts";
import type { Origin } from "../../input/module-format.ts";
import { originOf, type RecordTaker, readSplit } from "../../input/read-split.ts";
import type { Conversation } from "./conversation.ts";
import { DeliverySize } from "./delivery-size.ts";
import { LIST, TUPLE } from "./marshal-codes.ts";
import { MarshalWriter } from "./marshal-writer.ts";
import { recordForPython } from "./records.ts";

/** `batchSize` is how many records one call gets. */
export async function mapInPython(
  attempt: Attempt,
  conversation: Conversation,
  batchSize: number,
): Promise<void> {
  conversation.send(["map"]);
  await readSplit(attempt, new RecordSender(attempt, conversation, batchSize));
  await conversation.deliver();
  await conversation.finish();
}

/** Each delivery is of one file, and holds whole batches. */
class RecordSender implements RecordTaker {
  readonly hasContext = true;
  readonly keepsBytes = true;
  readonly #attempt: Attempt;
  readonly #conversation: Conversation;
  readonly #batchSize: number;
  readonly #writer = new MarshalWriter();
  readonly #size = new DeliverySize();
  #origin: Origin;
  #lengthAt = 0;
  #offsets: number[] = [];
  #lines: (number | undefined)[] = [];
  /** What is saved of each record if it is bad. */
  #saved: unknown[] = [];

  constructor(attempt: Attempt, conversation: Conversation, batchSize: number) {
    this.#attempt = attempt;
    this.#conversation = conversation;
    this.#batchSize = batchSize;
    this.#origin = originOf(attempt);
  }

  onPiece(origin: Origin): void {
    this.#origin = origin;
  }

  take(reader: RecordReader): Promise<void> | undefined {
    const record = recordForPython(reader);
    const { out } = this.#writer;
    if (this.#offsets.length === 0) this.#startDelivery();
    const lengthBefore = out.length;
    try {
      this.#writer.value(record);
    } catch (error) {
      out.length = lengthBefore;
      throw error;
    }
    const count = this.#offsets.push(reader.offset);
    this.#lines.push(reader.lineNumber);
    if (this.#attempt.config.maxBadRecords > 0) this.#saved.push(reader.verbatim?.() || record);
    return count % this.#batchSize === 0 && this.#size.isReached(count, out.length)
      ? this.endPiece()
      : undefined;
  }

  async endPiece(): Promise<void> {
    const offsets = this.#offsets;
    const lines = this.#lines;
    const saved = this.#saved;
    const { path } = this.#origin;
    if (offsets.length === 0) return;
    this.#offsets = [];
    this.#lines = [];
    this.#saved = [];
    this.#writer.setLength(this.#lengthAt, offsets.length);
    this.#writer.value(offsets);
    const placeAt = (index: number): Place => ({ path, offset: offsets[index] ?? 0, line: lines[index] });
    const delivery = {
      count: offsets.length,
      placeOf: (index: number) => describePlace(placeAt(index)),
      skip: (index: number, error: Error) =>
        this.#attempt.badRecords.skip(error, placeAt(index), saved[index]),
    };
    await this.#conversation.deliver({ payload: this.#writer.out.written(), delivery });
    this.#size.noteDelivery();
  }

  /** As `Delivery` in `mapping.py` has it. */
  #startDelivery(): void {
    const writer = this.#writer;
    const { name, path, partition } = this.#origin;
    writer.out.clear();
    writer.open(TUPLE, 4);
    writer.value(this.#conversation.deliveries.position);
    writer.value({ name, path, partition });
    this.#lengthAt = writer.open(LIST);
  }
}
