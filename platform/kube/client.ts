import { systemClock } from "../clock.ts";
import { type RetryPolicy, withRetry } from "../retry.ts";
import { ApiError } from "./api-error.ts";
import { type Dispatcher, HttpMethod, type KubeConfig, RequestContext, request } from "./library.ts";

const TIMEOUT_MS = 10_000;
const TOO_MANY_REQUESTS = 429;

const WHEN_THROTTLED: RetryPolicy = {
  firstMs: 1000,
  longestMs: 5000,
  tries: 4,
  isPassing: (error) => error instanceof ApiError && error.status === TOO_MANY_REQUESTS,
  askedMs: (error) => (error instanceof ApiError ? error.retryAfterMs : undefined),
};

export interface ApiRequest {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  query?: Record<string, string | undefined>;
  body?: object;
  timeoutMs?: number;
  /** For the one answer that is no JSON: a log. */
  isText?: boolean;
}

/**
 * Plain JSON calls to the API server. The library's typed calls drop the fields that it does not know, from a
 * user's pod template too, open a connection for each request, and have no timeout.
 */
export class KubeClient {
  readonly config: KubeConfig;
  readonly #onAnswer: (method: string, status: number | undefined) => void;
  #dispatcher: Dispatcher | undefined;

  constructor(config: KubeConfig, onAnswer: (method: string, status: number | undefined) => void) {
    this.config = config;
    this.#onAnswer = onAnswer;
  }

  call<Reply>(details: ApiRequest): Promise<Reply> {
    return withRetry(systemClock, WHEN_THROTTLED, () => this.#callOnce<Reply>(details));
  }

  async #callOnce<Reply>(details: ApiRequest): Promise<Reply> {
    const { statusCode, headers, body } = await this.#send(details).catch((error: unknown) => {
      this.#onAnswer(details.method, undefined);
      throw error;
    });
    this.#onAnswer(details.method, statusCode);
    if (statusCode < 300) return (await (details.isText ? body.text() : body.json())) as Reply;
    const retryAfterMs = 1000 * Number(headers["retry-after"]) || undefined;
    throw new ApiError(statusCode, (await body.json().catch(() => ({}))) as object, retryAfterMs);
  }

  async #send({ method, path, query = {}, body, timeoutMs }: ApiRequest): Promise<Dispatcher.ResponseData> {
    const url = new URL(`${this.config.getCurrentCluster()?.server}${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    // Asked each time, since a service account's token is replaced while the operator runs.
    const context = new RequestContext(url.href, HttpMethod[method]);
    await this.config.applySecurityAuthentication(context);
    this.#dispatcher ??= context.getDispatcher();
    return request(url, {
      method,
      headers: {
        ...context.getHeaders(),
        "content-type": "application/json",
        "user-agent": "mapreduce-operator",
      },
      body: body && JSON.stringify(body),
      dispatcher: this.#dispatcher,
      signal: AbortSignal.timeout(timeoutMs ?? TIMEOUT_MS),
    });
  }
}
