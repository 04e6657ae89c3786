import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("fails the job when a task has used up its attempts, with the last cause", () => {
  const job = new JobScene({ map: { maxAttempts: 2 } });
  job.startPods();
  job.fail("map-0", "first");
  expect(job.failure).toBeUndefined();
  expect(job.machine.progress.lastFailure).toBe("Attempt 0 of map task 0 failed: first");
  job.fail("map-0", "second");
  expect(job.failure).toEqual({
    reason: "TaskFailed",
    message: "The map task 0 failed 2 times, the last time with: second",
  });
});

it("does not retry a fatal failure, and names its step", () => {
  const job = new JobScene({ steps: [{ name: "a" }] });
  job.startPods();
  job.fail("a.map-0", "no such export", "InvalidModule");
  expect(job.failure).toEqual({ reason: "InvalidModule", message: "In map task 0 (step a): no such export" });
});

it("says what a planning stage was doing", () => {
  const job = new JobScene({ exports: ["inputFormat"], map: { maxAttempts: 1 } });
  job.startPods();
  job.fail("splits-0");
  expect(job.failure.message).toMatch(/^While asking the module's inputFormat for its splits: /);
});

it("goes on without as many maps as maxFailedTasks allows, and warns", () => {
  const job = new JobScene({ maps: 2, map: { maxAttempts: 1, maxFailedTasks: 1 } });
  job.startPods();
  job.fail("map-0");
  job.runUntil();
  expect(job.counter("NUM_ABANDONED_MAPS")).toBe(1);
  expect(job.machine.progress.warnings).toEqual([expect.stringContaining("Some input is left out")]);
});

it("fails at one map more than that", () => {
  const job = new JobScene({ maps: 2, map: { maxAttempts: 1, maxFailedTasks: 1 } });
  job.startPods();
  job.fail("map-0");
  job.fail("map-1");
  expect(job.failure.message).toContain("one more than map.maxFailedTasks");
});

it("waits twice as long before each further attempt, and does not call that a lack of pods", () => {
  const job = new JobScene({ maps: 1, reduce: { tasks: 0 } }, 2000);
  job.startPods();
  for (const waitMs of [2000, 4000, 8000]) {
    job.fail("map-0");
    job.pass(waitMs - 1000);
    expect([job.running, job.machine.state.starvedOf]).toEqual([[], undefined]);
    job.pass(1000);
    expect(job.running).toEqual(["map-0 on map-1-0"]);
  }
});

it("gives the slot of a task that waits for its next attempt to another", () => {
  const job = new JobScene({ maps: 2, reduce: { tasks: 0 }, limits: { map: 1 } }, 1000);
  job.startPods();
  job.fail("map-0");
  expect(job.running).toEqual(["map-1 on map-1-0"]);
});

it("charges no attempt for a write that an outage lost, but ends a job that only ever loses them", () => {
  const job = new JobScene({ maps: 1, map: { maxAttempts: 1 } });
  job.startPods();
  job.loseWrite("map-0");
  expect([job.failure, job.machine.progress.map.failed]).toEqual([undefined, 0]);
  for (let losses = 1; losses <= 20; losses++) job.loseWrite("map-0");
  expect(job.failure).toMatchObject({
    reason: "TooManyLosses",
    message: expect.stringContaining("storage went away"),
  });
});
