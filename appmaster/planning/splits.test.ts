import fc from "fast-check";
import { expect, it } from "vitest";
import { planSplits, splitSize } from "./splits.ts";

it("covers every byte once and in order, in splits of about the given size", () => {
  const property = fc.property(
    fc.array(fc.nat(300)),
    fc.integer({ min: 1, max: 200 }),
    (sizes, splitBytes) => {
      const splits = planSplits(sizes, splitBytes);
      const covered = splits
        .flat()
        .flatMap(([file, start, end]) => range(start, end).map((at) => `${file}:${at}`));
      expect(covered).toEqual(sizes.flatMap((size, file) => range(0, size).map((at) => `${file}:${at}`)));
      for (const split of splits) expect(splitSize(split)).toBeLessThanOrEqual(1.1 * splitBytes);
    },
  );
  fc.assert(property);
});

it("lets small files share a split", () => {
  expect(planSplits([30, 30, 30, 30], 100).map((split) => split.length)).toEqual([3, 1]);
});

it("refuses a split size that would make over a million tasks", () => {
  expect(() => planSplits([2 ** 40], 1)).toThrow("Raise map.splitSize");
});

function range(start, end) {
  return Array.from({ length: end - start }, (_, i) => start + i);
}
