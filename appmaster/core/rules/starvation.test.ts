import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("names the role without whose pod the job cannot go on", () => {
  const job = new JobScene({ maps: 2, reduce: { resources: { requests: { cpu: "2" } } } });
  expect(job.machine.state.starvedOf).toBe("map");
  job.startPods();
  expect(job.machine.state.starvedOf).toBeUndefined();
  job.finish("map-0");
  job.finish("map-1");
  expect(job.machine.state.starvedOf).toBe("reduce");
  job.startPods();
  expect(job.machine.state.starvedOf).toBeUndefined();
  job.lose("map-1-0");
  job.lose("map-1-1");
  expect(job.machine.state.starvedOf).toBe("map");
});

it("forgives the nodes that it avoids, when its pods have found no other room for two minutes", () => {
  const job = new JobScene({ maps: 3, map: { tasksPerPod: 3 }, limits: { map: 1 } });
  for (const node of ["first", "second"]) {
    job.start(job.pods[0], node);
    job.lose(job.pods[0]);
  }
  job.start("map-1-2", "bad");
  for (const task of ["map-0", "map-1", "map-2"]) job.fail(task);
  job.pass(1000);
  job.see("map-1-3", "crowded");
  job.pass(118_000);
  expect(job.machine.state.avoidNodes).toEqual(["bad"]);
  job.pass(3000);
  expect(job.machine.state.avoidNodes).toEqual([]);
  expect(job.pods).toEqual(["map-1-4"]);
});
