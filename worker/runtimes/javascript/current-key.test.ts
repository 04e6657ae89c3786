import { expect, it } from "vitest";
import { Block } from "../../engine/encoding/block.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { encodeOriginalKey, encodeValue } from "../../engine/encoding/encode-value.ts";
import { encodeKey } from "../../engine/encoding/key.ts";
import { RecordView, writeRecord } from "../../engine/encoding/record.ts";
import { CurrentKey } from "./current-key.ts";

it("gives the key of the last record, also when that record's bytes are gone", () => {
  const ctx = { key: null };
  const current = new CurrentKey(ctx);
  const pairs = [
    [["a", 42n], "with an original key"],
    [["a", 42], "of the same length"],
    [["a", 42], undefined],
    [["a", "long".repeat(1000)], { x: 1 }],
    [["b", null], 1],
  ];
  for (const [key, value] of pairs) {
    const pair = new ByteWriter();
    const isExact = encodeKey(pair, key);
    const keyEnd = pair.length;
    if (!isExact) encodeOriginalKey(pair, key);
    encodeValue(pair, value);
    const block = Block.allocate(pair.length + 10);
    writeRecord(pair.block, keyEnd, pair.length, block, 0);
    const record = new RecordView();
    record.moveTo(block, 0);
    current.follow(record);
    block.bytes.fill(0);
    expect({ ...ctx }).toEqual({ key });
  }
});
