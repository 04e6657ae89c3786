import { expect, it } from "vitest";
import { ago, decide, NOW_MS, podOf } from "../../test/harness/operator-facts.ts";

const failure = { reason: "TaskFailed", message: "It threw." };
const steps = ["Succeeded", "Running", "Pending"].map((phase) => ({ name: phase, phase, rounds: 1 }));
const phasesOf = ({ status }) => status.steps.map(({ phase }) => phase);

it("removes every pod of a job that failed, and tells its AppMaster why", () => {
  const { notice, removed } = decide({ state: { stage: "failed", failure }, workers: [podOf("map-1-0")] });
  expect([notice, removed]).toEqual([{ state: "over", failure }, ["appmaster-1", "map-1-0"]]);
});

it("fails the running step with its job, and lets it wait with a suspended one", () => {
  const failed = decide({ status: { steps }, job: { isCancelled: true } });
  expect(phasesOf(failed)).toEqual(["Succeeded", "Failed", "Pending"]);
  expect(failed.status.steps[1].completionTime).toBe(ago(0));
  const suspended = decide({ status: { steps }, spec: { suspend: true } });
  expect(phasesOf(suspended)).toEqual(["Succeeded", "Pending", "Pending"]);
});

it("deletes a finished job when its time to live is up", () => {
  const status = { phase: "Succeeded", completionTime: ago(10) };
  const early = decide({ status, spec: { ttlSecondsAfterFinished: 11 } });
  expect([early.deleteJob, early.wakeAtMs]).toEqual([false, NOW_MS + 1000]);
  expect(decide({ status, spec: { ttlSecondsAfterFinished: 10 } }).deleteJob).toBe(true);
});

it("forces a pod away only when it is long overdue", () => {
  const leaving = (name, goneByMs) => podOf(name, { is: "dead", reason: "was deleted" }, { goneByMs });
  const pods = [leaving("map-1-0", NOW_MS), leaving("map-1-1", NOW_MS - 60_000)];
  expect(decide({ status: { phase: "Failed" }, pods }).remove).toEqual([{ pod: pods[1], force: true }]);
});
