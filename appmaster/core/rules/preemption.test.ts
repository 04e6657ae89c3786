import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

const large = { resources: { requests: { cpu: "2" } } };

it("takes a borrowed pod back from a waiting reducer, when a map's own pod does not come", () => {
  const job = new JobScene({ maps: 2, limits: { reduce: 1 } });
  job.startPods();
  job.finish("map-0");
  expect(job.running).toEqual(["map-1 on map-1-1", "reduce-0 on map-1-0"]);
  job.lose("map-1-1");
  job.pass(9000);
  expect(job.running).toEqual(["reduce-0 on map-1-0"]);
  job.pass(1000);
  expect(job.running).toEqual(["map-1 on map-1-0"]);
  expect(job.counter("NUM_FAILED_REDUCES")).toBe(0);
});

it("releases a reduce pod of other settings, when no map pod finds room", () => {
  const job = new JobScene({ maps: 2, reduce: large, limits: { map: 1 } });
  job.runUntil("reduce");
  job.lose("map-1-0");
  job.see("map-1-1", "crowded");
  job.pass(9000);
  expect(job.pods).toEqual(["reduce-1-0", "map-1-1"]);
  job.pass(2000);
  expect(job.pods).toEqual(["map-1-1"]);
});

it("gives up map pods for a reduce pod that finds no room, but never the last", () => {
  const job = new JobScene({ maps: 2, reduce: large });
  job.startPods();
  job.finish("map-0");
  job.finish("map-1");
  job.see("reduce-1-0", "crowded");
  job.pass(10_000);
  expect(job.pods).toEqual(["map-1-0", "reduce-1-0"]);
  job.finish("map-1");
  job.pass(30_000);
  expect(job.pods).toEqual(["map-1-0", "reduce-1-0"]);
});
