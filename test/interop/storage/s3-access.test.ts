/** What a bucket may ask of those who use it. */
import { CreateBucketCommand, HeadObjectCommand, PutBucketPolicyCommand, S3Client } from "@aws-sdk/client-s3";
import { expect, it, onTestFinished, vi } from "vitest";
import { S3Storage } from "../../../storage/s3/s3.ts";
import { Folder } from "../../harness/folder.ts";
import { stageBytes } from "../../harness/storage-suite.ts";
import { KMS_KEY, startMinio } from "./servers.ts";
import { tamperingProxy } from "./tampering-proxy.ts";

const endpoint = await startMinio();
const client = new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true });
const Bucket = "lake";
await client.send(new CreateBucketCommand({ Bucket }));
await new S3Storage({ endpoint }).write("s3://lake/public", "text");
const regionOf = ({ headers }) => headers.authorization.split("/")[2];

async function writeBothWays(storage: S3Storage) {
  await storage.makeFolder("s3://lake/_staging");
  await storage.write("s3://lake/small", "text");
  await storage.publish("s3://lake", [
    await stageBytes(storage, "s3://lake", "s3://lake/_staging/0", "part", Buffer.from("text")),
  ]);
  await storage.remove("s3://lake/_staging");
  expect(String(await storage.read("s3://lake/part"))).toBe("text");
}

it("reads a public object without credentials, and keeps the server's words for the rest", async () => {
  const Statement = [
    { Effect: "Allow", Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::lake/public" },
  ];
  await client.send(
    new PutBucketPolicyCommand({ Bucket, Policy: JSON.stringify({ Version: "2012-10-17", Statement }) }),
  );
  const storage = new S3Storage({ endpoint, anonymous: true });
  expect(String(await storage.read("s3://lake/public"))).toBe("text");
  await expect(storage.list("s3://lake")).rejects.toThrow(
    "anonymous callers do that (AccessDenied: Access Denied)",
  );
});

it("has small files and parts encrypted with a KMS key", async () => {
  await writeBothWays(new S3Storage({ endpoint, kmsKeyId: KMS_KEY }));
  for (const Key of ["small", "part"])
    expect((await client.send(new HeadObjectCommand({ Bucket, Key }))).SSEKMSKeyId).toContain(KMS_KEY);
});

it("agrees to pay in every request", async () => {
  const payers = new Set();
  const proxy = await tamperingProxy(
    endpoint,
    ({ headers }, forward) => payers.add(headers["x-amz-request-payer"]) && forward(),
  );
  await writeBothWays(new S3Storage({ endpoint: proxy, requesterPays: true }));
  expect([...payers]).toEqual(["requester"]);
});

it("starts in the profile's region, and is redirected only once", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("AWS_CONFIG_FILE", Folder.temporary({ config: "[default]\nregion = eu-west-3\n" }).at("config"));
  const regions = [];
  const proxy = await tamperingProxy(endpoint, async (asked, forward) => {
    regions.push(regionOf(asked));
    if (regionOf(asked) === "us-west-2") return forward();
    const body = Buffer.from("<Error><Code>PermanentRedirect</Code></Error>");
    return { status: 301, headers: { "x-amz-bucket-region": "us-west-2" }, body };
  });
  const storage = new S3Storage({ endpoint: proxy });
  for (const _ of "ab") expect(String(await storage.read("s3://lake/public"))).toBe("text");
  expect(regions).toEqual(["eu-west-3", "us-west-2", "us-west-2"]);
});
