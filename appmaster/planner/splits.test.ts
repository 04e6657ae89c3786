import fc from "fast-check";
import { expect, it } from "vitest";
import { planSplits, splitSize } from "./splits.ts";

const sized = (sizes) => sizes.map((sizeBytes) => ({ sizeBytes }));

it("covers every byte once and in order, in splits of about the given size", () => {
  const property = fc.property(
    fc.array(fc.nat(300)),
    fc.integer({ min: 1, max: 200 }),
    (sizes, splitBytes) => {
      const splits = planSplits(sized(sizes), splitBytes);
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
  expect(planSplits(sized([30, 30, 30, 30]), 100).map((split) => split.length)).toEqual([3, 1]);
});

it("cuts a file only where it may, and gives one that stands alone splits of its own", () => {
  const files = [
    { sizeBytes: 500, cuts: [] },
    { sizeBytes: 1 },
    { sizeBytes: 9, cuts: [4], standsAlone: true },
  ];
  const splits = planSplits([...files, { sizeBytes: 0, standsAlone: true }, { sizeBytes: 1 }], 100);
  expect(splits.map(String)).toEqual(["0,0,500", "1,0,1", "2,0,4", "2,4,9", "3,0,0", "4,0,1"]);
});

it("refuses a split size that would make over a million tasks", () => {
  expect(() => planSplits(sized([2 ** 40]), 1)).toThrow("Raise map.splitSize");
});

function range(start, end) {
  return Array.from({ length: end - start }, (_, i) => start + i);
}
