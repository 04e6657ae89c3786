import { expect, it } from "vitest";
import { contender, starvedOf } from "../../test/harness/operator-facts.ts";
import { chooseYielders } from "./yielding.ts";

const first = contender("a", starvedOf("Capacity"));
const second = contender("b", { ...starvedOf("Capacity"), namespace: "red" });
const yielders = (jobs, nowMs) => [...chooseYielders(jobs, nowMs).keys()];

it("sends back all starved jobs of a room but the most senior, whose name stays in its namespace", () => {
  expect([yielders([first, second], 29_999), yielders([first, second], 30_000)]).toEqual([[], ["b"]]);
  expect(chooseYielders([first, second], 30_000).get("b").message).toContain("a job in another namespace");
});

it("does not wait for an autoscaler where the quota is what is short", () => {
  const jobs = ["a", "b"].map((name) => contender(name, starvedOf("Quota")));
  expect([yielders(jobs, 1999), yielders(jobs, 2000)]).toEqual([[], ["b"]]);
});

it("has the most senior step aside in the end, but only if another job waits", () => {
  expect(chooseYielders([first, second], 120_000).get("a")).toMatchObject({ is: "yield", rests: true });
  expect(yielders([first], 120_000)).toEqual([]);
});

it("never sends back a job that commits", () => {
  expect(yielders([first, { ...second, isCommitting: true }], 30_000)).toEqual([]);
});
