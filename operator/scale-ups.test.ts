import { expect, it } from "vitest";
import { unschedulable, waiting } from "../test/harness/operator-facts.ts";
import { readScaleUp } from "./kube/read-events.ts";
import { ComingNodes, ScaleUps } from "./scale-ups.ts";

it.each([
  [undefined, ["default-scheduler FailedScheduling"]],
  ["underWay", ["cluster-autoscaler TriggeredScaleUp", "default-scheduler FailedScheduling"]],
  ["underWay", ["cluster-autoscaler NotTriggerScaleUp", "cluster-autoscaler TriggeredScaleUp"]],
  ["declined", ["cluster-autoscaler NotTriggerScaleUp"]],
  ["stalled", ["cluster-autoscaler TriggeredScaleUp", "cluster-autoscaler NotTriggerScaleUp"]],
  ["stalled", ["cluster-autoscaler TriggeredScaleUp", "cluster-autoscaler FailedScaleUp"]],
  ["underWay", ["karpenter Nominated"]],
  ["declined", ["karpenter FailedScheduling"]],
  ["stalled", ["karpenter Nominated", "karpenter FailedScheduling"]],
])("reads %s from %j", (expected, lines) => {
  const events = lines.map((line, i) => {
    const [component, reason] = line.split(" ");
    return { metadata: { resourceVersion: `${9 + i}` }, reason, source: { component } };
  });
  expect(readScaleUp(events.toReversed())).toBe(expected);
});

const forPool = (name, pool) =>
  unschedulable(name, [], {
    state: waiting("Fault", "fits no node.", "Scheduling"),
    placement: { nodeSelector: { pool } },
  });

/** How a job's pods stand, once the autoscaler has given this answer on the first. */
async function outlook(pods, answer, coming = new ComingNodes(), nowMs = 0) {
  const scaleUps = new ScaleUps(coming);
  const ask = async (pod) => (pod === pods[0] ? answer : undefined);
  await scaleUps.look(pods, nowMs, ask);
  await scaleUps.look(pods, scaleUps.nextLookAtMs, ask);
  return scaleUps
    .explain(pods)
    .map(({ state: { obstacle } }) => (obstacle.isNodeComing ? "coming" : obstacle.kind));
}

it.each([
  ["underWay", "coming"],
  ["stalled", "Capacity"],
  ["declined", "Fault"],
  [undefined, "Fault"],
])("takes the answer %s for every pod of the pool, and for no other", async (answer, expected) => {
  const pods = [forPool("map-1-0", "gpu"), forPool("map-1-1", "gpu"), forPool("reduce-1-2", "typo")];
  expect(await outlook(pods, answer)).toEqual([expected, expected, "Fault"]);
});

it("lets a later job's pod of the same shape count on the node, until it is declined or the node is overdue", async () => {
  const coming = new ComingNodes();
  const pods = [forPool("map-1-0", "gpu")];
  await outlook(pods, "underWay", coming);
  expect(await outlook(pods, undefined, coming, 60_000)).toEqual(["coming"]);
  expect(await outlook(pods, "declined", coming, 60_000)).toEqual(["Fault"]);
  expect(await outlook(pods, undefined, coming, 900_000)).toEqual(["Fault"]);
});
