import { expect, it } from "vitest";
import { contender, starvedOf } from "../../test/harness/operator-facts.ts";
import { Reclaimer } from "./reclaim.ts";

const taker = contender("taker", starvedOf("Quota"));
const large = contender("large", { runningWorkers: 12 });

it("takes ever more from the largest job, up to half, and only once in a stall", () => {
  const reclaimer = new Reclaimer();
  const limitAt = (seconds) => reclaimer.limits([taker, large], 1000 * seconds).get("large");
  expect([14, 15, 25, 35, 45, 75, 200].map(limitAt)).toEqual([undefined, 10, 8, 6, 6, undefined, undefined]);
});

it("keeps the other jobs of the room from growing meanwhile", () => {
  const jobs = [taker, large, contender("small", { runningWorkers: 3 })];
  expect(Object.fromEntries(new Reclaimer().limits(jobs, 15_000))).toEqual({ large: 10, small: 3 });
});

it.each([{ priority: 1 }, { namespace: "red" }, { runningWorkers: 2 }])("spares a job with %j", (fields) => {
  expect(new Reclaimer().limits([taker, { ...large, ...fields }], 15_000).size).toBe(0);
});
