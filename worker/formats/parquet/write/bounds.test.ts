import fc from "fast-check";
import { expect, it } from "vitest";
import { Bounds } from "./bounds.ts";

function boundsOf([first, ...others]) {
  const bounds = new Bounds();
  for (const batch of [[first], [], others]) bounds.add(batch);
  return bounds.range;
}

it("gives strings no bounds, or those of their bytes", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "\uff21", "😀"), maxLength: 2 });
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (values) => {
    const sorted = values.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    expect([undefined, [sorted[0], sorted.at(-1)]]).toContainEqual(boundsOf(values));
  });
  fc.assert(property, { numRuns: 300 });
  expect(boundsOf(["b", "é", "a", "b😀"])).toEqual(["a", "é"]);
});

it.each([
  [
    [3, -(2n ** 60n), 5],
    [-(2n ** 60n), 5],
  ],
  [[0], [-0, 0]],
  [[1, Number.NaN, 2], undefined],
  [[Number.NaN, 1], undefined],
])("bounds %o by %o", (values, bounds) => {
  expect(boundsOf(values)).toEqual(bounds);
});
