import { expect, it } from "vitest";
import { Bounds } from "./bounds.ts";

it.each([
  [
    [3, -(2n ** 60n), 5],
    [-(2n ** 60n), 5],
  ],
  [[0], [-0, 0]],
  [[1, Number.NaN, 2], undefined],
  [[Number.NaN, 1], undefined],
  [["😀", "\uff21", "é"].map((text) => Buffer.from(text)), ["é", "😀"].map((text) => Buffer.from(text))],
])("bounds %o by %o", (values, range) => {
  const bounds = new Bounds();
  for (const value of values) bounds.add(value);
  expect(bounds.range).toEqual(range);
});
