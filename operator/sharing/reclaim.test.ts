import { expect, it } from "vitest";
import { contender, starvedOf } from "../../test/harness/operator-facts.ts";
import { Reclaimer } from "./reclaim.ts";

const taker = contender("taker", starvedOf("Quota"));
const large = contender("large", { runningWorkers: 12 });
const small = contender("small", { runningWorkers: 3 });

const helps = (_taker, _shortage, _giver, { most }) => ({ workers: most, nodes: [] });
const limitsAt = (seconds, jobs, appraise = helps, reclaimer = new Reclaimer()) =>
  Object.fromEntries(
    [...reclaimer.limits(jobs, appraise, 1000 * seconds)].map(([uid, { podLimit }]) => [uid, podLimit]),
  );

it("takes ever more from the largest job, up to half, and only once in a stall", () => {
  const reclaimer = new Reclaimer();
  const limitAt = (seconds) => limitsAt(seconds, [taker, large], helps, reclaimer).large;
  expect([14, 15, 25, 35, 45, 75, 200].map(limitAt)).toEqual([undefined, 10, 8, 6, 6, undefined, undefined]);
});

it("keeps the other jobs of the room from growing meanwhile", () => {
  expect(limitsAt(15, [taker, large, small])).toEqual({ large: 10, small: 3 });
});

it.each([{ priority: 1 }, { namespace: "red" }, { runningWorkers: 2 }])("spares a job with %j", (fields) => {
  expect(limitsAt(15, [taker, { ...large, ...fields }])).toEqual({});
});

it("limits nobody while nobody can help, and then takes from the job that can, as much as helps", () => {
  const reclaimer = new Reclaimer();
  const jobs = [taker, large, small];
  expect(limitsAt(15, jobs, () => undefined, reclaimer)).toEqual({});
  const onlySmall = (_taker, _shortage, giver) =>
    giver === small ? { workers: 1, nodes: ["a"] } : undefined;
  expect(Object.fromEntries(reclaimer.limits(jobs, onlySmall, 100_000))).toEqual({
    large: { podLimit: 12, vacate: [] },
    small: { podLimit: 2, vacate: ["a"] },
  });
});

it("takes no more once the taker's pods have room and are starting", () => {
  const reclaimer = new Reclaimer();
  limitsAt(15, [taker, large], helps, reclaimer);
  expect(limitsAt(45, [{ ...taker, starved: undefined }, large], helps, reclaimer)).toEqual({ large: 10 });
});

it("gives an autoscaler time to answer first", () => {
  const jobs = [contender("taker", starvedOf("Capacity")), large];
  expect([limitsAt(29, jobs), limitsAt(30, jobs)]).toEqual([{}, { large: 10 }]);
});
