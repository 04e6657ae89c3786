import { describe, expect, it } from "vitest";
import { ApiError } from "../../platform/kube/api-error.ts";
import { podOf, unschedulable } from "../../test/harness/operator-facts.ts";
import { readRefusal } from "../kube/read-refusal.ts";
import { nodeRelief, podsByNode, quotaRelief } from "./relief.ts";

const worker = (node, requests = { memory: 2 }) =>
  podOf("map-1-0", undefined, { node, requests: { ...requests, pods: 1 }, limits: { cpu: 0.1 } });
const workersOn = (nodes) => [...nodes].map((node) => worker(node));

describe("on nodes of 8, where the giver has three workers of 2 on a and four on b", () => {
  const pods = workersOn("aaabbbb");
  const nodeOf = (name) => [name, { name, labels: { name }, taints: [], allocatable: { memory: 8, gpu: 1 } }];
  const pending = (requests, fields) =>
    unschedulable("map-1-0", Object.keys(requests), { requests, ...fields });
  const relief = (starved, { others = [], ...offer } = {}) =>
    nodeRelief(
      starved,
      { pods, most: 4, vacated: [], ...offer },
      { nodes: new Map([..."abc"].map(nodeOf)), podsOn: podsByNode([...pods, ...others]) },
    );

  it("lets any worker make room for a pod of its size", () => {
    expect(relief([pending({ memory: 2 })])).toEqual({ workers: 4, nodes: ["a", "b"] });
  });

  it("empties one node for a larger pod, and keeps to it", () => {
    expect(relief([pending({ memory: 7 })])).toEqual({ workers: 4, nodes: ["b"] });
    expect(relief([pending({ memory: 7 })], { vacated: ["a"] })).toEqual({ workers: 3, nodes: ["a"] });
  });

  it("keeps to the nodes that the pod selects", () => {
    const on = (name) => relief([pending({ memory: 2 }, { placement: { nodeSelector: { name } } })]);
    expect([on("a"), on("c")]).toEqual([{ workers: 3, nodes: ["a"] }, undefined]);
  });

  it.each([
    ["is larger than every node", [pending({ memory: 512 })], {}],
    ["lacks what the workers do not hold", [pending({ gpu: 1 })], {}],
    ["needs more workers than may be taken", [pending({ memory: 7 })], { most: 2 }],
    ["needs a third job's room too", [pending({ memory: 7 })], { most: 3, others: workersOn("a") }],
    [
      "is the AppMaster of workers that can never fit",
      [unschedulable("appmaster-1", ["memory"], { requests: { memory: 1 } }), pending({ memory: 512 })],
      {},
    ],
  ])("finds no help for a pod that %s", (_, starved, offer) => {
    expect(relief(starved, offer)).toBeUndefined();
  });
});

it.each([
  [true, "pods=1", "pods=6", "pods=6"],
  [
    true,
    "count/pods=1,requests.memory=6",
    "count/pods=6,requests.memory=12",
    "count/pods=6,requests.memory=12",
  ],
  [false, "memory=7", "memory=12", "memory=12"],
  [true, "limits.cpu=300m", "limits.cpu=1", "limits.cpu=1"],
  [false, "limits.cpu=400m", "limits.cpu=1", "limits.cpu=1"],
  [false, "requests.nvidia.com/gpu=1", "requests.nvidia.com/gpu=1", "requests.nvidia.com/gpu=1"],
  [false, "secrets=1", "secrets=9", "secrets=9"],
])("says %s of three workers' help where a quota refuses %s", (canHelp, requested, used, limited) => {
  const message = `exceeded quota: q, requested: ${requested}, used: ${used}, limited: ${limited}`;
  const refusal = readRefusal(new ApiError(403, { message }), "map pod");
  const relief = quotaRelief(new Map([["map/0", refusal]]), { pods: workersOn("aaabbb"), most: 3 });
  expect([refusal.kind, relief !== undefined]).toEqual(["Quota", canHelp]);
});
