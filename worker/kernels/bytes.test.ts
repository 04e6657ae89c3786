import fc from "fast-check";
import { expect, it } from "vitest";
import { EDGE_LENGTHS, noise, placeEither, surroundings } from "../../test/harness/kernels.ts";
import { commonLength, copyBytes } from "../engine/encoding/block.ts";
import { hashBytes } from "../engine/sort/partition.ts";

const around = surroundings(0, 0x80, 0xff);
const spot = fc.record({ around, isInside: fc.constantFrom(true, true, true, false) });

function placeAt(data, { around, isInside }, roomNumber = 0) {
  return placeEither(data, around, isInside, roomNumber);
}

it("copies a run of any length, and writes nothing beside it", () => {
  const property = fc.property(fc.integer(), spot, spot, (seed, fromSpot, toSpot) => {
    for (const length of EDGE_LENGTHS) {
      const data = noise(length, seed);
      const from = placeAt(data, fromSpot, 0);
      const to = placeAt(Buffer.alloc(length, 1), toSpot, 1);
      const expected = Buffer.from(to.block.bytes);
      expected.set(data, to.start);
      copyBytes(from.block, from.start, from.end, to.block, to.start);
      expect(to.block.bytes.equals(expected), `${length} bytes`).toBe(true);
    }
  });
  fc.assert(property, { numRuns: 20 });
});

it("finds the first byte that differs, and looks no further than its limit", () => {
  const length = fc.nat(70);
  const property = fc.property(length, length, fc.nat(7), spot, spot, (limit, changed, bit, aSpot, bSpot) => {
    const data = noise(limit, changed);
    const other = data.map((byte, at) => (at === changed ? byte ^ (1 << bit) : byte));
    const a = placeAt(data, aSpot, 0);
    const b = placeAt(other, bSpot, 1);
    expect(commonLength(a.block, a.start, b.block, b.start, limit)).toBe(Math.min(changed, limit));
  });
  fc.assert(property, { numRuns: 2000 });
});

it("hashes as Hadoop does, a signed byte at a time", () => {
  const property = fc.property(fc.integer(), spot, (seed, at) => {
    for (const length of EDGE_LENGTHS) {
      const data = noise(length, seed);
      const { block, start, end } = placeAt(data, at);
      const expected = new Int8Array(data).reduce((hash, byte) => (31 * hash + byte) | 0, seed);
      expect(hashBytes(block, start, end, seed), `${length} bytes`).toBe(expected);
    }
  });
  fc.assert(property, { numRuns: 12 });
});
