import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("holds a heartbeat without news until the next tick", () => {
  const job = new JobScene();
  job.startPods();
  const { orders } = job.worker("map-1-0");
  job.step({ type: "tick" });
  expect(job.worker("map-1-0").orders).toBe(orders);
  job.pass(1000);
  expect(job.worker("map-1-0").orders).toMatchObject({ attempts: orders.attempts, assignments: [] });
});

it("sends a worker the settings of the job and of a group only once", () => {
  const job = new JobScene({ maps: 2, limits: { total: 1 } });
  job.startPods();
  expect(job.worker("map-1-0").orders).toMatchObject({ job: { planId: "plan" }, groups: [{}] });
  job.finish("map-0");
  expect(job.worker("map-1-0").orders).toMatchObject({ assignments: [{}], job: undefined, groups: [] });
});

it("tells a reducer of maps in batches, but of the last one at once", () => {
  const job = new JobScene({ maps: 4 });
  const known = () => [...job.attempt("reduce-0").fetched.keys()];
  job.runUntil("reduce");
  job.finish("map-1");
  expect(known()).toEqual([0]);
  job.pass(1000);
  job.finish("map-2");
  expect(known()).toEqual([0, 1]);
  job.finish("map-3");
  expect(known()).toEqual([0, 1, 2, 3]);
});

it("tells workers when it has lost touch with the operator", () => {
  const job = new JobScene();
  job.startPods();
  job.pass(10_000, { isOperatorAway: true });
  expect(job.worker("map-1-0").orders.unattended).toBe(false);
  job.pass(1000, { isOperatorAway: true });
  expect(job.worker("map-1-0").orders.unattended).toBe(true);
});
