import { expect, it } from "vitest";
import { findSkew } from "./skew.ts";

const reducer = (task, more = {}) => ({
  role: "reduce",
  task,
  number: 0,
  outcome: "succeeded",
  startMs: 0,
  endMs: 200,
  bytes: 500,
  records: 50,
  ...more,
});
const usual = (more = {}) => [0, 1, 2, 3].map((task) => reducer(task, more));
const measuresOf = (...others) =>
  findSkew([...usual(), ...others]).map(({ task, excesses }) => [
    task,
    ...excesses.map(({ measure }) => measure),
  ]);

it.each([
  [{ bytes: 100_000 }, [[4, "bytes"]]],
  [{ records: 3650 }, [[4, "records"]]],
  [{ endMs: 11_000 }, [[4, "workMs"]]],
  [{ endMs: 11_000, outcome: "running", bytes: undefined, records: undefined }, [[4, "workMs"]]],
  [{ bytes: 30_000, records: 500, endMs: 2000 }, []],
  [{ endMs: 11_000, waitedMs: 10_900 }, []],
  [{ endMs: 11_000, isRestore: true }, []],
  [{ endMs: 11_000, outcome: "failed" }, []],
  [{ endMs: 11_000, role: "map" }, []],
])("judges a reducer with %j", (more, expected) => {
  expect(measuresOf(reducer(4, more))).toEqual(expected);
});

it("names a task once, and not at all if its backup was quick", () => {
  const slow = reducer(4, { outcome: "running", endMs: 11_000 });
  expect(measuresOf(slow, { ...slow, isBackup: true })).toEqual([[4, "workMs"]]);
  expect(measuresOf({ ...slow, outcome: "killed" }, reducer(4, { isBackup: true }))).toEqual([]);
});

it("judges by bytes before any reducer has finished", () => {
  const running = { outcome: "running" };
  const all = [...usual(running), reducer(4, { ...running, bytes: 100_000, endMs: 11_000 })];
  expect(findSkew(all)).toMatchObject([{ task: 4, isUnfinished: true, excesses: [{ measure: "bytes" }] }]);
});

it("keeps the latest skewed round of each step, with only the keys that are hot", () => {
  const hotKeys = [
    { key: '"hot"', records: 3600 },
    { key: '"warm"', records: 70 },
  ];
  const stage = (step, round) => [
    ...usual({ step, round }),
    reducer(4, { step, round, records: 4000, hotKeys }),
  ];
  const all = [...stage("links"), ...stage("rank", 0), ...stage("rank", 1), ...usual({ step: "top" })];
  expect(findSkew(all)).toMatchObject([
    { step: "links", hotKeys: [hotKeys[0]] },
    { step: "rank", round: 1 },
  ]);
});
