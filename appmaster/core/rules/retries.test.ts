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
