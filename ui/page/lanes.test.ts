import { expect, it } from "vitest";
import { lanesOf } from "./lanes.ts";

it("gives attempts that share a pod at one time a lane each, so that none hides another", () => {
  const spans = [
    ["map-10", 0, 5],
    ["map-2", 0, 9],
    ["map-2", 1, 4],
    ["map-2", 4, 12],
    ["map-2", 9, 11],
  ];
  const attempts = spans.map(([pod, startMs, endMs], task) => ({ pod, startMs, endMs, task }));
  const lanes = lanesOf({ attempts }).map((lane) => [lane.pod, ...lane.attempts.map(({ task }) => task)]);
  expect(lanes).toEqual([
    ["map-2", 1, 4],
    ["map-2", 2, 3],
    ["map-10", 0],
  ]);
});
