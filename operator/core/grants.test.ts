import { expect, it } from "vitest";
import { SILENCE_MS } from "../../api/limits.ts";
import {
  ago,
  decide,
  gated,
  NOW_MS,
  POLICY,
  podOf,
  requestsFor,
  unschedulable,
  waiting,
} from "../../test/harness/operator-facts.ts";

it("makes the pods that are wanted, and removes the others", () => {
  const { create, removed } = decide({
    state: { pods: requestsFor("map-1-1-s2") },
    workers: [podOf("map-1-0")],
  });
  expect([create, removed]).toEqual([[{ name: "map-1-1-s2", role: "map", step: 2 }], ["map-1-0"]]);
});

it("holds a role to its maxPods over all of its pools", () => {
  const state = { pods: requestsFor("map-1-0", "map-1-1-s1", "map-1-2-s1", "reduce-1-3") };
  const { created } = decide({ spec: { map: { maxPods: 2 } }, state, workers: [podOf("map-1-0")] });
  expect(created).toEqual(["map-1-1-s1", "reduce-1-3"]);
});

it("takes one machine's workers for the total and for the default maxPods", () => {
  const policy = { ...POLICY, machine: { workers: 12 } };
  const { notice } = decide({ policy, spec: { reduce: { maxPods: 3 } } });
  expect(notice.view.limits).toEqual({ map: 12, reduce: 3, total: 12 });
});

it("rests only the pool that was refused, and shows its pod in the protocol's words", () => {
  const refusals = new Map([["map/1", { kind: "Quota", message: "waits.", atMs: NOW_MS }]]);
  const { created, notice, wakeAtMs } = decide({
    refusals,
    state: { pods: requestsFor("map-1-0", "map-1-1-s1") },
  });
  expect([created, wakeAtMs]).toEqual([["map-1-0"], NOW_MS + 1000]);
  expect(notice.view.pods).toEqual([{ slot: "map-1-1-s1", role: "map", state: "crowded", reason: "waits." }]);
});

it("calls a pod dead whose node never claims it", () => {
  const pod = podOf("map-1-0", { ...waiting("Start"), is: "unclaimed" }, { seenAtMs: NOW_MS - SILENCE_MS });
  expect(decide({ workers: [pod] }).notice.view.pods).toMatchObject([{ state: "dead" }]);
});

it.each([
  ["on the nodes", unschedulable("appmaster-1", ["cpu"])],
  ["in a queue", gated("appmaster-1")],
])("gives up a worker for a new AppMaster that has long found no room %s", (_, appMaster) => {
  const pods = [appMaster, podOf("map-1-0"), podOf("map-1-1")];
  const removedAfter = (seconds) =>
    decide({ pods, heard: undefined, status: { waiting: { for: "Capacity", since: ago(seconds) } } }).removed;
  expect([removedAfter(14), removedAfter(15)]).toEqual([[], ["map-1-1"]]);
});

it.each([
  ["a node is coming for it", ["cpu"], true, [podOf("map-1-0"), unschedulable("map-1-1", ["cpu"])]],
  ["its node pool is empty", [], false, [podOf("map-1-0")]],
  ["no worker has a node", ["cpu"], false, [unschedulable("map-1-0", ["cpu"])]],
])("gives up no worker for a new AppMaster if %s", (_, lacks, isNodeComing, workers) => {
  const pods = [unschedulable("appmaster-1", lacks, { isNodeComing }), ...workers];
  const status = { waiting: { for: "Capacity", since: ago(60) } };
  expect(decide({ pods, heard: undefined, status }).removed).toEqual([]);
});

it("rests all pools of a role after a call that may have made its pod", () => {
  const refusals = new Map([
    ["map/1", { kind: "Fault", cause: "ApiServer", message: "failed.", atMs: NOW_MS }],
  ]);
  expect(decide({ refusals, state: { pods: requestsFor("map-1-0", "map-1-1-s1") } }).created).toEqual([]);
});
