/** Calls to the JSON API of Google Cloud Storage. */
import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import type { GoogleAuth } from "google-auth-library";
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import { type Cloud, notSignedIn, type Purpose, refusal, unreachable } from "../objects/failures.ts";
import { type Content, exchange, jsonIn } from "../remote/http.ts";

const GOOGLE: Cloud = {
  name: "Google Cloud Storage",
  whenDenied:
    "Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS or serviceAccountName, and give that identity the role Storage Object User.",
  whenMissing: "Create the bucket, or check the path.",
};
const ENDPOINT = "https://storage.googleapis.com";
const SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";

const errorSchema = z.object({ error: z.object({ message: z.string() }) });

export interface Call extends Purpose {
  method: "GET" | "POST" | "DELETE";
  resource: string;
  query?: Record<string, string | number | undefined>;
  headers?: OutgoingHttpHeaders;
  content?: Content;
  /** These statuses are no failure, and give undefined. */
  except?: readonly number[];
}

/** A name is taken as it is written: `%`, `+`, `?` and `#` stand for themselves. */
export function addressOf(path: string): { bucket: string; name: string } {
  const [, bucket = "", name = ""] = /^[^:]+:\/\/([^/]*)\/?(.*)$/s.exec(path) ?? [];
  if (/^[\w.-]+$/.test(bucket)) return { bucket, name };
  // Without the path, which may hold a password.
  throw new JobError(
    "InvalidSpec",
    "A gs:// path does not start with the name of a bucket. Write gs://BUCKET/PATH.",
  );
}

export class JsonApi {
  readonly #endpoint: string;
  readonly #signsIn: boolean;
  #auth: Promise<GoogleAuth> | undefined;

  /** As in Google's own libraries, an emulator gets no credentials. */
  constructor({
    STORAGE_EMULATOR_HOST: emulator,
    CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE: own,
  }: NodeJS.ProcessEnv) {
    const endpoint = emulator || own || ENDPOINT;
    this.#endpoint = new URL(endpoint.includes("://") ? endpoint : `http://${endpoint}`).origin;
    this.#signsIn = !emulator;
  }

  async send(call: Call): Promise<IncomingMessage | undefined> {
    const { method, resource, query = {}, content = [], except = [] } = call;
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = given.map(([name, value = ""]) => `${name}=${encodeURIComponent(value)}`).join("&");
    const headers = { ...call.headers, ...(await this.#credentials(call)) };
    const response = await exchange(method, `${this.#endpoint}${resource}?${search}`, headers, content).catch(
      (error: unknown) => Promise.reject(unreachable(GOOGLE, call, error)),
    );
    const { statusCode = 0, statusMessage = "" } = response;
    if (statusCode < 300) return response;
    const body = await bodyOf(call, response);
    if (except.includes(statusCode)) return undefined;
    throw refusal(
      GOOGLE,
      call,
      statusCode,
      errorSchema.safeParse(jsonIn(body)).data?.error.message ?? statusMessage,
    );
  }

  async read(call: Call): Promise<Buffer | undefined> {
    const response = await this.send(call);
    return response && bodyOf(call, response);
  }

  async ask<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply | undefined> {
    const body = await this.read(call);
    if (!body) return undefined;
    const reply = schema.safeParse(jsonIn(body));
    if (reply.success) return reply.data;
    const fault = `${this.#endpoint} does not answer as ${GOOGLE.name} does. Check the endpoint, and any proxy before it.`;
    throw new JobError("StorageFailed", `Cannot ${call.intent} ${call.path}: ${fault}`);
  }

  async #credentials(purpose: Purpose): Promise<OutgoingHttpHeaders> {
    if (!this.#signsIn) return {};
    this.#auth ??= import("./sdk.ts").then((sdk) => new sdk.GoogleAuth({ scopes: SCOPE }));
    try {
      return Object.fromEntries(await (await this.#auth).getRequestHeaders());
    } catch (error) {
      // The library would keep a failure to find credentials, though a metadata server may only have been late.
      this.#auth = undefined;
      throw notSignedIn(GOOGLE, purpose, error);
    }
  }
}

function bodyOf(purpose: Purpose, response: IncomingMessage): Promise<Buffer> {
  return buffer(response).catch((error: unknown) => Promise.reject(unreachable(GOOGLE, purpose, error)));
}
