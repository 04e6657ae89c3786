import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

const loop = { steps: [{ name: "a", repeat: { while: "delta", maxRounds: 9 } }], reduce: { tasks: 0 } };
const delta = (value) => ({
  counters: [
    ["user", "delta", value],
    ["other", "delta", 100],
  ],
});

it("plans the next round only when all tasks have results, from the sum of their user counters", () => {
  const job = new JobScene({ ...loop, maps: 2 });
  job.startPods();
  job.finish("a.0.map-0", delta(0.25));
  expect(job.running).toEqual(["a.0.map-1 on map-1-1"]);
  job.finish("a.0.map-1", delta(0.5));
  expect(job.journal.at(-1)).toMatchObject({ type: "concluded", summary: { partBytes: [10, 10] } });
  expect(job.attempt("a.1.map-0").group.counters).toEqual([["a", [["delta", 0.75]]]]);
});

it("stands by a decision, even if a task behind it counts otherwise when it runs again", () => {
  const job = new JobScene(loop);
  job.startPods();
  job.finish("a.0.map-0", delta(1));
  job.lose("map-1-0");
  job.startPods();
  job.finish("a.0.map-0", delta(0));
  expect(job.attempt("a.1.map-0").group.counters).toEqual([["a", [["delta", 1]]]]);
});

it("fails the job for the planner's own reason", () => {
  const job = new JobScene({ exports: ["combine"], map: { combineCommand: ["cat"] } });
  expect(job.failure.reason).toBe("InvalidSpec");
});

it("commits the last group's parts once it is sealed and has leave", () => {
  const job = new JobScene({ reduce: { tasks: 0 } });
  const parts = [{ name: "part-00000", sizeBytes: 1, version: "1", handle: "handle" }];
  job.startPods();
  job.finish("map-0", { parts });
  job.step({ type: "sealed" });
  expect(job.machine.state).toMatchObject({ stage: "ready", pods: [] });
  expect(job.effects).not.toContainEqual({ type: "commit", parts });
  job.grantCommit();
  expect(job.effects).toContainEqual({ type: "commit", parts });
});

it("asks again in a later round for the map pods that had to make room", () => {
  const steps = [{ name: "a", repeat: { maxRounds: 9 } }];
  const job = new JobScene({ maps: 4, reduce: { resources: { requests: { cpu: "2" } }, tasks: 4 }, steps });
  job.startPods();
  for (const i of [0, 1, 2, 3]) job.finish(`a.0.map-${i}`);
  for (const i of [0, 1, 2, 3]) job.see(`reduce-1-${i}`, "crowded");
  job.pass(35_000);
  job.runUntil("a.2.map");
  expect(job.running.length).toBeLessThan(4);
  job.pass(300_000);
  job.runUntil("a.8.map");
  expect(job.running).toHaveLength(4);
});
