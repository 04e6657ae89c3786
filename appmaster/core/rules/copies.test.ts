import { expect, it } from "vitest";
import { COPY_EVERY_MS, JobScene } from "../../../test/harness/job-scene.ts";

const loop = { steps: [{ name: "a" }, { name: "b", repeat: { maxRounds: 5 } }], reduce: { tasks: 0 } };

/** The task after this one takes so long that this one's result is copied meanwhile. */
function finishAndCopy(job, task) {
  job.finish(task);
  job.pass(COPY_EVERY_MS);
  job.copy("map-1-0");
  job.pass(1000);
}

it("orders a copy of what is still read, when enough work has gone by without one", () => {
  const job = new JobScene(loop);
  const ordered = () => job.worker("map-1-0").orders.copies.map(({ attempt }) => attempt);
  job.runUntil("b.1.map");
  job.pass(COPY_EVERY_MS - 1000);
  expect(ordered()).toEqual([]);
  job.pass(1000);
  expect(ordered()).toEqual(["b.0.map-0-1-0"]);
});

it("goes on from the copy when the pod is lost, and from the start when that is damaged too", () => {
  const job = new JobScene(loop);
  job.runUntil("b.0.map");
  finishAndCopy(job, "b.0.map-0");
  job.lose("map-1-0");
  job.startPods();
  const [{ output, location }] = job.attempt("b.1.map-0").assignment.pieces;
  expect(location).toEqual({ copy: expect.stringMatching(/\/copies\/b\.0\.map-0-1-0$/) });
  job.report("b.1.map-0", { trouble: { damaged: [{ ...output, isCopy: true }], unreachable: [] } });
  expect(job.running).toEqual(["a.map-0 on map-1-1"]);
});

it("removes old copies only once the newer ones are whole", () => {
  const job = new JobScene(loop);
  const removed = () => job.effects.filter(({ type }) => type === "removeCopies").map(({ stage }) => stage);
  job.startPods();
  finishAndCopy(job, "a.map-0");
  job.finish("b.0.map-0");
  job.pass(COPY_EVERY_MS + 1000);
  expect(removed()).toEqual([]);
  job.copy("map-1-0");
  job.pass(1000);
  expect(removed()).toEqual(["a.map"]);
});

it("leaves its copies to a successor", () => {
  const job = new JobScene(loop);
  job.startPods();
  finishAndCopy(job, "a.map-0");
  job.lose("map-1-0");
  job.failOver();
  job.startPods();
  expect(job.running).toEqual(["b.0.map-0 on map-2-0"]);
});

it("copies a long step's result as soon as it is whole", () => {
  const job = new JobScene({ steps: [{ name: "a" }, { name: "b" }, { name: "c" }], reduce: { tasks: 0 } });
  job.runUntil("b.map");
  job.pass(COPY_EVERY_MS);
  job.copy("map-1-0");
  job.pass(10 * COPY_EVERY_MS + 1000);
  job.finish("b.map-0");
  job.pass(2000);
  expect(job.worker("map-1-0").orders.copies).toHaveLength(1);
});
