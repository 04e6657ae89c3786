import { expect, it } from "vitest";
import { JobMachine } from "./machine.ts";

const policy = { maxAttempts: 2, speculative: false };

it("requests pods beside the data, gives each its own maps first, and counts those", () => {
  const machine = new JobMachine({
    epoch: 1,
    planId: "plan",
    splitBytes: [9, 8, 7, 6, 5],
    splitHosts: [["A.example"], ["A.example"], ["A.example"], ["10.0.0.2"], []],
    reducers: 0,
    policy: { map: policy, reduce: policy },
    maxFailedTasks: 0,
    warnings: [],
  });
  const limits = { map: 3, reduce: 0, total: 3 };
  machine.step({ type: "view", view: { pods: [], limits, interchangeable: true, commit: "withheld" } }, 0);
  const { pods } = machine.state;
  expect(pods.map(({ preferredHost }) => preferredHost)).toEqual(["A.example", "A.example", "10.0.0.2"]);

  const given = ["10.0.0.2", "elsewhere", "a"].map((node, i) => {
    const { slot } = pods[i];
    const outcomes = { from: 0, items: [], more: false };
    const heartbeat = { slot, podUid: slot, node, url: "", epoch: 1, seq: 1, outcomes, catalogLength: 0 };
    const effects = machine.step({ type: "heartbeat", requestId: i, heartbeat }, 0);
    return effects.find(({ type }) => type === "reply").orders.attempt.index;
  });
  expect(given).toEqual([3, 0, 1]);
  expect(machine.progress.counters).toContainEqual(["JobCounter", "DATA_LOCAL_MAPS", 2]);
});
