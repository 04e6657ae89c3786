import { expect, it } from "vitest";
import { MOVES, moved } from "./zoom.ts";

const WHOLE = { fromMs: 0, toMs: 1000, fromLane: 0, toLane: 40 };

it.each([
  ["+", [250, 750, 10, 30]],
  ["+ +", [375, 625, 12, 29]],
  ["+ ArrowRight ArrowUp", [375, 875, 5, 25]],
  ["+ ArrowLeft ArrowLeft ArrowLeft", [0, 500, 10, 30]],
  ["+ ArrowDown -", undefined],
  ["+ + 0", undefined],
  ["ArrowRight", undefined],
])("the keys %s lead to %j", (keys, expected) => {
  const view = keys.split(" ").reduce((from, key) => moved(from ?? WHOLE, WHOLE, MOVES[key], 17), undefined);
  expect(view && Object.values(view)).toEqual(expected);
});
