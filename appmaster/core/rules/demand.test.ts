import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

const chain = { steps: [{ name: "a" }, { name: "b" }, { name: "c" }], reduce: { tasks: 0 } };

it("starts reducers once a twentieth of the maps are done", () => {
  const job = new JobScene({ maps: 40, limits: { map: 1 } });
  job.startPods();
  job.finish("map-0");
  expect(job.pods).toEqual(["map-1-0"]);
  job.finish("map-1");
  expect(job.pods).toEqual(["map-1-0", "reduce-1-0"]);
});

it("runs no more tasks than maxPods times tasksPerPod", () => {
  const job = new JobScene({ maps: 9, map: { tasksPerPod: 2 }, limits: { map: 2 } });
  job.startPods();
  expect(job.running).toEqual([
    "map-0 on map-1-0",
    "map-1 on map-1-0",
    "map-2 on map-1-1",
    "map-3 on map-1-1",
  ]);
});

it("makes a lost result again from its inputs, as far back as they are gone", () => {
  const job = new JobScene(chain);
  job.runUntil("c.map");
  job.lose("map-1-0");
  job.startPods();
  expect(job.machine.state.doing).toBe("The workers are making lost results of the step a again.");
  for (const task of ["a.map-0", "b.map-0", "c.map-0"]) job.finish(task);
  expect(job.isSealed).toBe(true);
});

it("makes only the lost part again", () => {
  const job = new JobScene({ ...chain, maps: 2 });
  job.runUntil("b.map");
  job.lose("map-1-1");
  job.startPods();
  expect(job.running).toEqual(["a.map-1 on map-1-2", "b.map-0 on map-1-0"]);
});

it.each([
  [true, ["map-0 on map-1-1", "reduce-0 on reduce-1-0"]],
  [false, ["reduce-0 on reduce-1-0"]],
])("makes a lost map output again only while a reducer shuffles: %s", (isShuffling, running) => {
  const job = new JobScene({ maps: 2, reduce: { resources: { requests: { cpu: "2" } } } });
  job.runUntil("reduce");
  job.finish("map-1");
  job.report("reduce-0", { isShuffling });
  job.lose("map-1-0");
  expect(job.running).toEqual(running);
});
