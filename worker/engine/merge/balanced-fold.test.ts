import fc from "fast-check";
import { expect, it } from "vitest";
import { BalancedFold } from "./balanced-fold.ts";

const copying = (a, b) => a.concat(b);
const inPlace = (a, b) => {
  a.push(...b);
  return a;
};

/** Folds one list for each size, which holds its own place. */
function totalOf(balanced, sizes) {
  for (const [place, sizeBytes] of sizes.entries()) balanced.add([place], sizeBytes);
  return balanced.take();
}

it("keeps the order of each key's values, whatever their sizes", () => {
  const sizes = fc.array(fc.oneof(fc.nat(20), fc.nat(200_000)), {
    minLength: 1,
    maxLength: 200,
    size: "max",
  });
  const property = fc.property(fc.array(sizes), fc.constantFrom(copying, inPlace), (keys, fold) => {
    const balanced = new BalancedFold(fold);
    for (const each of keys) expect(totalOf(balanced, each)).toEqual([...each.keys()]);
  });
  fc.assert(property);
});

it.each([
  ["equal", () => 5],
  ["zero", () => 0],
  ["rising", (place) => place],
  ["falling", (place) => 4096 - place],
])("copies n log n elements when the sizes are %s", (_, sizeAt) => {
  const sizes = Array.from({ length: 4096 }, (_, place) => sizeAt(place));
  let copied = 0;
  const counting = (a, b) => {
    copied += a.length + b.length;
    return copying(a, b);
  };
  totalOf(new BalancedFold(counting), sizes);
  expect(copied).toBeLessThan(2 * sizes.length * Math.log2(sizes.length));
});

it("gives a.push(...b) no list that overflows the stack", () => {
  expect(totalOf(new BalancedFold(inPlace), new Array(600_000).fill(3))).toHaveLength(600_000);
});

it("balances a combine that returns its first argument, but copies a list in it", () => {
  let copied = 0;
  const balanced = new BalancedFold((a, b) => {
    copied += a.list.length + b.list.length;
    return Object.assign(a, { list: a.list.concat(b.list) });
  });
  const count = 50_000;
  for (let i = 0; i < count; i++) balanced.add({ list: [i] }, 12);
  expect(balanced.take().list).toHaveLength(count);
  expect(copied).toBeLessThan(2 * count * Math.log2(count));
});
