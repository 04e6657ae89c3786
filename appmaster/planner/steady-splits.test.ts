import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../../test/harness/random.ts";
import { splitSize } from "./splits.ts";
import { planSteadySplits } from "./steady-splits.ts";

const SPLIT_BYTES = 100;
const splitsOf = (files) => planSteadySplits(files, SPLIT_BYTES, (place) => files[place].path);
const named = (files) =>
  splitsOf(files).map((split) => split.map(([file, start]) => `${files[file].path}@${start}`).join());

it("reads each byte once and in order, in splits that fit", () => {
  const file = fc.record({ sizeBytes: fc.nat(350), standsAlone: fc.constantFrom(false, false, true) });
  fc.assert(
    fc.property(fc.array(file, { maxLength: 40 }), (given) => {
      const files = given.map((each, place) => ({ ...each, path: `f${place}` }));
      const splits = splitsOf(files);
      const read = files.map(() => 0);
      let last = 0;
      for (const [number, start, end] of splits.flat()) {
        expect([number >= last, start]).toEqual([true, read[number]]);
        read[number] = end;
        last = number;
      }
      expect(read).toEqual(files.map(({ sizeBytes }) => sizeBytes));
      for (const split of splits.filter(({ length }) => length > 1)) {
        expect(splitSize(split)).toBeLessThanOrEqual(SPLIT_BYTES);
        expect(split.filter(([number]) => files[number].standsAlone)).toEqual([]);
      }
    }),
  );
});

it("changes few splits for one new file, wherever it falls, and fills them to a third at least", () => {
  const random = new Random(1);
  const files = Array.from({ length: 600 }, (_, i) => ({ path: `f${i}`, sizeBytes: random.between(1, 20) }));
  const before = new Set(named(files));
  const changes = Array.from({ length: 60 }, (_, i) => {
    const grown = files.toSpliced(10 * i, 0, { path: `new${i}`, sizeBytes: 10 });
    return named(grown).filter((split) => !before.has(split)).length;
  });
  expect(Math.max(...changes)).toBeLessThanOrEqual(4);
  expect(before.size).toBeLessThan((3 * 600 * 10.5) / SPLIT_BYTES);
});
