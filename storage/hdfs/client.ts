/** WebHDFS's requests. A path is `webhdfs://HOST:PORT/PATH`, taken as it is written. */

import { type IncomingMessage, request as plainRequest } from "node:http";
import { userInfo } from "node:os";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import { SILENCE_MS } from "../remote/download.ts";
import type { Call } from "./call.ts";
import { notWebHdfs, refusal, unreachable } from "./failures.ts";

const DEFAULT_PORTS = { http: 9870, https: 9871 };

type Role = "NameNode" | "DataNode";
export type Content = Iterable<Uint8Array>;

/** The NameNode's URL, and the path on it. */
export function addressOf(path: string): { origin: string; inside: string } {
  const parts = /^(s?)webhdfs:\/\/([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(\/.*)?$/is.exec(path);
  // Without the path, which may hold a password.
  if (!parts)
    throw new JobError("InvalidSpec", "An HDFS path names no NameNode. Write webhdfs://HOST:PORT/PATH.");
  const [, isSecure, host, port, inside = "/"] = parts;
  const protocol = isSecure ? "https" : "http";
  const origin = `${protocol}://${host}:${port ?? DEFAULT_PORTS[protocol]}`;
  return { origin, inside: inside.replace(/\/+/g, "/").replace(/(.)\/$/, "$1") };
}

/** Asks the NameNode. An operation that answers with nothing has the reply `{}`. */
export async function ask<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
  const { origin, inside } = addressOf(call.path);
  const params = Object.entries({ op: call.op, ...asUser(), ...call.params });
  const query = params.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
  const url = `${origin}/webhdfs/v1${inside.split("/").map(encodeURIComponent).join("/")}?${query}`;
  const response = await send(call, "NameNode", url, []);
  const body = await bodyOf(call, "NameNode", response);
  const reply = schema.safeParse(body.length === 0 ? {} : parsed(body));
  if (!reply.success) throw notWebHdfs(call, origin, response.statusCode);
  return reply.data;
}

function parsed(body: Buffer): unknown {
  try {
    return JSON.parse(String(body));
  } catch {
    return undefined;
  }
}

/** Reads or writes a file's bytes, at the DataNode that the NameNode names. */
export async function transfer(call: Call, content: Content = []): Promise<IncomingMessage> {
  const params = { ...call.params, noredirect: true };
  const { Location } = await ask(
    { ...call, params },
    z.object({ Location: z.url({ protocol: /^https?$/ }) }),
  );
  return send(call, "DataNode", Location, content);
}

export function bodyOf(call: Call, role: Role, response: IncomingMessage): Promise<Buffer> {
  return buffer(response).catch((error: unknown) => {
    throw unreachable(call, role, addressOf(call.path).origin, error);
  });
}

async function send(call: Call, role: Role, url: string, content: Content): Promise<IncomingMessage> {
  const { origin, protocol } = new URL(url);
  const request = protocol === "https:" ? (await import("node:https")).request : plainRequest;
  const headers = { "content-type": "application/octet-stream" };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { method: call.method, headers, timeout: SILENCE_MS }, resolve);
    outgoing.on("timeout", () => outgoing.destroy(silence()));
    pipeline(content, outgoing.on("error", reject)).catch(reject);
  }).catch((error: unknown) => {
    throw unreachable(call, role, origin, error);
  });
  const { statusCode = 0 } = response;
  if (statusCode < 300) return response;
  throw refusal(call, origin, statusCode, parsed(await bodyOf(call, role, response)));
}

function silence(): Error {
  return Object.assign(new Error(`silent for ${SILENCE_MS / 1000} s`), { code: "ETIMEDOUT" });
}

/** As in Hadoop without Kerberos. A pod's user may have no name, and HDFS then takes it for a guest. */
function asUser(): { "user.name"?: string } {
  try {
    return { "user.name": process.env.HADOOP_USER_NAME || userInfo().username };
  } catch {
    return {};
  }
}
