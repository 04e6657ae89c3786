import { beforeAll, expect, it, onTestFinished } from "vitest";
import { submitGated, undisturbedParts } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { installChart, kubectl, operatorPods } from "./tools.ts";

const space = new Namespace("lifecycle");
let expected: Record<string, string>;
beforeAll(async () => {
  expected = await undisturbedParts();
});

it("is resized, evicted, suspended, resumed and upgraded under, and shows its tokens nowhere", async () => {
  const { job, open, advance } = await submitGated(space, "steered");
  await advance(2);

  await job.patch({ map: { maxPods: 1 } });
  await job.running(1, "map");
  await job.patch({ map: { maxPods: 3 } });
  const { name } = (await job.running(3, "map"))[0].metadata;

  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name } };
  const path = `/api/v1/namespaces/${space.name}/pods/${name}/eviction`;
  await kubectl(["create", "--raw", path, "-f", "-"], eviction);
  expect((await job.running(3, "map")).map(({ metadata }) => metadata.name)).not.toContain(name);

  await job.patch({ suspend: true });
  await expect.poll(job.pods).toEqual([]);
  expect(await job.status()).toMatchObject({ phase: "Suspended", conditions: [{ status: "True" }] });
  await job.patch({ suspend: false });
  await advance(4);

  const [secret] = (await space.get("secrets", "--selector", "mapreduce.dev/job=steered")).items;
  const logsOf = ({ metadata }) => kubectl(["logs", "-n", metadata.namespace, metadata.name]);
  // The AppMaster, three map pods and a reduce pod.
  const logs = await Promise.all([...(await job.running(5)), ...(await operatorPods())].map(logsOf));
  const shown = JSON.stringify([logs, await job.pods(), await job.status(), await job.events()]);
  const lines = logs
    .join("")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const about = { job: "steered", task: expect.stringMatching(/^map-\d+$/), attempt: expect.any(String) };
  expect(lines).toContainEqual(expect.objectContaining({ ...about, msg: "attempt succeeded" }));
  for (const token of Object.values(secret.data)) expect(shown).not.toContain(atob(token));

  await installChart({ jobs: { maxRunningPerNamespace: 1 } });
  open();
  const status = await job.succeeded();
  expect([status.runtime.losses, status.map.failed]).toEqual([0, 0]);
  expect(job.out.parts()).toEqual(expected);
});

it("waits for its turn by priority, and says so", async () => {
  onTestFinished(() => installChart());
  await installChart({ jobs: { maxRunningPerNamespace: 1 } });
  const urgent = { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", value: 10 };
  await space.apply({ ...urgent, metadata: { name: "urgent" } });
  const first = await submitGated(space, "first");
  await first.advance(1);
  const older = await space.submit("older");
  const younger = await space.submit("younger", { priorityClassName: "urgent" });
  await expect.poll(younger.message).toContain("the namespace is at its limit of 1");
  await expect.poll(older.phase).toBe("Queued");
  expect(await older.pods()).toEqual([]);

  first.open();
  const [last, next] = [await older.succeeded(), await younger.succeeded()];
  expect(Date.parse(next.completionTime)).toBeLessThanOrEqual(Date.parse(last.startTime));
});

it("leaves nothing when it is deleted, and can be made again under its name", async () => {
  const before = await submitGated(space, "twice");
  await before.advance(2);
  await space.kubectl(["delete", "mrj", "twice"]);
  const { job, open } = await submitGated(space, "twice");
  open();
  await job.succeeded();
  expect(job.out.parts()).toEqual(expected);
  await expect.poll(job.pods).toEqual([]);
  expect(job.out.names()).toEqual(["_SUCCESS", "_commits", "_history", "part-00000", "part-00001"]);
});

it("fails at its deadline and goes after its time to live, beside a job that cannot start", async () => {
  const stuck = await space.submit("stuck", { envFrom: [{ secretRef: { name: "absent" } }] });
  const { job, advance } = await submitGated(space, "late");
  await advance(1);
  await expect.poll(stuck.message).toContain('secret "absent" not found');

  await job.patch({ activeDeadlineSeconds: 1 });
  expect((await job.finished()).conditions).toMatchObject([{ type: "Failed", reason: "DeadlineExceeded" }]);
  await expect.poll(job.pods).toEqual([]);
  expect(job.out.names()).toEqual(["_history"]);

  await job.patch({ ttlSecondsAfterFinished: 1 });
  await expect.poll(() => space.kubectl(["get", "mrj", "late", "--ignore-not-found"])).toBe("");
});
