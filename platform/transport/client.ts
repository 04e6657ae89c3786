import { Agent, type IncomingMessage, request } from "node:http";
import { json, text } from "node:stream/consumers";
import type { ZodType } from "zod";

// Not `fetch`, whose loading would add to the start of every process of every job.
const POOLING = { keepAlive: true, timeout: 30_000 };
const plainAgent = new Agent(POOLING);
const tlsAgents = new Map<string, Agent>();

/** An https URL is encrypted under the token. Its user, if it has one, tells the server which token that is. */
export async function agentFor(url: string, token: string): Promise<Agent> {
  if (!url.startsWith("https:")) return plainAgent;
  const { tlsAgent } = await import("./tls.ts");
  const identity = new URL(url).username || "job";
  const agent = tlsAgents.get(`${identity} ${token}`) ?? tlsAgent(identity, token, POOLING);
  tlsAgents.set(`${identity} ${token}`, agent);
  return agent;
}

export interface Call {
  url: string;
  token: string;
  body: unknown;
  /** How long the connection may be silent, before or during the reply. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** The server answered, but not with 200. */
export class StatusError extends Error {
  readonly status: number | undefined;

  constructor(message: string, status: number | undefined) {
    super(message);
    this.status = status;
  }
}

/** Posts JSON, and returns the reply's body as a stream if its status is 200. */
export async function post({ url, token, body, timeoutMs, signal }: Call): Promise<IncomingMessage> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const agent = await agentFor(url, token);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { method: "POST", agent, headers, signal, timeout: timeoutMs }, resolve);
    outgoing.on("timeout", () => outgoing.destroy(new Error(`${url} was silent for ${timeoutMs} ms`)));
    outgoing.on("error", reject).end(JSON.stringify(body));
  });
  if (response.statusCode === 200) return response;
  throw new StatusError(
    `${url} answered ${response.statusCode}: ${await text(response)}`,
    response.statusCode,
  );
}

/** Makes one call, and checks its reply. Shells are given one, so that the simulator can carry their messages. */
export type Transport = <Reply>(schema: ZodType<Reply>, details: Call) => Promise<Reply>;

export const httpTransport: Transport = async (schema, details) =>
  schema.parse(await json(await post(details)));
