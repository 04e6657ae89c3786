import { CreateBucketCommand, ListMultipartUploadsCommand, S3Client } from "@aws-sdk/client-s3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MIB } from "../../../api/limits.ts";
import { systemClock } from "../../../platform/clock.ts";
import { patient } from "../../../storage/outage/patient.ts";
import { OutageWaiter } from "../../../storage/outage/waiter.ts";
import { S3Storage } from "../../../storage/s3/s3.ts";
import { mapreduce, runJob } from "../../harness/command.ts";
import { numbered, readFrom, stageBytes, storageSuite } from "../../harness/storage-suite.ts";
import { breakingProxy } from "./breaking-proxy.ts";
import { freeAddress, ROOT_USER, run, startMinio } from "./servers.ts";
import {
  expectCheckpointToWork,
  expectHadoopCommandsToWork,
  expectOneProcessForAllSplits,
  expectSameAsOnVolume,
} from "./whole-job.ts";

const endpoint = await startMinio();

const storage = new S3Storage({ endpoint });
const client = new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true });
let places = 0;

async function newBucket() {
  const Bucket = `bucket-${places++}`;
  await client.send(new CreateBucketCommand({ Bucket }));
  // For one whole key, since without one MinIO lists the uploads of every bucket.
  const openUploads = async (Prefix: string) =>
    (await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix }))).Uploads ?? [];
  return { name: Bucket, path: `s3://${Bucket}`, openUploads };
}

const shared = await newBucket();
async function makePlace() {
  const path = `${shared.path}/${places++}`;
  await storage.makeFolder(path);
  return { storage, path };
}

storageSuite(makePlace, "change", 1000);

it("holds a checkpoint and a table of partitions", async () => {
  await expectCheckpointToWork({ ...(await makePlace()), s3: { endpoint } });
});

it("runs the maps of one file in one process", async () => {
  await expectOneProcessForAllSplits({ ...(await makePlace()), s3: { endpoint } });
});

it("gives a job the same bytes as a volume, through killed AppMasters", async () => {
  const { name, openUploads } = await newBucket();
  await expectSameAsOnVolume({ storage, path: `s3a://${name}`, s3: { endpoint } });
  for (const file of ["part-00000", "part-00001", "_SUCCESS"])
    expect(await openUploads(`out/${file}`)).toEqual([]);
});

it("stands for HDFS in Hadoop's commands", async () => {
  const uri = `s3a://${(await newBucket()).name}`;
  // The environment names a closed port, so only the property can lead to the server.
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("AWS_ENDPOINT_URL", `http://${await freeAddress()}`);
  await expectHadoopCommandsToWork(["-fs", uri, "-D", `fs.s3a.endpoint=${endpoint}`], uri);
});

it("aborts the uploads that lost, when their staging goes", async () => {
  const { path, openUploads } = await newBucket();
  await storage.makeFolder(`${path}/_staging`);
  const stage = (attempt) =>
    stageBytes(storage, path, `${path}/_staging/${attempt}`, "part", numbered(attempt));
  const [winner] = [await stage(1), await stage(2)];
  expect(await openUploads("part")).toHaveLength(2);
  await storage.publish(path, [winner]);
  await storage.remove(`${path}/_staging`);
  await expect(stage(3)).rejects.toThrow("are gone");
  expect([await openUploads("part"), await storage.read(`${path}/part`)]).toEqual([[], numbered(1)]);
});

it("has the uploads of an abandoned job aborted by mapreduce clean", async () => {
  const { path, openUploads } = await newBucket();
  const uid = "00000000-0000-0000-0000-000000000000";
  await storage.makeFolder(`${path}/out/_temporary/${uid}/1`);
  await stageBytes(storage, `${path}/out`, `${path}/out/_temporary/${uid}/1/attempt`, "part", numbered(9));
  const options = { env: { AWS_ENDPOINT_URL: endpoint } };
  const clean = (...args) => mapreduce(["clean", path, "--kubeconfig", "/dev/null/none", ...args], options);
  expect((await clean()).stdout).toMatch(/^Kept /);
  expect(await openUploads("out/part")).toHaveLength(1);
  expect((await clean("--abandoned", uid)).stdout).toMatch(/^Removed /);
  expect([await openUploads("out/part"), await storage.list(path)]).toEqual([[], []]);
});

it("resumes a read whose connection breaks, but only in the same version", async () => {
  const [path, bytes] = [`${shared.path}/broken`, numbered(3 * MIB)];
  await storage.write(path, bytes);
  const file = await storage.stat(path);
  const proxy = await breakingProxy(Number(new URL(endpoint).port), 300_001);
  const flaky = patient(
    new S3Storage({ endpoint: `http://${proxy.address}` }),
    new OutageWaiter(systemClock, () => {}),
  );
  expect((await readFrom(flaky, file, 7)).equals(bytes.subarray(7))).toBe(true);
  expect(proxy.breaks).toBeGreaterThanOrEqual(10);

  const source = await flaky.open(file, 0);
  await storage.write(path, Buffer.from(bytes).reverse());
  const drain = async () => (await source.read(Buffer.alloc(MIB))) && drain();
  await expect(drain()).rejects.toThrow("changed or was removed");
});

/** Temporary credentials, which may only do what these statements allow. */
async function allowedTo(...Statement: object[]) {
  const policy = {
    Version: "2012-10-17",
    Statement: Statement.map((rule) => ({ Effect: "Allow", ...rule })),
  };
  const { stdout } = await run("curl", [
    ...["--silent", "--fail", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:sts"],
    ...["--user", Object.values(ROOT_USER).join(":"), "--data", "Action=AssumeRole&Version=2011-06-15"],
    ...["--data-urlencode", `Policy=${JSON.stringify(policy)}`, `${endpoint}/`],
  ]);
  const field = (name) => new RegExp(`<${name}>(.*?)<`).exec(stdout)[1];
  return {
    AWS_ACCESS_KEY_ID: field("AccessKeyId"),
    AWS_SECRET_ACCESS_KEY: field("SecretAccessKey"),
    AWS_SESSION_TOKEN: field("SessionToken"),
  };
}

describe.concurrent("a job", async () => {
  const bucket = await newBucket();
  await storage.makeFolder(`${bucket.path}/in`);
  await storage.write(`${bucket.path}/in/a`, "b\na\n");
  const arn = `arn:aws:s3:::${bucket.name}`;
  const reading = [
    { Action: ["s3:ListBucket"], Resource: [arn] },
    { Action: ["s3:GetObject"], Resource: [`${arn}/in/*`, `${arn}/out/*`] },
  ];
  const job = (
    env,
    { input = `${bucket.path}/in`, output = `${bucket.path}/in/_out`, server = endpoint } = {},
  ) =>
    runJob(
      { input: [{ path: input }], output: { path: output } },
      { env: { ...env, AWS_ENDPOINT_URL: server }, args: ["--storage-wait", "3"] },
    );

  it("needs only the permissions that the manual lists", async () => {
    const Action = [
      "s3:PutObject",
      "s3:DeleteObject",
      "s3:AbortMultipartUpload",
      "s3:ListMultipartUploadParts",
    ];
    const env = await allowedTo(...reading, { Action, Resource: [`${arn}/out/*`] });
    const { code, stderr } = await job(env, { output: `${bucket.path}/out` });
    expect([code, String(await storage.read(`${bucket.path}/out/part-00000`))], stderr).toEqual([
      0,
      "a\nb\n",
    ]);
  });

  const none = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };
  it.each([
    [
      "an unknown key",
      { AWS_ACCESS_KEY_ID: "unknown-access" },
      {},
      /does not accept the AWS .*Check the access key/,
    ],
    [
      "a wrong secret",
      { AWS_SECRET_ACCESS_KEY: "wrong-secret" },
      {},
      /does not accept the AWS .*Check the access key/,
    ],
    ["no credentials", none, {}, /no AWS credentials were found\. Set AWS_ACCESS_KEY_ID/],
    ["no bucket", {}, { input: "s3://absent/in" }, /has no bucket "absent"\. Create it/],
    ["no leave to write", await allowedTo(...reading), {}, /Cannot write .*AccessDenied.*s3:PutObject/],
    ["no server", {}, { server: `http://${await freeAddress()}` }, /ECONNREFUSED.*Check s3\.endpoint/],
    [
      "a password in its path",
      {},
      { input: "s3://test-access:test-secret@b/in" },
      /Write s3:\/\/BUCKET\/KEY/,
    ],
  ])("with %s is told the cause, and no credential", async (_, env, places, message) => {
    const { code, stdout, stderr } = await job(env, places);
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr.match(/^Cannot /gm), "it is said only in the closing line").toBeNull();
    for (const secret of Object.values({ ...ROOT_USER, ...env }).filter(Boolean))
      expect(stdout + stderr).not.toContain(secret);
  });
});
