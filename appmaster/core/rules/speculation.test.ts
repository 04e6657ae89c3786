import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

/** Of two maps, the first has taken four seconds, and the second still runs. */
function withOneLeft(speculative = true) {
  const job = new JobScene({ maps: 2, map: { speculative }, reduce: { tasks: 0 } });
  job.startPods();
  job.pass(4000);
  job.finish("map-0");
  return job;
}

it("backs up a straggler, and kills the attempt that loses", () => {
  const job = withOneLeft();
  job.report("map-1", { fraction: 0.1 });
  job.pass(1000);
  expect(job.running).toEqual(["map-1 on map-1-0", "map-1 on map-1-1"]);
  job.finish("map-1-1-1");
  expect(job.notes).toContain("killed map-1-1-0: its task is done");
  expect(job.counter("NUM_KILLED_MAPS")).toBe(1);
  expect(job.isSealed).toBe(true);
});

it("leaves a task that is nearly done, until it has taken three times as long as its peers", () => {
  const job = withOneLeft();
  job.report("map-1", { fraction: 0.9 });
  job.pass(8000);
  expect(job.running).toHaveLength(1);
  job.pass(1000);
  expect(job.running).toHaveLength(2);
});

it("gives a task at most two backups", () => {
  const job = withOneLeft();
  job.pass(3000);
  job.fail("map-1-1-1");
  job.pass(1000);
  job.fail("map-1-1-2");
  job.pass(10_000);
  expect(job.running).toEqual(["map-1 on map-1-1"]);
});

it("backs up nothing where the spec forbids it", () => {
  const job = withOneLeft(false);
  job.pass(20_000);
  expect(job.running).toEqual(["map-1 on map-1-1"]);
});

it("gives a straggler a backup by the pace that a predecessor saw", () => {
  const job = new JobScene({ maps: 2, map: { speculative: true }, reduce: { tasks: 0 } });
  job.startPods();
  job.pass(2000);
  job.finish("map-0");
  job.failOver();
  job.pass(20_000);
  expect(job.running).toHaveLength(2);
});
