import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { zeroCounts } from "../engine/counts.ts";
import { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { encodeKey } from "../engine/encoding/key.ts";
import { RecordView, recordSize, writeRecord } from "../engine/encoding/record.ts";
import { Groups } from "../engine/groups.ts";
import { ProgressMeter } from "../engine/progress.ts";
import { HotKeys } from "./hot-keys.ts";

function recordOf(key) {
  const pair = new ByteWriter(1024);
  encodeKey(pair, key);
  const block = Block.allocate(recordSize(pair.length, 0));
  writeRecord(pair.block, pair.length, pair.length, block, 0);
  const record = new RecordView();
  record.moveTo(block, 0);
  return record;
}

/** No value is taken, as by a `reduce` that wants only its keys. */
function watch(sizes) {
  const records = sizes.flatMap(([key, size]) => new Array(size).fill(recordOf(key))).values();
  const news = [];
  const hotKeys = new HotKeys({}, () => news.push(hotKeys.largest[0].records));
  const workspace = { counts: zeroCounts(), progress: new ProgressMeter() };
  const groups = new Groups({ next: () => records.next().value }, workspace, {}, hotKeys);
  while (groups.nextGroup());
  return { largest: hotKeys.largest, news };
}

it("keeps the three largest groups with their exact sizes, the last group included", () => {
  const { largest } = watch([
    ["a", 100],
    ["b", 3],
    [[1, "c"], 700],
    ["d", 90],
    ["e", 80],
    [Buffer.from("f"), 91],
  ]);
  expect(largest).toEqual([
    { key: '[1,"c"]', records: 700 },
    { key: '"a"', records: 100 },
    { key: '"Zg=="', records: 91 },
  ]);
});

it("tells of a group each time it doubles, and never of small ones", () => {
  const { largest, news } = watch([
    ["a", 63],
    ["b".repeat(500), 300],
  ]);
  expect(news).toEqual([64, 128, 256]);
  expect(largest[0].key.length).toBeLessThanOrEqual(LIMITS.hotKeyChars);
});
