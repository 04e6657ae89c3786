import { expect, it } from "vitest";
import { curveScaleOf } from "./curve.ts";

it.each([
  [[1, 0.01, 0.0001], 0.0001, [1, 0.5, 0]],
  [[1000, 10, 1, 0], 0, [1, 0.5, 0.25, 0]],
  [[8, 4, 0], 0, [1, 0.5, 0]],
  [[1000, -1000], 0, [1, 0]],
  [[0, 0], 0, [0, 0]],
])("places %j, with the threshold %d", (values, threshold, heights) => {
  const { heightOf } = curveScaleOf(values, threshold);
  expect(values.map(heightOf)).toEqual(heights.map((height) => expect.closeTo(height)));
});
