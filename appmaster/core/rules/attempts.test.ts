import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";
import { MAX_TASK_LOSSES } from "./attempts.ts";

it("ends a job that only ever loses a task's work", () => {
  const job = new JobScene();
  const loseItsPod = () => {
    job.startPods();
    job.lose(job.pods[0]);
  };
  for (let losses = 0; losses < MAX_TASK_LOSSES; losses++) loseItsPod();
  expect(job.failure).toBeUndefined();
  loseItsPod();
  expect(job.failure).toMatchObject({
    reason: "TooManyLosses",
    message: expect.stringContaining("map task 0 was lost 21 times"),
  });
});

it("records how long a reducer waited for its maps", () => {
  const job = new JobScene({ maps: 2 });
  job.runUntil("reduce");
  job.pass(3000);
  job.finish("map-1");
  job.pass(2000);
  job.finish("reduce-0");
  expect(job.machine.chronicle.attempts.at(-1)).toMatchObject({
    role: "reduce",
    waitedMs: 3000,
    endMs: 5000,
  });
});
