import fc from "fast-check";
import { expect, it } from "vitest";
import { KIB, MIB } from "../../api/limits.ts";
import { noise, room, tyingKey } from "../../test/harness/kernels.ts";
import { Random } from "../../test/harness/random.ts";
import { zeroCounts } from "../engine/counts.ts";
import { tupleFormOf } from "../engine/encoding/tuple.ts";
import { MAX_TABLE_KEY_BYTES, TableCombiner } from "../engine/sort/table-combiner.ts";

const MODULUS = 1_000_003;
const KEY_ROOM = 1;

/** A value stands for the function `x * scale + shift`. Composing those is associative, but shows any change of order. */
function compose([aScale, aShift], [bScale, bShift]) {
  return [(aScale * bScale) % MODULUS, (aShift * bScale + bShift) % MODULUS];
}

function recordsOf(keys) {
  return keys.map((key, number) => ({ key, partition: key.length % 3, value: [2 + (number % 5), number] }));
}

function totalsOf(records) {
  const totals = new Map();
  for (const { key, partition, value } of records) {
    const name = `${partition} ${key.toString("hex")}`;
    totals.set(name, totals.has(name) ? compose(totals.get(name), value) : value);
  }
  return [...totals].map((entry) => entry.join(" ")).sort();
}

/** What a table of this size passes on. Its memory, and that after each key, holds what an earlier user left. */
function combine(records, sizeBytes) {
  const passed = [];
  const passOn = (partition, pair, value) =>
    passed.push({ key: Buffer.from(pair.written()), partition, value });
  const memory = room(0, sizeBytes);
  memory.bytes.fill(0xa5);
  const table = new TableCombiner(memory, tupleFormOf([0, 0]), compose, passOn, zeroCounts());
  const keyBlock = room(KEY_ROOM, MAX_TABLE_KEY_BYTES + 8);
  for (const [number, { key, partition, value }] of records.entries()) {
    keyBlock.bytes.fill(number % 256).set(key);
    table.stage(value);
    table.add(partition, keyBlock, key.length);
  }
  table.close();
  return passed;
}

/** So many keys, each of which comes about three times. */
function repeatedKeys(count, seed) {
  const random = new Random(seed);
  const keys = Array.from({ length: count }, (_, number) => noise(random.between(0, 40), seed + number));
  return Array.from({ length: 3 * count }, () => random.pick(keys));
}

it("keeps one total for each key, however alike the keys are", () => {
  const key = tyingKey.map((bytes) => bytes.subarray(-MAX_TABLE_KEY_BYTES));
  const property = fc.property(fc.array(key, { maxLength: 600, size: "max" }), (keys) => {
    const records = recordsOf(keys);
    const passed = combine(records, 256 * KIB);
    const expected = totalsOf(records);
    expect(totalsOf(passed)).toEqual(expected);
    expect(passed.length).toBe(expected.length);
  });
  fc.assert(property, { numRuns: 25 });
});

it("finds each key again after its slots have grown", () => {
  const property = fc.property(fc.integer({ min: 1000, max: 4000 }), fc.nat(), (count, seed) => {
    const records = recordsOf(repeatedKeys(count, seed));
    const passed = combine(records, MIB);
    const expected = totalsOf(records);
    expect(totalsOf(passed)).toEqual(expected);
    // A key that takes too many probes is passed on, which is rare.
    expect(passed.length).toBeLessThan(1.01 * expected.length);
  });
  fc.assert(property, { numRuns: 3 });
});

it("passes on what it has no room for, and keeps the order of each key's values", () => {
  const property = fc.property(fc.integer({ min: 1, max: 16 }), fc.nat(), (kibibytes, seed) => {
    const records = recordsOf(repeatedKeys(600, seed));
    const passed = combine(records, kibibytes * KIB);
    const expected = totalsOf(records);
    expect(totalsOf(passed)).toEqual(expected);
    expect(passed.length).toBeGreaterThan(expected.length);
    expect(passed.length).toBeLessThan(records.length);
  });
  fc.assert(property, { numRuns: 10 });
});
