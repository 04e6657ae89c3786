import fc from "fast-check";
import { expect, it } from "vitest";
import { encodeRecords, readBatches, room, sortedByKey, tyingKey } from "../../test/harness/kernels.ts";
import { BATCH_BYTES } from "../engine/encoding/batch.ts";
import { Block } from "../engine/encoding/block.ts";
import { Merger } from "../engine/merge/merger.ts";

/**
 * Gives records a few at a time, as a file's cursor does: each batch overwrites the last in one window, and a record that
 * is too large for the window comes alone and outside the kernels' memory.
 */
function streamOf(records, window, batchRecords) {
  const waiting = records.map((record) => encodeRecords([record]));
  const nextBatch = () => {
    window.bytes.fill(0xa5);
    if (waiting.length === 0) return undefined;
    let end = 0;
    for (let count = 0; count < batchRecords && end + waiting[0]?.length <= window.bytes.length; count++)
      end += waiting.shift().copy(window.bytes, end);
    if (end > 0) return { block: window, start: 0, end };
    const alone = waiting.shift();
    return { block: new Block(alone), start: 0, end: alone.length };
  };
  return { nextBatch };
}

/** Each value starts with its record's place, so that a change of order among equal keys shows. */
function expectMerged(unsortedRuns, windowBytes, batchRecords) {
  const runs = unsortedRuns.map((run, runNumber) => {
    const records = run.map(({ key, paddingBytes = 0 }, number) => ({
      key,
      value: Buffer.concat([Buffer.of(runNumber, number), Buffer.alloc(paddingBytes)]),
    }));
    return sortedByKey(records);
  });
  const windowOf = (number) => room().slice(number * windowBytes, (number + 1) * windowBytes);
  const merged = readBatches(
    new Merger(runs.map((run, number) => streamOf(run, windowOf(number), batchRecords))),
  );
  const expected = sortedByKey(runs.flat());
  expect(merged.records).toBe(expected.length);
  expect(merged.bytes.equals(encodeRecords(expected))).toBe(true);
}

const batchRecords = fc.integer({ min: 1, max: 8 });
const runs = fc.array(fc.array(fc.record({ key: tyingKey })), { maxLength: 18, size: "max" });

it("merges any number of runs, and gives equal keys in the order of their runs", () => {
  const property = fc.property(runs, batchRecords, (chosen, count) => expectMerged(chosen, 4096, count));
  fc.assert(property, { numRuns: 150 });
});

it("merges records that are too large for their windows with those that are not", () => {
  const record = fc.record({ key: tyingKey, paddingBytes: fc.constantFrom(0, 400) });
  const mixedRuns = fc.array(fc.array(record), { maxLength: 8 });
  const property = fc.property(mixedRuns, fc.constantFrom(1, 20, 350), batchRecords, expectMerged);
  fc.assert(property, { numRuns: 200 });
});

it("gives records that fill a batch, or are larger than one", () => {
  const nearlyFull = fc.integer({ min: BATCH_BYTES - 10, max: BATCH_BYTES });
  const record = fc.record({
    key: fc.nat(2).map((byte) => Buffer.of(byte)),
    paddingBytes: fc.oneof(fc.nat(9), fc.constant(BATCH_BYTES / 2), nearlyFull),
  });
  const largeRuns = fc.array(fc.array(record, { maxLength: 4 }), { maxLength: 3 });
  const windowBytes = fc.constantFrom(BATCH_BYTES, 2 * BATCH_BYTES);
  fc.assert(fc.property(largeRuns, windowBytes, batchRecords, expectMerged), { numRuns: 60 });
});
