import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("cuts a part into slices that cover it, at the size that it has now", () => {
  const job = new JobScene({
    steps: [{ name: "a" }, { name: "b" }],
    map: { tasksPerPod: 3 },
    reduce: { tasks: 0 },
  });
  const ranges = () =>
    [0, 1, 2].map((index) => {
      const [{ start, end }] = job.attempt(`b.map-${index}`).assignment.pieces;
      return `${start}-${end}`;
    });
  job.startPods();
  job.finish("a.map-0", { sizeBytes: 250 });
  expect(ranges()).toEqual(["0-83", "83-166", "166-250"]);
  job.lose("map-1-0");
  job.startPods();
  job.finish("a.map-0", { sizeBytes: 600, digest: 2 });
  expect(ranges()).toEqual(["0-200", "200-400", "400-600"]);
});

it("names every part of a broadcast, but for that of a task which was given up", () => {
  const input = [{ name: "lines", path: "/in" }];
  const steps = [{ name: "a" }, { name: "b", from: ["lines"], broadcast: ["a"] }];
  const job = new JobScene({
    input,
    steps,
    maps: 3,
    map: { maxAttempts: 1, maxFailedTasks: 1 },
    reduce: { tasks: 0 },
  });
  job.startPods();
  job.fail("a.map-1");
  job.runUntil("b.map");
  const pieces = [
    { path: "a/part-00000", location: { pod: "map-1-0" } },
    { path: "a/part-00002", location: { pod: "map-1-2" } },
  ];
  expect(job.attempt("b.map-0").assignment.broadcasts).toMatchObject([{ name: "a", pieces }]);
});
