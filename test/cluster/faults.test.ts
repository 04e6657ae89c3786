import { beforeAll, expect, it, onTestFinished } from "vitest";
import { MAPS, submitGated, undisturbedParts } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { kubectl, OPERATOR_NAMESPACE, operatorPods, testcluster } from "./tools.ts";

const space = new Namespace("faults");
let expected: Record<string, string>;
beforeAll(async () => {
  expected = await undisturbedParts();
});

const nameOf = (pod) => pod.metadata.name;

async function waitForHealth() {
  await expect.poll(() => kubectl(["wait", "--for=condition=Ready", "nodes", "--all"])).toBeTruthy();
  const readiness = async () => (await operatorPods()).map((pod) => pod.status.containerStatuses?.[0].ready);
  await expect.poll(readiness).toEqual([true, true]);
}

it("gives the same bytes after it loses a map pod, its AppMaster, the operator, a node and the API server", async () => {
  onTestFinished(waitForHealth);
  const { job, open, advance } = await submitGated(space, "unlucky");
  await advance(2);

  const [victim] = await job.running(2, "map");
  await space.kubectl(["delete", "pod", nameOf(victim), "--now"]);
  await advance(4);

  const workers = (await job.running(2, "map")).map(nameOf);
  await expect.poll(job.status).toMatchObject({ map: { succeeded: 4, running: 2 } });
  const launched = async () => (await job.status()).counters.JobCounter.TOTAL_LAUNCHED_MAPS;
  const launchedBefore = await launched();
  await space.kubectl(["delete", "pod", nameOf((await job.running(1, "appmaster"))[0]), "--now"]);
  await expect.poll(job.reasons).toContain("AppMasterLost");
  await advance(6);
  expect((await job.livePods("map")).map(nameOf)).toEqual(workers);
  expect(await launched()).toBeLessThanOrEqual(launchedBefore + 2);

  await kubectl(["delete", "pods", "--all", "--namespace", OPERATOR_NAMESPACE, "--now"]);
  await advance(8);

  const [stranded] = await job.running(2, "map");
  const node = stranded.spec.nodeName;
  await testcluster("stop-node", node);
  open(10);
  await expect.poll(async () => (await job.livePods()).map(nameOf)).not.toContain(nameOf(stranded));
  await testcluster("start-node", node);
  await advance(10);

  await testcluster("restart-apiserver");
  open();
  const status = await job.succeeded();
  expect(job.out.parts()).toEqual(expected);
  expect(job.out.names()).toEqual(["_SUCCESS", "_commits", "_history", "part-00000", "part-00001"]);
  expect(status).toMatchObject({ map: { succeeded: MAPS, failed: 0 }, reduce: { failed: 0 } });
  expect(status.counters.TaskCounter.MAP_INPUT_RECORDS).toBe(201 * MAPS);
  await expect.poll(job.pods).toEqual([]);
});

it("gives the same bytes when its AppMaster's node is cut off and comes back", async () => {
  onTestFinished(waitForHealth);
  const { job, open, advance } = await submitGated(space, "cut-off");
  await advance(4);

  const [{ spec }] = await job.running(1, "appmaster");
  await testcluster("cut-node", spec.nodeName);
  open(8);
  await expect.poll(job.reasons).toContain("AppMasterLost");
  await testcluster("heal-node", spec.nodeName);
  open();

  expect(await job.succeeded()).toMatchObject({ map: { failed: 0 }, reduce: { failed: 0 } });
  expect(job.out.parts()).toEqual(expected);
  expect(job.out.sub("_commits").names()).toEqual(["1"]);
  await expect.poll(job.pods).toEqual([]);
});
