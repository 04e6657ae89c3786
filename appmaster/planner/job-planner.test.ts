import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { poolsOf } from "../../platform/pools.ts";
import { stageId } from "../../platform/task-names.ts";
import { sketchJob } from "../../test/harness/job-scene.ts";
import { planJob } from "./job-planner.ts";

/** Each group by the id of its first stage. `summaries` has what is to come of some, by the same ids. */
function groupsOf(sketch, summaries = {}) {
  const { spec, plan } = sketchJob(sketch);
  const planner = planJob(spec, plan, poolsOf(spec), () => {});
  const groups = {};
  for (let next = planner.next(); !next.done; ) {
    const id = stageId(next.value.stages[0].place);
    groups[id] = next.value;
    next = planner.next({ counters: [], partBytes: [10], answers: [], ...summaries[id] });
  }
  return groups;
}

const partsOf = ({ stages }) => stages[0].tasks.map(({ part }) => part && `${part.stage} as ${part.name}`);
const outputsOf = ({ stages }) => stages.map(({ output }) => output);

const pageRank = [
  { name: "links" },
  { name: "seed" },
  { name: "spread", from: ["seed", "links"] },
  { name: "rank", repeat: { since: "spread", while: "delta", maxRounds: 9 } },
  { name: "top" },
];
const twoRounds = { "spread.0.map": { counters: [["delta", 1]] } };

it("runs steps in order and a loop until its counter settles, and lets only the last step write", () => {
  const groups = groupsOf({ steps: pageRank }, twoRounds);
  expect(Object.keys(groups).join(" ")).toBe(
    "links.map seed.map spread.0.map rank.0.map spread.1.map rank.1.map top.map",
  );
  expect(outputsOf(groups["rank.1.map"])).toEqual(["shuffle", "records"]);
  expect(outputsOf(groups["top.map"])).toEqual(["shuffle", "parts"]);
});

it("puts the loop's result in the place of what it replaces, under that name", () => {
  const groups = groupsOf({ steps: pageRank }, twoRounds);
  expect(partsOf(groups["spread.0.map"])).toEqual(["seed.reduce as seed", "links.reduce as links"]);
  expect(partsOf(groups["spread.1.map"])).toEqual(["rank.0.reduce as seed", "links.reduce as links"]);
  expect(partsOf(groups["top.map"])).toEqual(["rank.1.reduce as rank"]);
});

it("keeps only the results that may still be read", () => {
  const groups = groupsOf({ steps: pageRank }, twoRounds);
  expect(groups["seed.map"].keeps).toEqual(["links.reduce"]);
  expect(groups["rank.1.map"].keeps.toSorted()).toEqual(["links.reduce", "rank.0.reduce", "spread.1.reduce"]);
  expect(groups["top.map"].keeps).toEqual(["rank.1.reduce"]);
});

it("shows each step the counters of every step's latest run", () => {
  const groups = groupsOf({ steps: pageRank }, twoRounds);
  const seenBy = (id) => Object.fromEntries(groups[id].config.counters);
  expect(seenBy("spread.1.map")).toEqual({ links: [], seed: [], spread: [["delta", 1]], rank: [], top: [] });
  expect(seenBy("rank.1.map").spread).toEqual([]);
});

it("replaces a broadcast, reads the rest again, and copies a last loop's result to the output", () => {
  const input = [
    { name: "points", path: "/points" },
    { name: "centres", path: "/centres" },
  ];
  const steps = [{ name: "move", broadcast: ["centres"], repeat: { maxRounds: 2, replaces: "centres" } }];
  const groups = groupsOf({ input, steps });
  expect(groups["move.0.map"].broadcasts).toEqual([{ name: "centres", input: 1, ranges: [[1, 0, 100]] }]);
  expect(groups["move.1.map"].broadcasts).toEqual([{ name: "centres", stage: "move.0.reduce" }]);
  expect(groups["move.1.map"].stages[0].tasks).toMatchObject([{ ranges: [[0, 0, 100]] }]);
  expect(partsOf(groups["move.output"])).toEqual(["move.1.reduce as move"]);
  expect(outputsOf(groups["move.output"])).toEqual(["parts"]);
});

it("ends with the step that it is to run until, after the whole loop if it is in one", () => {
  expect(Object.keys(groupsOf({ steps: pageRank, until: 1 }))).toEqual(["links.map", "seed.map"]);
  const groups = groupsOf({ steps: pageRank, until: 2 }, twoRounds);
  expect(Object.keys(groups).slice(-2)).toEqual(["rank.1.map", "rank.output"]);
  expect(partsOf(groups["rank.output"])).toEqual(["spread.1.reduce as spread"]);
});

it("asks a worker for the steps' functions, and refuses a clash before any step runs", () => {
  const sketch = { exports: ["b"], steps: [{ name: "a" }, { name: "b", sort: { total: true } }] };
  const exporting = (name) => ({ exports: { answers: [JSON.stringify([[name]])] } });
  expect(Object.keys(groupsOf(sketch, exporting("map")))).toEqual(["exports", "a.map", "b.map"]);
  expect(() => groupsOf(sketch, exporting("partition"))).toThrow("The step b cannot have both");
});

it("refuses a broadcast of too many parts", () => {
  const steps = [{ name: "a" }, { name: "b" }, { name: "c", broadcast: ["a"] }];
  const summaries = { "a.map": { partBytes: Array(LIMITS.broadcastParts + 1).fill(0) } };
  expect(() => groupsOf({ steps }, summaries)).toThrow("The broadcast a has more than");
});
