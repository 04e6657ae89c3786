import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { S3Client, S3ClientConfig } from "@aws-sdk/client-s3";
import { codeOf, JobError } from "../../api/job-error.ts";
import type { S3Spec } from "../../api/spec/s3.ts";
import { s3SecretMount } from "../../platform/mounts.ts";
import type { Intent } from "../objects/objects.ts";
import { addressOf } from "./address.ts";
import { explain, regionNamedIn } from "./failures.ts";

type Sdk = typeof import("./sdk.ts");

const TIMEOUTS = { connectionTimeout: 5000, socketTimeout: 60_000 };
/** The SDK asks again five minutes before this, so a Secret that is rotated reaches a running job. */
const SECRET_LIFE_MS = 6 * 60_000;

/** One server, and one way to sign in to it. */
export class Connection {
  readonly #settings: S3Spec;
  /** By region. The default region's is under undefined. */
  readonly #clients = new Map<string | undefined, S3Client>();
  /** What redirects have told. The SDK would forget it after each request. */
  readonly #regionsOfBuckets = new Map<string, string>();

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
    // The warning is about later releases of the SDK, and this one is bundled.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
    const sdk = await import("./sdk.ts");
    const { Bucket } = addressOf(path);
    const send = (): Promise<Result> => request(this.#clientFor(Bucket, sdk), sdk);
    const follow = (error: unknown): Promise<Result> => {
      const region = regionNamedIn(error);
      if (region === undefined) throw error;
      this.#regionsOfBuckets.set(Bucket, region);
      return send();
    };
    return send()
      .catch(follow)
      .catch((error: unknown) => {
        throw explain(error, intent, path, this.#settings);
      });
  }

  #clientFor(bucket: string, sdk: Sdk): S3Client {
    const region = this.#regionsOfBuckets.get(bucket) ?? this.#settings.region;
    const client = this.#clients.get(region) ?? makeClient(sdk, { ...this.#settings, region });
    this.#clients.set(region, client);
    return client;
  }
}

function makeClient(sdk: Sdk, settings: S3Spec): S3Client {
  const { endpoint, region, pathStyle, requesterPays, kmsKeyId } = settings;
  const client = new sdk.S3Client({
    endpoint,
    region: region || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || defaultRegion(sdk),
    forcePathStyle: pathStyle ?? endpoint !== undefined,
    ...signingOf(settings),
    // Many servers lack the newer checksums. The signature covers each body that is sent.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: TIMEOUTS,
  });
  // The SDK sends each of these only with the requests that take it.
  const everywhere = {
    ...(requesterPays && { RequestPayer: "requester" as const }),
    ...(kmsKeyId && { ServerSideEncryption: "aws:kms" as const, SSEKMSKeyId: kmsKeyId }),
  };
  client.middlewareStack.add(
    (next) => (call) => next({ ...call, input: Object.assign({}, call.input, everywhere) }),
    { step: "initialize" },
  );
  return client;
}

/** The SDK looks in the profile, and then asks the instance. Where it finds none, the first redirect tells. */
function defaultRegion(sdk: Sdk): () => Promise<string> {
  const found = new sdk.S3Client({}).config.region().catch(() => "us-east-1");
  return () => found;
}

function signingOf({ anonymous, secretName }: S3Spec): Pick<S3ClientConfig, "credentials" | "signer"> {
  // Given credentials keep the SDK from looking for any.
  const none = { accessKeyId: "", secretAccessKey: "" };
  if (anonymous) return { credentials: none, signer: { sign: async (request) => request } };
  return secretName === undefined ? {} : { credentials: () => readSecret(secretName) };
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
