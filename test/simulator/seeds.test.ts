import { expect, it } from "vitest";
import { simulate } from "./simulate.ts";

it("keeps every invariant through the faults of 60 seeds", async () => {
  for (let seed = 1; seed <= 60; seed++)
    await expect(simulate(seed), `npm run simulate -- replay ${seed}`).resolves.toBeDefined();
});

it("replays a seed exactly", async () => {
  const first = [];
  const second = [];
  await simulate(7, (line) => first.push(line));
  await simulate(7, (line) => second.push(line));
  expect(first.length).toBeGreaterThan(5);
  expect(second).toEqual(first);
});
