import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

/** Returns the replies to a heartbeat of the only worker, with these changes. */
function repliesTo(job, changes) {
  const heartbeat = { ...job.worker("map-1-0").session.heartbeat(), ...changes };
  return job.step({ type: "heartbeat", requestId: -1, heartbeat }).filter(({ type }) => type === "reply");
}

it.each([
  ["from a pod that the job does not want", { pod: "map-1-7" }],
  ["for another AppMaster", { epoch: 2 }],
  ["that a later one has overtaken", { seq: 1 }],
])("has no orders for a heartbeat %s", (_, changes) => {
  const job = new JobScene();
  job.startPods();
  expect(repliesTo(job, changes)).toEqual([{ type: "reply", requestId: -1 }]);
  expect(job.pods).toEqual(["map-1-0"]);
});

it("answers the heartbeat that it holds when the next one comes", () => {
  const job = new JobScene();
  job.startPods();
  expect(repliesTo(job, {})).toEqual([{ type: "reply", requestId: 1 }]);
});

it("takes a pod for deleted when another speaks in its name", () => {
  const job = new JobScene();
  job.startPods();
  repliesTo(job, { podUid: "another" });
  expect(job.notes).toContain("the pod map-1-0 was deleted");
  expect(job.pods).toEqual(["map-1-1"]);
});

it("hears all pages of a pod's outcomes before it gives that pod work", () => {
  const job = new JobScene({ maps: 45, limits: { total: 1 } });
  job.runUntil("reduce");
  job.failOver([]);
  expect(job.journal).toHaveLength(45);
  job.finish("reduce-0-1-0");
  expect(job.isSealed).toBe(true);
});

it("shows the progress that attempts report", () => {
  const job = new JobScene({ maps: 2 });
  job.startPods();
  job.report("map-0", { fraction: 0.5 });
  expect(job.machine.progress.map).toMatchObject({ running: 2, percent: 25 });
});
