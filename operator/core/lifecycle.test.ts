import { expect, it } from "vitest";
import { decide, NEW_JOB, NOW_MS, podOf } from "../../test/harness/operator-facts.ts";

it("starts a job that is admitted, and queues one that is not", () => {
  expect(decide(NEW_JOB).status).toMatchObject({
    phase: "Starting",
    runtime: { epoch: 1, image: "runtime:1" },
  });
  const { status, created } = decide({ ...NEW_JOB, admission: { is: "wait", message: "Wait." } });
  expect([status.phase, status.waiting.for, created]).toEqual(["Queued", "Turn", []]);
});

it("takes all pods from a job that yields", () => {
  const admission = { is: "yield", message: "Yield.", shortage: "Quota", rests: true };
  const { status, removed } = decide({ admission, workers: [podOf("map-1-0")] });
  expect([status.phase, status.runtime.requeue.for]).toEqual(["Queued", "Quota"]);
  expect(removed).toEqual(["appmaster-1", "map-1-0"]);
});

it("resumes under a new epoch, with the deadline counted anew", () => {
  const spec = { activeDeadlineSeconds: 30 };
  const suspended = decide({ spec: { ...spec, suspend: true } }).status;
  const { status, reasons } = decide({ spec, job: { status: suspended }, pods: [] });
  expect([status.phase, status.runtime.epoch, reasons]).toEqual(["Starting", 2, ["Resumed", "Started"]]);
});

it("wakes a job at its deadline, and fails it then", () => {
  expect(decide({ spec: { activeDeadlineSeconds: 61 } }).wakeAtMs).toBe(NOW_MS + 1000);
  expect(decide({ spec: { activeDeadlineSeconds: 60 } }).reasons).toEqual(["DeadlineExceeded"]);
});

it.each([
  { spec: { activeDeadlineSeconds: 1 } },
  { spec: { suspend: true } },
  { job: { isCancelled: true } },
])("lets a commit go on in spite of %j", (change) => {
  const committing = { status: { phase: "Committing" }, runtime: { commitEpoch: 1 } };
  expect(decide({ ...committing, ...change }).status.phase).toBe("Committing");
  expect(decide(change).status.phase).toMatch(/Failed|Suspended/);
});
