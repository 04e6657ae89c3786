import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("does not take a result that was made from other outputs, and does not blame its task", () => {
  const job = new JobScene({ reduce: { maxAttempts: 1 } });
  job.runUntil("reduce");
  job.finish("reduce-0", { inputDigest: 12345 });
  expect(job.isSealed).toBe(false);
  job.finish("reduce-0-1-1");
  expect(job.isSealed).toBe(true);
});

it("counts an outcome once that two journals and a pod all tell of", () => {
  const job = new JobScene({ maps: 2, map: { maxAttempts: 2 }, reduce: { tasks: 0 } });
  job.startPods();
  job.finish("map-0", { counters: [["user", "lines", 5]] });
  job.fail("map-1");
  job.failOver([...job.journal, ...job.journal]);
  expect([job.counter("lines"), job.counter("NUM_FAILED_MAPS")]).toEqual([5, 1]);
  expect(job.journal).toEqual([]);
  job.fail("map-1");
  expect(job.failure.message).toContain("failed 2 times");
});

it("journals an outcome that only a pod knew of", () => {
  const job = new JobScene({ maps: 2 });
  job.startPods();
  job.finish("map-0");
  job.failOver([]);
  expect(job.journal).toMatchObject([{ type: "ended", outcome: { attempt: { id: "map-0-1-0" } } }]);
});
