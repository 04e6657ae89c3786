/** A real S3 server on loopback. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { Router } from "express";
import { systemClock } from "../../platform/clock.ts";
import { withRetry } from "../../platform/retry.ts";
import { listen } from "../../platform/transport/server.ts";
import { MINIO } from "../../test/interop/tools.ts";

const BUCKET = "bench";
const CREDENTIALS = { accessKeyId: "bench-access", secretAccessKey: "bench-secret" };
const UNTIL_UP = { firstMs: 200, longestMs: 1000, tries: 60 };

export interface Bucket {
  /** Its path, and its server. */
  root: string;
  endpoint: string;
  put(key: string, content: string): Promise<unknown>;
  /** Returns the entry of `spec.input` that reads the copy. */
  upload(file: string): Promise<object>;
}

/** Its root user becomes the only credentials of this process's children. */
export async function withMinio(folder: string, use: (bucket: Bucket) => Promise<void>): Promise<void> {
  if (!existsSync(MINIO)) execFileSync("test/interop/install", { stdio: "inherit" });
  const endpoint = await freeUrl();
  const home = mkdtempSync(join(folder, "minio-"));
  const server = spawn(MINIO, ["server", join(home, "data"), "--address", new URL(endpoint).host], {
    stdio: "ignore",
    env: {
      HOME: home,
      MINIO_ROOT_USER: CREDENTIALS.accessKeyId,
      MINIO_ROOT_PASSWORD: CREDENTIALS.secretAccessKey,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
    },
  });
  const ended = once(server, "exit");
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) delete process.env[name];
  Object.assign(process.env, {
    AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  });
  const client = new S3Client({
    endpoint,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: CREDENTIALS,
    requestChecksumCalculation: "WHEN_REQUIRED",
  });
  const upload = async (file: string): Promise<object> => {
    const object = { Bucket: BUCKET, Key: basename(file), ContentLength: statSync(file).size };
    await client.send(new PutObjectCommand({ ...object, Body: createReadStream(file) }));
    return { path: `s3://${BUCKET}/${object.Key}`, s3: { endpoint } };
  };
  try {
    await withRetry(systemClock, UNTIL_UP, () => client.send(new CreateBucketCommand({ Bucket: BUCKET })));
    const put: Bucket["put"] = (Key, Body) =>
      client.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body }));
    await use({ root: `s3://${BUCKET}`, endpoint, put, upload });
  } finally {
    client.destroy();
    server.kill("SIGKILL");
    await ended;
    rmSync(home, { recursive: true });
  }
}

async function freeUrl(): Promise<string> {
  const { url, close } = await listen(Router(), 0, "127.0.0.1");
  close();
  return url;
}
