import fc from "fast-check";
import { createXXHash64 } from "hash-wasm";
import { expect, it } from "vitest";
import { EDGE_LENGTHS, noise, placeEither, surroundings } from "../../test/harness/kernels.ts";
import { Checksum } from "../engine/checksum.ts";

const reference = await createXXHash64();
const around = surroundings(0, 0x80, 0xff);

function lowHalfOfXxh64(bytes) {
  return Number.parseInt(reference.init().update(bytes).digest().slice(8), 16);
}

function add(checksum, data, filling, isInside) {
  const { block, start, end } = placeEither(data, filling, isInside);
  checksum.add(block, start, end);
}

it("is the low half of XXH64 at any length", () => {
  const property = fc.property(fc.integer(), around, fc.boolean(), (seed, filling, isInside) => {
    for (const length of EDGE_LENGTHS) {
      const data = noise(length, seed);
      const checksum = new Checksum();
      add(checksum, data, filling, isInside);
      expect(checksum.value, `${length} bytes`).toBe(lowHalfOfXxh64(data));
    }
  });
  fc.assert(property, { numRuns: 10 });
});

it("is right after each piece, while two checksums take turns", () => {
  const piece = fc.record({ turn: fc.nat(1), length: fc.nat(100), isInside: fc.boolean() });
  const property = fc.property(fc.array(piece, { maxLength: 20 }), around, (pieces, filling) => {
    const checksums = [new Checksum(), new Checksum()];
    const added = [[], []];
    for (const [number, { turn, length, isInside }] of pieces.entries()) {
      const data = noise(length, number);
      added[turn].push(data);
      add(checksums[turn], data, filling, isInside);
      expect(checksums[turn].value).toBe(lowHalfOfXxh64(Buffer.concat(added[turn])));
    }
  });
  fc.assert(property, { numRuns: 300 });
});
