import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("asks for as many pods as have work, within the limits", () => {
  expect(new JobScene({ maps: 5, map: { tasksPerPod: 2 } }).pods).toHaveLength(3);
  expect(new JobScene({ maps: 5, limits: { map: 4 } }).pods).toHaveLength(4);
  expect(new JobScene({ maps: 5, limits: { total: 2 } }).pods).toHaveLength(2);
});

it("withdraws a request whose task another pod has taken", () => {
  const job = new JobScene({ maps: 2, reduce: { tasks: 0 } });
  job.start("map-1-0");
  job.finish("map-0");
  expect(job.pods).toEqual(["map-1-0"]);
});

it("lets a pod go on starting while a later step may want it", () => {
  const job = new JobScene({ maps: 2, reduce: { tasks: 0 }, steps: [{ name: "a" }, { name: "b" }] });
  job.start("map-1-0");
  job.finish("a.map-0");
  expect(job.pods).toEqual(["map-1-0", "map-1-1"]);
  job.pass(30_000);
  expect(job.pods).toEqual(["map-1-0"]);
});

it("releases a pod that has had nothing to run or serve for half a minute", () => {
  const job = new JobScene({ maps: 2, reduce: { tasks: 0 } });
  job.startPods();
  job.finish("map-0");
  job.pass(29_000);
  expect(job.pods).toEqual(["map-1-0", "map-1-1"]);
  job.pass(1000);
  expect(job.pods).toEqual(["map-1-1"]);
});

it("sheds the pod with the least work done when a limit is lowered", () => {
  const job = new JobScene({ maps: 3 });
  job.startPods();
  job.report("map-0", { fraction: 0.5 });
  job.report("map-2", { fraction: 0.5 });
  job.limit({ map: 2 });
  expect(job.pods).toEqual(["map-1-0", "map-1-2"]);
});

it("sheds its requests, and then the pods on the node that another job needs, whatever they have done", () => {
  const job = new JobScene({ maps: 3 });
  job.start("map-1-0", "needed");
  job.start("map-1-1", "other");
  job.report("map-0", { fraction: 0.5 });
  job.limit({ total: 2 }, ["needed"]);
  expect(job.pods).toEqual(["map-1-0", "map-1-1"]);
  job.limit({ total: 1 }, ["needed"]);
  expect(job.pods).toEqual(["map-1-1"]);
});

it("replaces the pods on a node where three tasks have failed", () => {
  const job = new JobScene({ maps: 5, map: { tasksPerPod: 2 }, reduce: { tasks: 0 } });
  job.start("map-1-0", "bad");
  job.start("map-1-1", "bad");
  job.start("map-1-2", "good");
  for (const task of ["map-0", "map-2", "map-3"]) job.fail(task);
  expect(job.machine.state.avoidNodes).toEqual([]);
  job.lose("map-1-2");
  job.start("map-1-3", "third");
  expect(job.machine.state.avoidNodes).toEqual(["bad"]);
  expect(job.notes).toContain("released map-1-0: tasks keep failing on bad");
  expect(job.notes).toContain("released map-1-1: tasks keep failing on bad");
});

it("gives a pod's place to a step with other settings, once its results are copied", () => {
  const steps = [{ name: "a" }, { name: "b", image: "other" }];
  const job = new JobScene({ steps, reduce: { tasks: 0 }, limits: { map: 1 } });
  job.startPods();
  job.finish("a.map-0");
  job.pass(1000);
  expect(job.pods).toEqual(["map-1-0"]);
  job.copy("map-1-0");
  expect(job.pods).toEqual(["map-1-1-s1"]);
  job.startPods();
  expect(job.running).toEqual(["b.map-0 on map-1-1-s1"]);
});
