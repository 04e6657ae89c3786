import { clip, KIB } from "../../../api/limits.ts";
import type { Key } from "../../../api/module.ts";
import { Block } from "../../engine/encoding/block.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { toJson } from "../../engine/encoding/json.ts";
import type { RecordView } from "../../engine/encoding/record.ts";
import type { Groups } from "../../engine/groups.ts";
import type { Conversation } from "./conversation.ts";
import { DeliverySize } from "./delivery-size.ts";
import { LIST, TUPLE } from "./marshal-codes.ts";
import { MarshalWriter } from "./marshal-writer.ts";

/** What follows a run, as in `reducing.py`. */
const KEY_GOES_ON = 0;
const KEY_ENDS = 1;
const GROUP_ENDS = 2;

export async function reduceInPython(groups: Groups, conversation: Conversation): Promise<void> {
  conversation.send(["reduce"]);
  const sender = new RunSender(groups, conversation);
  while (sender.hasMore) await sender.deliver();
  await conversation.deliver();
  await conversation.finish();
}

/** A run is a key and some of its values. A long group takes many, and so never has to fit in memory. */
class RunSender {
  readonly #groups: Groups;
  readonly #conversation: Conversation;
  readonly #writer = new MarshalWriter();
  readonly #size = new DeliverySize();
  readonly #keyBytes = new ByteWriter(Block.scratch(KIB));
  /** The next record to send. */
  #record: RecordView | undefined;
  #values = 0;

  constructor(groups: Groups, conversation: Conversation) {
    this.#groups = groups;
    this.#conversation = conversation;
    this.#record = groups.nextGroup() && groups.nextRecord();
  }

  get hasMore(): boolean {
    return this.#record !== undefined;
  }

  async deliver(): Promise<void> {
    const writer = this.#writer;
    const keys: Key[] = [];
    this.#values = 0;
    writer.out.clear();
    writer.open(TUPLE, 2);
    writer.value(this.#conversation.deliveries.position);
    const lengthAt = writer.open(LIST);
    while (this.#record && (keys.length === 0 || !this.#isFull())) keys.push(this.#writeRun(this.#record));
    writer.setLength(lengthAt, keys.length);
    const placeOf = (index: number): string => `the key ${clip(toJson(keys[index]), 200)}`;
    await this.#conversation.deliver({
      payload: writer.out.written(),
      delivery: { count: keys.length, placeOf },
    });
    this.#size.noteDelivery();
  }

  #isFull(): boolean {
    return this.#size.isReached(this.#values, this.#writer.out.length);
  }

  #writeRun(first: RecordView): Key {
    const writer = this.#writer;
    const key = first.key();
    const held = this.#keyBytes;
    held.clear();
    held.range(first.block, first.keyStart, first.keyEnd);
    writer.open(TUPLE, 3);
    writer.key(key);
    const lengthAt = writer.open(LIST);
    const valuesBefore = this.#values;
    let record: RecordView | undefined = first;
    let isSameKey = true;
    while (record && isSameKey && (this.#values === valuesBefore || !this.#isFull())) {
      writer.valueOrAbsent(record.value());
      this.#values++;
      record = this.#groups.nextRecord();
      isSameKey = record?.hasKey(held.block, 0, held.length) ?? false;
    }
    writer.setLength(lengthAt, this.#values - valuesBefore);
    if (record) writer.value(isSameKey ? KEY_GOES_ON : KEY_ENDS);
    else writer.value(GROUP_ENDS);
    this.#record = record ?? (this.#groups.nextGroup() && this.#groups.nextRecord());
    return key;
  }
}
