import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("replaces a dead pod under a new name, and its task uses up no attempt", () => {
  const job = new JobScene({ map: { maxAttempts: 1 } });
  job.startPods();
  job.lose("map-1-0");
  job.startPods();
  expect(job.running).toEqual(["map-0 on map-1-1"]);
  expect(job.counter("NUM_FAILED_MAPS")).toBe(0);
});

it("blames the task for a pod that died of what it used", () => {
  const job = new JobScene({ map: { maxAttempts: 1 } });
  job.startPods();
  job.see("map-1-0", "overused", "ran out of memory");
  expect(job.failure).toEqual({
    reason: "TaskFailed",
    message: "The map task 0 failed: its pod ran out of memory",
  });
});

it("gives up a pod that is silent for half a minute", () => {
  const job = new JobScene();
  job.startPods();
  job.worker("map-1-0").isSilent = true;
  job.pass(29_000);
  expect(job.pods).toEqual(["map-1-0"]);
  job.pass(1000);
  expect(job.pods).toEqual(["map-1-1"]);
});

it("does not count silence while the operator is away too", () => {
  const job = new JobScene();
  job.startPods();
  job.worker("map-1-0").isSilent = true;
  job.pass(60_000, { isOperatorAway: true });
  job.pass(29_000);
  expect(job.pods).toEqual(["map-1-0"]);
});

it("ends a job whose pods never live to take work", () => {
  const job = new JobScene();
  for (let serial = 0; serial < 21; serial++) job.lose(`map-1-${serial}`);
  expect(job.failure).toBeUndefined();
  job.lose("map-1-21");
  expect(job.failure).toMatchObject({
    reason: "TooManyLosses",
    message: expect.stringMatching(/^22 pods in a row/),
  });
});

it("fails the job when a pod that must make room finishes no copy for half an hour", () => {
  const steps = [{ name: "a" }, { name: "b", image: "other" }];
  const job = new JobScene({ steps, reduce: { tasks: 0 }, limits: { map: 1 } });
  job.startPods();
  job.finish("a.map-0");
  job.pass(29 * 60_000);
  expect(job.failure).toBeUndefined();
  job.pass(2 * 60_000);
  expect(job.failure).toMatchObject({ reason: "StorageFailed" });
});

it("blames each task of a pod with several slots that died of what it used", () => {
  const job = new JobScene({ maps: 2, map: { tasksPerPod: 2 }, limits: { map: 1 } });
  job.startPods();
  job.see("map-1-0", "overused", "ran out of memory");
  expect(job.counter("NUM_FAILED_MAPS")).toBe(2);
});

it.each([
  [false, "TooManyLosses"],
  [true, undefined],
])("where evictions are announced (%s), thirty of one task's pod end in %s", (isAnnounced, reason) => {
  const job = new JobScene();
  for (let serial = 0; serial < 30 && !job.failure; serial++) {
    job.startPods();
    expect(job.running).toEqual([`map-0 on map-1-${serial}`]);
    job.see(`map-1-${serial}`, "dead", "was evicted", { isAnnounced });
  }
  expect(job.failure?.reason).toBe(reason);
});
