import fc from "fast-check";
import { expect, it } from "vitest";
import { Block } from "../encoding/block.ts";
import { byRanges } from "./total-order.ts";

const stem = fc.constantFrom([], [5], [5, 1, 1, 1, 1, 1]);
const rest = fc.array(fc.constantFrom(0, 1, 5, 254, 255), { maxLength: 3 });

it("sends a key to the part that follows the last cut which is not above it", () => {
  const keys = fc.array(fc.tuple(stem, rest), { size: "medium" });
  const property = fc.property(stem, fc.array(rest), keys, (shared, rests, parts) => {
    const cuts = rests.map((bytes) => Buffer.from([...shared, ...bytes])).sort(Buffer.compare);
    const partition = byRanges({}, cuts);
    for (const key of [...cuts, ...parts.map((part) => Buffer.from(part.flat()))]) {
      const withValue = new Block(Buffer.concat([key, Buffer.from([1, 255])]));
      expect(partition(withValue, key.length)).toBe(cuts.filter((cut) => cut.compare(key) <= 0).length);
    }
  });
  fc.assert(property, { numRuns: 500 });
});
