import { expect, it } from "vitest";
import { SLOT_LABEL, UID_LABEL } from "../../api/names.ts";
import { readPod } from "./read-pod.ts";

const metadata = { labels: { [UID_LABEL]: "uid", [SLOT_LABEL]: "map-1-0" } };
const stateOf = (status, spec = {}) => readPod({ metadata, spec, status }, 0).state;

it("reads from the scheduler's words which resources a pod lacks", () => {
  const message =
    "0/3 nodes are available: 1 Too many pods, 2 Insufficient memory, 3 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 3 Insufficient memory.";
  const { obstacle } = stateOf({ conditions: [{ type: "PodScheduled", reason: "Unschedulable", message }] });
  expect(obstacle.lacks).toEqual(["pods", "memory", "nvidia.com/gpu"]);
});

it.each([
  [
    'Usage of EmptyDir volume "mapreduce-scratch" exceeds the limit "1Gi". ',
    "overused",
    "Raise scratch.size",
  ],
  ['Usage of EmptyDir volume "models" exceeds the limit "1Gi". ', "overused", "that volume's sizeLimit"],
  [
    "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. ",
    "overused",
    "resources.limits.ephemeral-storage",
  ],
  [
    "The node was low on resource: ephemeral-storage. Container main was using 9Gi, which exceeds its request of 0. ",
    "dead",
    "Ask for what it uses",
  ],
])("tells what the kubelet evicted a pod for: %s", (message, is, advice) => {
  const conditions = [{ type: "DisruptionTarget", status: "True", reason: "TerminationByKubelet" }];
  expect(stateOf({ phase: "Failed", reason: "Evicted", message, conditions })).toEqual({
    is,
    reason: expect.stringContaining(advice),
  });
});

it.each([
  ["EvictionByEvictionAPI", true],
  ["PreemptionByScheduler", true],
  ["TerminationByKubelet", true],
  ["DeletionByTaintManager", false],
  ["DeletionByPodGC", false],
])("knows whether %s was announced", (reason, isAnnounced) => {
  const conditions = [{ type: "DisruptionTarget", status: "True", reason }];
  expect(stateOf({ phase: "Failed", conditions })).toMatchObject({ is: "dead", isAnnounced });
});

it("takes a preemption by Kueue for announced", () => {
  const conditions = [{ type: "TerminationTarget", status: "True", reason: "WorkloadEvictedDueToPreempted" }];
  expect(stateOf({ phase: "Running", conditions })).toMatchObject({ is: "dead", isAnnounced: true });
});

it("takes a gated pod for one that waits for room", () => {
  const { obstacle } = stateOf({ phase: "Pending" }, { schedulingGates: [{ name: "queue" }] });
  expect(obstacle).toMatchObject({ kind: "Capacity", isGated: true });
});
