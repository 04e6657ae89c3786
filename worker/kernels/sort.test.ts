import fc from "fast-check";
import { expect, it } from "vitest";
import {
  encodeRecords,
  noise,
  readBatches,
  room,
  sortedByKey,
  tyingKey,
} from "../../test/harness/kernels.ts";
import { Random } from "../../test/harness/random.ts";
import { BATCH_BYTES } from "../engine/encoding/batch.ts";
import { Block } from "../engine/encoding/block.ts";
import { SortBuffer } from "../engine/sort/sort-buffer.ts";

/** Each value is its record's number, so that a change of order among equal keys shows. */
function recordsOf(keys, partitions = 1) {
  const random = new Random(keys.length);
  return keys.map((key, number) => ({
    key,
    value: Buffer.from(String(number)),
    partition: random.between(0, partitions - 1),
  }));
}

function add(buffer, { key, value, partition }) {
  const pair = Buffer.concat([key, value]);
  return buffer.add(partition, new Block(pair), key.length, pair.length);
}

function expectDrained(buffer, records, partitions) {
  const batchesOf = buffer.drain();
  for (let partition = 0; partition < partitions; partition++) {
    const expected = sortedByKey(records.filter((record) => record.partition === partition));
    const drained = readBatches(batchesOf(partition));
    expect(drained.records).toBe(expected.length);
    expect(drained.bytes.equals(encodeRecords(expected))).toBe(true);
  }
}

function expectSorted(records, partitions = 1) {
  const buffer = new SortBuffer(room(), partitions);
  expect(records.every((record) => add(buffer, record))).toBe(true);
  expectDrained(buffer, records, partitions);
}

it("sorts each partition by its keys' bytes, and keeps the order of equal keys", () => {
  const keys = fc.array(tyingKey, { maxLength: 150, size: "max" });
  const property = fc.property(keys, fc.integer({ min: 1, max: 5 }), (chosen, partitions) => {
    expectSorted(recordsOf(chosen, partitions), partitions);
  });
  fc.assert(property, { numRuns: 100 });
});

it("sorts many keys that differ in a few bits after a shared start", () => {
  const count = fc.constantFrom(32, 33, 64, 500, 2500);
  const mask = fc.constantFrom(0x01, 0x80, 0x81, 0x0f, 0xff);
  const property = fc.property(count, fc.nat(40), mask, fc.nat(), (length, sharedBytes, bits, seed) => {
    const random = new Random(seed);
    const shared = noise(sharedBytes, seed);
    const rest = () => noise(random.between(0, 18), random.between(0, length)).map((byte) => byte & bits);
    expectSorted(recordsOf(Array.from({ length }, () => Buffer.concat([shared, rest()]))));
  });
  fc.assert(property, { numRuns: 25 });
});

it("sorts keys of which each is the start of the next", () => {
  const longest = noise(1000, 1);
  const keys = Array.from(longest, (_, cut) => longest.subarray(0, longest.length - cut));
  expectSorted(recordsOf(keys));
});

it("gives records that fill a batch, or are larger than one", () => {
  const nearlyFull = fc.integer({ min: BATCH_BYTES - 8, max: BATCH_BYTES + 1 });
  const size = fc.oneof(fc.nat(9), fc.constant(BATCH_BYTES / 2), nearlyFull);
  const property = fc.property(fc.array(fc.tuple(fc.nat(2), size), { maxLength: 6 }), (chosen) => {
    const records = chosen.map(([byte, sizeBytes], number) => ({
      key: Buffer.of(byte),
      value: Buffer.alloc(sizeBytes, number),
      partition: 0,
    }));
    expectSorted(records);
  });
  fc.assert(property, { numRuns: 40 });
});

it("stays within a block that is filled to the brim, again and again", () => {
  const property = fc.property(fc.integer({ min: 64, max: 4000 }), fc.nat(), (sizeBytes, seed) => {
    const random = new Random(seed);
    const following = room()
      .bytes.subarray(sizeBytes, sizeBytes + 64)
      .fill(0xa5);
    const buffer = new SortBuffer(room(0, sizeBytes), 1);
    for (let round = 0; round < 2; round++) {
      const keys = Array.from({ length: 120 }, (_, number) => noise(random.between(0, 6), seed + number));
      const taken = recordsOf(keys).filter((record) => add(buffer, record));
      expect(taken.length).toBeLessThan(keys.length);
      expectDrained(buffer, taken, 1);
    }
    expect(following.every((byte) => byte === 0xa5)).toBe(true);
  });
  fc.assert(property, { numRuns: 60 });
});
