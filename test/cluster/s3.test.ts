import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { expect, it } from "vitest";
import { S3Storage } from "../../storage/s3/s3.ts";
import { mapreduce } from "../harness/command.ts";
import { MAPS, submitGated, undisturbedParts } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { get } from "./tools.ts";

const space = new Namespace("s3");
const env = [{ name: "AWS_EC2_METADATA_DISABLED", value: "true" }];

it("a job without a volume reads and writes S3 with a Secret, and names a missing or wrong one", async ({
  skip,
}) => {
  const endpoint = atob((await space.get("secret", "s3")).data.AWS_ENDPOINT_URL ?? "");
  skip(endpoint === "", "a kind cluster has no S3 server");
  const client = new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true });
  await client.send(new CreateBucketCommand({ Bucket: space.name }));
  const [storage, bucket] = [new S3Storage({ endpoint }), `s3://${space.name}`];
  await storage.write(`${bucket}/in`, "b\nc\na\n");
  const submit = (name, secretName) =>
    space.submit(name, {
      input: [{ path: `${bucket}/in`, s3: { endpoint, secretName } }],
      output: { path: `${bucket}/${name}`, s3: { endpoint, secretName } },
      env,
      volumes: undefined,
      volumeMounts: undefined,
    });
  const [sorted, refused] = [await submit("sorted", "s3"), await submit("refused", "absent")];
  const stringData = { AWS_ACCESS_KEY_ID: "test-access", AWS_SECRET_ACCESS_KEY: "mistyped" };
  await space.apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "wrong" }, stringData });
  const denied = await submit("denied", "wrong");
  await sorted.succeeded();
  expect(String(await storage.read(`${bucket}/sorted/part-00000`))).toBe("a\nb\nc\n");
  expect(await refused.finished()).toMatchObject({
    phase: "Failed",
    message: expect.stringContaining('The Secret "absent" is missing'),
  });
  const { message } = await denied.finished();
  expect(message).toMatch(/does not accept the credentials in the Secret "wrong".*Check the access key/);
  await expect
    .poll(denied.events)
    .toContainEqual(expect.objectContaining({ reason: "StorageFailed", message }));
});

it("a job with a checkpoint on S3 runs no stored map again, after it has lost its workers or was cancelled", async ({
  skip,
}) => {
  const endpoint = atob((await space.get("secret", "s3")).data.AWS_ENDPOINT_URL ?? "");
  skip(endpoint === "", "a kind cluster has no S3 server");
  const Bucket = `${space.name}-spot`;
  await new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true }).send(
    new CreateBucketCommand({ Bucket }),
  );
  const storage = new S3Storage({ endpoint });
  const s3 = { endpoint, secretName: "s3" };
  const spec = {
    env,
    output: { path: `s3://${Bucket}/out`, s3 },
    checkpoint: { path: `s3://${Bucket}/saved`, s3 },
  };
  const stored = async () =>
    (await storage.list(`s3://${Bucket}/saved/_results`)).filter(({ name }) => name.endsWith(".json"));

  const first = await submitGated(space, "spot", spec);
  await first.advance(MAPS / 2);
  await expect.poll(stored).toHaveLength(MAPS / 2);
  const lost = (await first.job.livePods("map")).map(({ metadata }) => metadata.name);
  await space.kubectl(["delete", "pods", "--force", "--grace-period=0", ...lost]);
  await expect
    .poll(first.job.status)
    .toMatchObject({ counters: { JobCounter: { NUM_REUSED_MAPS: MAPS / 2 } } });
  await first.advance(MAPS - 1);
  const { JobCounter } = (await first.job.status()).counters;
  expect(JobCounter.TOTAL_LAUNCHED_MAPS - JobCounter.NUM_KILLED_MAPS).toBe(MAPS);
  expect(JobCounter.NUM_KILLED_MAPS).toBeLessThanOrEqual(lost.length);

  expect((await mapreduce(["cancel", "spot", "-n", space.name])).code).toBe(0);
  await expect.poll(first.job.pods).toEqual([]);
  await space.kubectl(["delete", "mrj", "spot"]);
  const second = await submitGated(space, "spot", spec);
  second.open();
  const { counters } = await second.job.succeeded();
  expect(counters.JobCounter).toMatchObject({ TOTAL_LAUNCHED_MAPS: 1, NUM_REUSED_MAPS: MAPS - 1 });
  for (const [name, text] of Object.entries(await undisturbedParts()))
    expect(String(await storage.read(`s3://${Bucket}/out/${name}`))).toBe(text);
  expect(await stored()).toEqual([]);
});

it("a pod is requested beside its split's host, and its map counts as local", async () => {
  const node = (await get("nodes")).items.findLast(({ spec }) => !spec.taints).metadata.name;
  space.data.write({ "in/unread": "" });
  // The maps wait, so that the pod that the operator starts unasked cannot take both.
  const module = `
    import { readdirSync, writeFileSync } from "node:fs";
    import { setTimeout as sleep } from "node:timers/promises";
    export const inputFormat = {
      splits: () => [0, 1].map((number) => ({ number, hosts: ["${node}.example.org"] })),
      async *read({ number }) {
        writeFileSync("/data/began-" + number, "");
        while (!readdirSync("/data").includes("go")) await sleep(50);
        yield String(number);
      },
    };`;
  const job = await space.submit("local", { module, reduce: { tasks: 0 } });
  await expect.poll(() => space.data.names()).toEqual(expect.arrayContaining(["began-0", "began-1"]));
  const pods = await job.running(2, "map");
  expect(pods.filter(({ spec }) => spec.affinity).map(({ spec }) => spec.nodeName)).toEqual([node]);
  space.data.write({ go: "" });
  const { counters } = await job.succeeded();
  expect(counters.JobCounter.DATA_LOCAL_MAPS).toBe(pods.filter(({ spec }) => spec.nodeName === node).length);
});
