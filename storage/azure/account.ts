/** The storage account that the environment names, and how to sign in to it. */
import type { BlobServiceClient, ContainerClient } from "@azure/storage-blob";
import { JobError } from "../../api/job-error.ts";
import { type Cloud, notSignedIn, type Purpose, refusal, unreachable } from "../objects/failures.ts";
import { Outage } from "../outage/outage.ts";
import * as sdk from "./sdk.ts";

const AZURE: Cloud = {
  name: "Azure Blob Storage",
  whenDenied:
    "Check the key or the token in the job's env, or give its identity the role Storage Blob Data Contributor.",
  whenMissing: "Create the container, or check the path and the account.",
};
/** The job's own policy waits out an outage. */
const OPTIONS = { retryOptions: { maxTries: 1 } };
/** Until the answer starts. By then a whole block has gone up. */
const TIMEOUT_MS = 120_000;
const SIGN_IN_ERRORS = /Credential|Authentication/;

/** It has no status if the request got no answer. */
interface AzureError extends Error {
  statusCode?: number;
  details?: { errorCode?: string };
}

export type Request<Result> = (
  container: ContainerClient,
  name: string,
  options: { abortSignal: AbortSignal },
) => Promise<Result>;

export function addressOf(path: string): { container: string; name: string } {
  const [, container = "", name = ""] = /^[^:]+:\/\/([^/]*)\/?(.*)$/s.exec(path) ?? [];
  if (!/^\$?[a-z0-9-]+$/.test(container)) {
    // Without the path, which may hold a password.
    const advice = "Write az://CONTAINER/PATH, and name the account in AZURE_STORAGE_ACCOUNT.";
    throw new JobError("InvalidSpec", `An Azure path does not start with the name of a container. ${advice}`);
  }
  if (name.includes("\\"))
    throw new JobError(
      "InvalidSpec",
      `Azure would take the backslash in ${path} for a slash. Use another name.`,
    );
  return { container, name };
}

/** For a `catch`: gives undefined in place of the errors with these codes. */
export function except(...codes: string[]): (error: AzureError) => undefined {
  return (error) => {
    if (!codes.includes(error.details?.errorCode ?? "")) throw error;
    return undefined;
  };
}

export class Account {
  readonly #environment: NodeJS.ProcessEnv;
  #client: BlobServiceClient | undefined;

  constructor(environment: NodeJS.ProcessEnv) {
    this.#environment = environment;
  }

  /** Makes a request about a path. What the request does not catch is thrown with its cause and the next step. */
  async ask<Result>(purpose: Purpose, request: Request<Result>): Promise<Result> {
    const { container, name } = addressOf(purpose.path);
    const client = this.#service().getContainerClient(container);
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
    try {
      return await request(client, name, { abortSignal: timeout.signal });
    } catch (error) {
      throw explain(error as AzureError, purpose);
    } finally {
      clearTimeout(timer);
    }
  }

  #service(): BlobServiceClient {
    this.#client ??= connect(this.#environment);
    return this.#client;
  }
}

/** The variables are those of Azure's own command. */
function connect(environment: NodeJS.ProcessEnv): BlobServiceClient {
  const {
    AZURE_STORAGE_CONNECTION_STRING: connectionString,
    AZURE_STORAGE_ACCOUNT: account,
    AZURE_STORAGE_SERVICE_ENDPOINT: endpoint,
    AZURE_STORAGE_KEY: key,
    AZURE_STORAGE_SAS_TOKEN: token,
  } = environment;
  if (connectionString) return fromConnectionString(connectionString.trim());
  if (!account) {
    const advice =
      "Set AZURE_STORAGE_ACCOUNT or AZURE_STORAGE_CONNECTION_STRING, on a cluster in the job's env.";
    throw new JobError("InvalidSpec", `An az:// path needs a storage account. ${advice}`);
  }
  const url = endpoint || `https://${account}.blob.core.windows.net`;
  if (key) return new sdk.BlobServiceClient(url, new sdk.StorageSharedKeyCredential(account, key), OPTIONS);
  if (token)
    return new sdk.BlobServiceClient(`${url}?${token.trim().replace(/^\?/, "")}`, undefined, OPTIONS);
  return new sdk.BlobServiceClient(url, new sdk.DefaultAzureCredential(), OPTIONS);
}

function fromConnectionString(text: string): BlobServiceClient {
  try {
    return sdk.BlobServiceClient.fromConnectionString(text, OPTIONS);
  } catch {
    // Without the library's words, which may quote the key.
    const advice = "Copy it whole from the account's access keys.";
    throw new JobError("InvalidSpec", `AZURE_STORAGE_CONNECTION_STRING is no connection string. ${advice}`);
  }
}

function explain(error: AzureError, purpose: Purpose): Error {
  if (error instanceof JobError) return error;
  const { name, statusCode, details, message } = error;
  const failed = `Cannot ${purpose.intent} ${purpose.path}:`;
  if (SIGN_IN_ERRORS.test(name)) return notSignedIn(AZURE, purpose, error);
  if (name === "AbortError")
    return new Outage(`${failed} ${AZURE.name} was silent for ${TIMEOUT_MS / 1000} s.`);
  if (details?.errorCode === "PendingCopyOperation")
    return new Outage(`${failed} a copy to it has yet to end.`);
  if (statusCode === undefined) return unreachable(AZURE, purpose, error);
  return refusal(AZURE, purpose, statusCode, [details?.errorCode, message].filter(Boolean).join(": "));
}
