import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { S3Client } from "@aws-sdk/client-s3";
import { codeOf, JobError } from "../../api/job-error.ts";
import type { S3Spec } from "../../api/spec/s3.ts";
import { s3SecretMount } from "../../platform/mounts.ts";
import { explain, type Intent } from "./failures.ts";

type Sdk = typeof import("./sdk.ts");

const TIMEOUTS = { connectionTimeout: 5000, socketTimeout: 60_000 };
/** The SDK asks again five minutes before this, so a Secret that is rotated reaches a running job. */
const SECRET_LIFE_MS = 6 * 60_000;

/** One server, and one way to sign in to it. */
export class Connection {
  readonly #settings: S3Spec;
  #loaded: Promise<{ sdk: Sdk; client: S3Client }> | undefined;

  constructor(settings: S3Spec) {
    const { AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL } = process.env;
    this.#settings = {
      ...settings,
      endpoint: settings.endpoint || AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL || undefined,
    };
  }

  /** Makes a request about a path. What the request does not catch is thrown with its cause and the next step. */
  async ask<Result>(
    intent: Intent,
    path: string,
    request: (client: S3Client, sdk: Sdk) => Promise<Result>,
  ): Promise<Result> {
    this.#loaded ??= load(this.#settings);
    const { client, sdk } = await this.#loaded;
    return request(client, sdk).catch((error: unknown) => {
      throw explain(error, intent, path, this.#settings);
    });
  }
}

async function load({
  endpoint,
  region,
  pathStyle,
  secretName,
}: S3Spec): Promise<{ sdk: Sdk; client: S3Client }> {
  // The warning is about later releases of the SDK, and this one is bundled.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const sdk = await import("./sdk.ts");
  const client = new sdk.S3Client({
    endpoint,
    region: region || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || "us-east-1",
    followRegionRedirects: true,
    forcePathStyle: pathStyle ?? endpoint !== undefined,
    credentials: secretName === undefined ? undefined : () => readSecret(secretName),
    // Many servers lack the newer checksums. The signature covers each body that is sent.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: TIMEOUTS,
  });
  return { sdk, client };
}

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken: string | undefined;
  expiration: Date;
}

async function readSecret(name: string): Promise<Credentials> {
  const read = (key: string): Promise<string | undefined> =>
    readFile(join(s3SecretMount(name), key), "utf8").then(
      // A Secret that was made with `echo` ends in a line end.
      (text) => text.trim(),
      (error: unknown) => (codeOf(error) === "ENOENT" ? undefined : Promise.reject(error)),
    );
  const keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"];
  const [accessKeyId, secretAccessKey, sessionToken] = await Promise.all(keys.map(read));
  if (!accessKeyId || !secretAccessKey) {
    const message = `The Secret "${name}" is missing, or lacks the keys ${keys[0]} and ${keys[1]}. Create it in the job's namespace, before the job.`;
    throw new JobError("InvalidSpec", message);
  }
  return { accessKeyId, secretAccessKey, sessionToken, expiration: new Date(Date.now() + SECRET_LIFE_MS) };
}
