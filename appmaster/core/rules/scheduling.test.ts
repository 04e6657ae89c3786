import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("requests pods beside the data, gives each its own maps first, and counts those", () => {
  const hosts = [["A.example"], ["A.example"], ["A.example"], ["10.0.0.2"], []];
  const job = new JobScene({ maps: 5, hosts, limits: { map: 3 } });
  const preferred = job.machine.state.pods.map(({ preferredHost }) => preferredHost);
  expect(preferred).toEqual(["A.example", "A.example", "10.0.0.2"]);
  job.start("map-1-0", "10.0.0.2");
  job.start("map-1-1", "elsewhere");
  job.start("map-1-2", "a");
  expect(job.running).toEqual(["map-0 on map-1-1", "map-1 on map-1-2", "map-3 on map-1-0"]);
  expect(job.counter("DATA_LOCAL_MAPS")).toBe(2);
});

it("runs a step's task on the pod that holds its part", () => {
  const job = new JobScene({ maps: 2, steps: [{ name: "a" }, { name: "b" }], reduce: { tasks: 0 } });
  job.startPods();
  job.finish("a.map-1");
  job.finish("a.map-0");
  expect(job.running).toEqual(["b.map-0 on map-1-0", "b.map-1 on map-1-1"]);
});

it("spreads tasks over the pods before it fills one", () => {
  const steps = [{ name: "a" }, { name: "b", from: ["lines"], map: { tasksPerPod: 2 } }];
  const job = new JobScene({ maps: 2, input: [{ name: "lines", path: "/in" }], steps, reduce: { tasks: 0 } });
  job.runUntil("b.map");
  expect(job.running).toEqual(["b.map-0 on map-1-0", "b.map-1 on map-1-1"]);
});

it("retries a task on another node that is free", () => {
  const job = new JobScene({ maps: 3, reduce: { tasks: 0 } });
  job.start("map-1-0", "bad");
  job.start("map-1-1", "bad");
  job.start("map-1-2", "good");
  job.finish("map-1");
  job.finish("map-2");
  job.fail("map-0");
  expect(job.running).toEqual(["map-0 on map-1-2"]);
});

it("keeps only a task's last attempt waiting for another node that is busy", () => {
  const job = new JobScene({ maps: 2, map: { maxAttempts: 3 }, reduce: { tasks: 0 } });
  job.startPods();
  job.fail("map-0");
  expect(job.running).toEqual(["map-0 on map-1-0", "map-1 on map-1-1"]);
  job.fail("map-0");
  expect(job.running).toEqual(["map-1 on map-1-1"]);
  job.finish("map-1");
  expect(job.running).toEqual(["map-0 on map-1-1"]);
});

it("lends a map pod to a reducer only when no map waits", () => {
  const job = new JobScene({ maps: 2, limits: { map: 1 } });
  job.start("map-1-0");
  job.finish("map-0");
  expect(job.running).toEqual(["map-1 on map-1-0"]);
  job.finish("map-1");
  expect(job.running).toEqual(["reduce-0 on map-1-0"]);
});

it("keeps maps off reduce pods whose places their own reducers need", () => {
  const steps = [{ name: "a" }, { name: "b", reduce: { resources: { requests: { cpu: "2" } } } }];
  const job = new JobScene({ steps, reduce: { tasks: 4 }, limits: { map: 4, reduce: 4 } });
  job.runUntil("b.map");
  for (let second = 0; second < 60; second++) {
    job.startPods();
    for (const pod of job.pods) job.copy(pod);
    const map = job.running.find((line) => line.startsWith("b.map"));
    if (map) job.finish(map.split(" ")[0]);
    job.pass(1000);
  }
  expect(job.running).toHaveLength(4);
});
