import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { submitGated } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { FAULT_SECONDS, get, kubectl } from "./tools.ts";

const blue = new Namespace("blue");
const red = new Namespace("red");
const SEAT = "example.com/seat";

it("waits for the node that an autoscaler announces, and reclaims only for a job that it helps", async () => {
  const node = (await get("nodes")).items.findLast(({ spec }) => !spec.taints).metadata.name;
  const setSeats = (count) => {
    const patch = JSON.stringify({ status: { capacity: { [SEAT]: count }, allocatable: { [SEAT]: count } } });
    return kubectl(["patch", "node", node, "--subresource=status", "--type=merge", "-p", patch]);
  };
  onTestFinished(async () => {
    await setSeats(null);
    await kubectl(["label", "node", node, "pool-"]);
  });
  await setSeats("3");
  const seated = (maxPods, requests = {}) => ({
    map: {
      splitSize: 10_000,
      maxPods,
      resources: { limits: { [SEAT]: 1 }, requests: { cpu: "10m", ...requests } },
    },
  });
  const { job: large, open } = await submitGated(blue, "large", seated(3));
  const uidsOf = (pods) => pods.map(({ metadata }) => metadata.uid);
  const workers = uidsOf(await large.running(3, "map"));

  red.data.write({ in: "line\n" });
  const mistaken = await red.submit("mistaken", seated(1, { memory: "512Gi" }));
  const pooled = await red.submit("pooled", { podTemplate: { spec: { nodeSelector: { pool: "new" } } } });
  await expect.poll(pooled.pods).toHaveLength(2);
  const pending = await pooled.pods();
  // This cluster has no autoscaler, so the test records its Events.
  await red.apply(
    ...pending.map(({ metadata: { name, namespace, uid } }) => ({
      apiVersion: "v1",
      kind: "Event",
      metadata: { name },
      involvedObject: { apiVersion: "v1", kind: "Pod", name, namespace, uid },
      source: { component: "cluster-autoscaler" },
      reason: "TriggeredScaleUp",
    })),
  );
  await expect.poll(mistaken.message).toMatch(/waits for room on a node.*Insufficient memory/);
  await expect.poll(pooled.message).toContain("waits for a node that the autoscaler is adding");

  // By then a fault would have failed its job, and a reclaim or a return to the queue would have come.
  await sleep(1000 * (Math.max(FAULT_SECONDS, 30) + 5));
  expect(uidsOf(await large.livePods("map"))).toEqual(workers);
  expect(uidsOf(await pooled.livePods())).toEqual(uidsOf(pending));
  await red.kubectl(["delete", "mrj", "mistaken"]);
  const small = await red.submit("small", seated(1));
  await kubectl(["label", "node", node, "pool=new"]);
  await pooled.succeeded();
  await small.succeeded();
  open();
  await large.succeeded();
});
