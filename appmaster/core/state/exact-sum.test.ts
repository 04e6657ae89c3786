import fc from "fast-check";
import { expect, it } from "vitest";
import { ExactSum } from "./exact-sum.ts";

/** Each term is a whole number of these, so that BigInt can add them exactly. */
const UNIT = 2 ** -100;

/** Terms of one or two bits make the ties that wide ones almost never do. */
const digits = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.maxSafeInteger());
const shift = fc.oneof(fc.constantFrom(0, 53, 54, 106, 107, 160), fc.nat(200));
const terms = fc.array(fc.tuple(digits, shift).map(([whole, by]) => BigInt(whole) << BigInt(by)));

function sumOf(values) {
  const sum = new ExactSum();
  for (const value of values) sum.add(value);
  return sum.value;
}

const asDouble = (units) => Number(units) * UNIT;
const exactSumOf = (all) => asDouble(all.reduce((sum, units) => sum + units, 0n));

it("gives the double nearest to the exact sum", () => {
  fc.assert(
    fc.property(terms, (all) => sumOf(all.map(asDouble)) === exactSumOf(all)),
    { numRuns: 1000 },
  );
});

it("keeps no trace of terms that are taken out again", () => {
  fc.assert(
    fc.property(terms, terms, (kept, passing) => {
      const all = [...passing, ...kept, ...passing.map((units) => -units)];
      return sumOf(all.map(asDouble)) === exactSumOf(kept);
    }),
  );
});

it("lets the smallest term decide a tie", () => {
  expect(sumOf([2 ** 53, 1])).toBe(2 ** 53);
  expect(sumOf([2 ** 53, 1, UNIT])).toBe(2 ** 53 + 2);
  expect(sumOf([2 ** 53 + 2, 1, -UNIT])).toBe(2 ** 53 + 2);
});

it("is not finite once it has overflowed", () => {
  expect(Number.isFinite(sumOf([Number.MAX_VALUE, Number.MAX_VALUE, -Number.MAX_VALUE]))).toBe(false);
});
