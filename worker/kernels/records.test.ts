import { closeSync, openSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Folder } from "../../test/harness/folder.ts";
import { encodeRecords, noise, place, readBatches, surroundings } from "../../test/harness/kernels.ts";
import { Checksum } from "../engine/checksum.ts";
import { Block } from "../engine/encoding/block.ts";
import { readSegment } from "../engine/merge/segment-cursor.ts";
import { kernels } from "./kernels.ts";

const folder = Folder.temporary();
const around = surroundings(0, 1, 0x80, 0xff);
/** A length takes a second byte from 128 on, and a third from 16,384 on. */
const length = fc.oneof(fc.nat(20), fc.constantFrom(127, 128, 129, 256, 16_383, 16_384, 16_385));
const pair = fc.record({
  key: length.map((size) => noise(size, 1)),
  value: length.map((size) => noise(size, 2)),
});
const pairs = fc.array(pair, { maxLength: 5 });

function endsOf(chosen) {
  return chosen.map((_, last) => encodeRecords(chosen.slice(0, last + 1)).length);
}

/** The places in and beside the lengths of these records. */
function cutsOf(chosen) {
  const starts = [0, ...endsOf(chosen)];
  const keyEnds = chosen.map(({ key }, number) => starts[number] + key.length);
  const cuts = [...starts, ...keyEnds].flatMap((edge) =>
    [-1, 0, 1, 2, 3, 4, 5, 6].map((step) => edge + step),
  );
  return cuts.filter((cut) => cut >= 0 && cut <= starts.at(-1));
}

function readThroughWindow(bytes, windowBytes, filler) {
  const checksum = new Checksum();
  checksum.add(new Block(bytes), 0, bytes.length);
  const { block, start, end } = place(Buffer.alloc(windowBytes), { shift: 0, filler });
  const fd = openSync(folder.write({ segment: bytes }).at("segment"));
  try {
    const segment = { fd, offset: 0, sizeBytes: bytes.length, checksum: checksum.value };
    return readBatches(readSegment(segment, block.slice(start, end))).copies;
  } finally {
    closeSync(fd);
  }
}

function expectWholeRecords(chosen, windowBytes, filler) {
  const bytes = encodeRecords(chosen);
  const batches = readThroughWindow(bytes, windowBytes, filler);
  const batchEnds = batches.map((_, last) => Buffer.concat(batches.slice(0, last + 1)).length);
  expect(endsOf(chosen)).toEqual(expect.arrayContaining(batchEnds));
  expect(Buffer.concat(batches).equals(bytes)).toBe(true);
}

it("finds the end of the last whole record, whatever bytes follow the cut", () => {
  const property = fc.property(pairs, around, (chosen, filling) => {
    const bytes = encodeRecords(chosen);
    const ends = endsOf(chosen);
    const cuts = cutsOf(chosen);
    const found = cuts.map((cut) => {
      const { from, to } = place(bytes.subarray(0, cut), filling);
      return kernels.wholeRecordsEnd(from, to) - from;
    });
    expect(found).toEqual(cuts.map((cut) => ends.findLast((end) => end <= cut) ?? 0));
  });
  fc.assert(property, { numRuns: 200 });
});

it("stays within bytes that are damaged", () => {
  const damaged = fc.array(fc.constantFrom(0, 1, 2, 0x7f, 0x80, 0xff), { maxLength: 30 });
  const property = fc.property(damaged, around, (bytes, filling) => {
    const { from, to } = place(Buffer.from(bytes), filling);
    const end = kernels.wholeRecordsEnd(from, to);
    expect(end >= from && end <= to).toBe(true);
  });
  fc.assert(property, { numRuns: 1000 });
});

it("reads a file as whole records through a window of any size", () => {
  const property = fc.property(
    pairs,
    fc.integer({ min: 1, max: 300 }),
    around,
    (chosen, size, { filler }) => {
      expectWholeRecords(chosen, size, filler);
    },
  );
  fc.assert(property, { numRuns: 150 });
});

// The first byte of the length 128, followed by a zero, reads as the length 0.
it.each([
  ["the window", 6],
  ["the room for a record that is larger than the window", 3],
])("does not take a record for whole when %s ends inside its value's length", (_, windowBytes) => {
  expectWholeRecords([{ key: Buffer.from("four"), value: noise(128, 1) }], windowBytes, Buffer.of(0));
});
