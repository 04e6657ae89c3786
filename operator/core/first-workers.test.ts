import { expect, it } from "vitest";
import { SPEC } from "../../test/harness/operator-facts.ts";
import { firstWorkers } from "./first-workers.ts";

const large = { resources: { limits: { memory: "8Gi" } } };

it.each([
  [{}, []],
  [{ reduce: large }, ["reduce-3-0"]],
  [{ reduce: { ...large, tasks: 0 } }, []],
  [{ steps: [{ name: "a" }, { name: "b", image: "x" }, { name: "c", image: "x" }] }, ["map-3-0-s1"]],
  [{ steps: [{ name: "a" }, { name: "b", reduce: large }] }, ["reduce-3-0-s1"]],
  [{ reduce: large, steps: [{ name: "a", reduce: { tasks: 0 } }, { name: "b" }] }, ["reduce-3-0"]],
])("%j gets one map pod, after trials of %j", (fields, trials) => {
  expect(firstWorkers({ ...SPEC, ...fields }, 3)).toMatchObject([
    ...trials.map((name) => ({ name, isTrial: true })),
    { name: "map-3-0", role: "map", step: 0 },
  ]);
});
