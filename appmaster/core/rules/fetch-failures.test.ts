import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

/** Each map has finished on a pod of its own, and each reducer shuffles on one. */
function shuffling(maps, reducers) {
  const job = new JobScene({ maps, reduce: { tasks: reducers, resources: { requests: { cpu: "2" } } } });
  job.startPods();
  for (let index = 0; index < maps; index++) job.finish(`map-${index}`);
  job.startPods();
  return job;
}

const cannotReach = (pod, failures) => ({ trouble: { damaged: [], unreachable: [{ pod, failures }] } });
const damaged = (output) => ({ trouble: { damaged: [output], unreachable: [] } });

it("gives up a pod that half of the reducers cannot reach", () => {
  const job = shuffling(1, 4);
  job.report("reduce-0", cannotReach("map-1-0", 5));
  job.report("reduce-1", cannotReach("map-1-0", 4));
  expect(job.pods).toContain("map-1-0");
  job.report("reduce-1", cannotReach("map-1-0", 5));
  expect(job.notes).toContain("the pod map-1-0 could not be reached by reducers");
});

it("believes a single reducer only after many failures", () => {
  const job = shuffling(1, 4);
  job.report("reduce-0", cannotReach("map-1-0", 11));
  expect(job.pods).toContain("map-1-0");
  job.report("reduce-0", cannotReach("map-1-0", 12));
  expect(job.pods).not.toContain("map-1-0");
});

it("gives up a reducer's own pod when it alone accuses a third", () => {
  const job = shuffling(3, 1);
  for (const pod of ["map-1-0", "map-1-1", "map-1-2"]) job.report("reduce-0", cannotReach(pod, 12));
  expect(job.pods).toContain("map-1-2");
  expect(job.notes).toContain("the pod reduce-1-0 could not reach other pods");
});

it("makes a damaged output again, once, however often the old one is reported", () => {
  const job = shuffling(1, 1);
  job.report("reduce-0", damaged({ index: 0, attempt: "map-0-1-0" }));
  job.finish("map-0");
  job.report("reduce-0", damaged({ index: 0, attempt: "map-0-1-0" }));
  expect(job.running).toEqual(["reduce-0 on reduce-1-0"]);
});

it("starts a map anew whose part is damaged, after that part is made again", () => {
  const job = new JobScene({ steps: [{ name: "a" }, { name: "b" }], reduce: { tasks: 0 } });
  job.runUntil("b.map");
  job.report("b.map-0", damaged({ stage: "a.map", index: 0, attempt: "a.map-0-1-0" }));
  job.finish("a.map-0");
  expect(job.attempt("b.map-0").assignment.pieces[0].output.attempt).toBe("a.map-0-1-1");
});
