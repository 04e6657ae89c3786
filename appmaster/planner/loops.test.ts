import { expect, it } from "vitest";
import { verdictOn } from "./loops.ts";

const loop = { name: "rank", maxRounds: 3, while: "delta", above: 1 };

it("runs exactly maxRounds without a counter", () => {
  const verdicts = [0, 1, 2].map((round) => verdictOn({ ...loop, while: undefined }, round, []));
  expect(verdicts).toEqual([{ goesOn: true }, { goesOn: true }, { goesOn: false }]);
});

it("goes on while the counter's sum over the round's steps is above the bound", () => {
  const delta = ["delta", 1];
  expect(verdictOn(loop, 0, [delta, ["other", 9]])).toEqual({ goesOn: false });
  expect(verdictOn(loop, 0, [delta, delta])).toEqual({ goesOn: true });
});

it("warns when it stops at maxRounds, but only if the counter is still high", () => {
  expect(verdictOn(loop, 2, [["delta", 1]])).toEqual({ goesOn: false });
  expect(verdictOn(loop, 2, [["delta", 5]])).toEqual({
    goesOn: false,
    warning: expect.stringContaining('rank stopped after its 3 rounds with "delta" at 5'),
  });
});

it("warns of a counter that was never counted, but only in round 0", () => {
  expect(verdictOn(loop, 0, []).warning).toContain('never counted "delta"');
  expect(verdictOn(loop, 1, [])).toEqual({ goesOn: false });
});
