import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

const loop = { steps: [{ name: "a" }, { name: "b", repeat: { maxRounds: 5 } }], limits: { total: 1 } };

it.each([
  ["whole", 1],
  ["half written", 0.5],
  ["empty", 0],
])("goes on in mid-loop and runs nothing again, with a journal that is %s", (_, share) => {
  const job = new JobScene(loop);
  job.runUntil("b.3.reduce");
  job.failOver(job.journal.slice(0, share * job.journal.length));
  job.finish("b.3.reduce-0-1-0");
  expect(job.running).toEqual(["b.4.map-0 on map-1-0"]);
  expect(job.counter("TOTAL_LAUNCHED_MAPS")).toBe(6);
});

it("counts what its predecessor's pods tell of, when the journal is empty", () => {
  const job = new JobScene({ maps: 2 });
  job.startPods();
  job.finish("map-0", { counters: [["user", "seen", 2.5]] });
  job.failOver([]);
  expect(job.counter("seen")).toBe(2.5);
});

it("hands out nothing until each of its predecessor's pods has spoken or is given up", () => {
  const job = new JobScene({ maps: 2, reduce: { tasks: 0 } });
  job.startPods();
  job.finish("map-0");
  job.worker("map-1-1").isSilent = true;
  job.failOver();
  job.pass(29_000);
  expect(job.running).toEqual(["map-1 on map-1-1"]);
  job.pass(1000);
  expect(job.running).toEqual(["map-1 on map-1-0"]);
});

it("under a checkpoint waits less for a silent pod, but only counts the time in which the operator answers", () => {
  const job = new JobScene({ maps: 3, checkpoint: {}, map: { maxPods: 2 }, reduce: { tasks: 0 } });
  job.startPods();
  job.finish("map-0");
  job.worker("map-1-1").isSilent = true;
  job.failOver();
  job.finish("map-2");
  job.pass(20_000, { isOperatorAway: true });
  job.pass(10_000);
  expect(job.running).toEqual(["map-1 on map-1-1"]);
  job.pass(1000);
  expect(job.running).toEqual(["map-1 on map-1-0"]);
});

it("needs no pod when the journal has every result", () => {
  const job = new JobScene();
  job.runUntil();
  job.failOver();
  expect(job.isSealed).toBe(true);
});

it("stops an attempt of a round that was planned from other counters than its own", () => {
  const job = new JobScene(loop);
  job.runUntil("b.0.map");
  const journal = structuredClone(job.journal);
  journal.at(-1).summary.counters = [["other", 1]];
  job.failOver(journal);
  expect(job.attempt("b.0.map-0").assignment.attempt.id).toBe("b.0.map-0-2-0");
});
