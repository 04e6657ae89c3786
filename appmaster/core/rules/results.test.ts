import { expect, it } from "vitest";
import { TASK_GROUP } from "../../../api/counters.ts";
import { LIMITS } from "../../../api/limits.ts";
import { JobScene } from "../../../test/harness/job-scene.ts";

/** One reducer has finished and one still shuffles, when the only map's output is lost and made again. */
function remade(digest) {
  const job = new JobScene({ reduce: { tasks: 2, resources: { requests: { cpu: "2" } } } });
  job.startPods();
  job.finish("map-0", { counters: [["user", "lines", 5]] });
  job.startPods();
  job.finish("reduce-0", { counters: [["user", "words", 3]] });
  job.lose("map-1-0");
  job.startPods();
  job.finish("map-0", { digest, counters: [["user", "lines", 7]] });
  return job;
}

it("keeps what was made from an output that comes out the same again, and counts its task once", () => {
  const job = remade(1);
  expect(job.running).toEqual(["reduce-1 on reduce-1-1"]);
  expect([job.counter("lines"), job.counter("words")]).toEqual([7, 3]);
  job.finish("reduce-1-1-0");
  expect(job.isSealed).toBe(true);
});

it("runs all readers again when an output comes out different, and takes their counts back", () => {
  const job = remade(2);
  expect([job.counter("lines"), job.counter("words")]).toEqual([7, 0]);
  job.finish("reduce-1-1-1");
  expect(job.isSealed).toBe(false);
  job.finish("reduce-0-1-1");
  expect(job.isSealed).toBe(true);
});

it("follows a changed output through all later steps", () => {
  const steps = [{ name: "a" }, { name: "b" }, { name: "c", from: ["a", "b"] }];
  const job = new JobScene({ steps, reduce: { tasks: 0 }, limits: { map: 1 } });
  job.runUntil("c.map");
  job.finish("c.map-0");
  job.lose("map-1-0");
  job.startPods();
  job.finish("a.map-0", { digest: 2 });
  expect(job.notes).toContain(
    "map task 0 (step c) runs again: map task 0 (step a) ran again and gave another output",
  );
  for (const task of ["b.map-0", "c.map-0", "c.map-1"]) job.finish(task);
  expect(job.isSealed).toBe(true);
});

const manyCounters = (group) => Array.from({ length: LIMITS.userCounters }, (_, i) => [group, `${i}`, 1]);

it.each([
  ["bad records", () => [[TASK_GROUP, "BAD_RECORDS", 2]], "More than map.maxBadRecords (3)"],
  ["a counter's size", () => [["user", "big", Number.MAX_VALUE]], 'The counter "big" has overflowed'],
  ["the number of counters", manyCounters, "more than 1000 counters"],
])("fails when tasks together pass the limit on %s", (_, countersOf, message) => {
  const job = new JobScene({ maps: 2, map: { maxBadRecords: 3 } });
  job.startPods();
  job.finish("map-0", { counters: countersOf("first") });
  expect(job.failure).toBeUndefined();
  job.finish("map-1", { counters: countersOf("second") });
  expect(job.failure.message).toContain(message);
});

it("warns when one map emits strings as keys and another numbers", () => {
  const job = new JobScene({ maps: 2 });
  job.startPods();
  job.finish("map-0", { observations: ["stringKeys"] });
  expect(job.machine.progress.warnings).toEqual([]);
  job.finish("map-1", { observations: ["numberKeys"] });
  expect(job.machine.progress.warnings).toEqual([expect.stringContaining("both string and number keys")]);
});
