import fc from "fast-check";
import { expect, it } from "vitest";
import { chooseCuts } from "./cut-points.ts";

function loadsOf(keys, parts, isFolded = false) {
  const cuts = chooseCuts([{ seen: keys.length, keys: keys.map((key) => btoa(key)) }], parts, isFolded);
  const loads = Array(parts).fill(0);
  for (const key of keys) loads[cuts.filter((cut) => cut.compare(Buffer.from(key)) <= 0).length]++;
  return loads;
}

const numbered = (length) => Array.from({ length }, (_, i) => `k${String(i).padStart(3, "0")}`);

it("gives a hot key a part, and spreads the others evenly over the rest", () => {
  const hot = Array(1000).fill("k099+");
  expect(loadsOf([...numbered(300), ...hot], 4)).toEqual([100, 1000, 100, 100]);
});

it("counts a key once where combine will fold it", () => {
  expect(loadsOf([...numbered(99), ...Array(50).fill("a")], 2, true)).toEqual([99, 50]);
});

it("leaves a part empty only if there are fewer keys than parts", () => {
  const keys = fc.array(fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 4 }));
  const property = fc.property(keys, fc.integer({ min: 1, max: 8 }), (given, parts) => {
    expect(loadsOf(given, parts).filter(Boolean)).toHaveLength(Math.min(new Set(given).size, parts));
  });
  fc.assert(property, { numRuns: 500 });
});
