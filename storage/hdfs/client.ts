/** WebHDFS's requests. */

import type { IncomingMessage } from "node:http";
import { userInfo } from "node:os";
import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { Outage } from "../outage/outage.ts";
import { type Content, exchange, jsonIn } from "../remote/http.ts";
import { addressOf } from "./address.ts";
import type { Call } from "./call.ts";
import { notWebHdfs, refusal, unreachable } from "./failures.ts";
import { nodesAt } from "./nodes.ts";

type Role = "NameNode" | "DataNode";

const redirectReply = z.object({ Location: z.url({ protocol: /^https?$/ }) });

/** Asks the active NameNode. An operation that answers with nothing has the reply `{}`. */
export async function ask<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
  const { origins, inside } = addressOf(call.path);
  const params = Object.entries({ op: call.op, ...asUser(), ...call.params });
  const query = params.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
  const resource = `/webhdfs/v1${inside.split("/").map(encodeURIComponent).join("/")}?${query}`;
  return nodesAt(origins).withActive(async (origin) => {
    const response = await send(call, "NameNode", origin + resource, []);
    const body = await bodyOf(call, "NameNode", response);
    const reply = schema.safeParse(body.length === 0 ? {} : jsonIn(body));
    if (!reply.success) throw notWebHdfs(call, origin, response.statusCode);
    return reply.data;
  });
}

/** Reads or writes a file's bytes, at the DataNode that the NameNode names. */
export async function transfer(call: Call, content: Content = []): Promise<IncomingMessage> {
  const nodes = nodesAt(addressOf(call.path).origins);
  const { Location } = await nodes.avoidingFailed((excludedatanodes) => {
    const params = { ...call.params, noredirect: true, ...(excludedatanodes && { excludedatanodes }) };
    return ask({ ...call, params }, redirectReply);
  });
  return send(call, "DataNode", Location, content).catch(async (error: unknown) => {
    if (error instanceof Outage) await nodes.avoid(new URL(Location).hostname);
    throw error;
  });
}

export function bodyOf(call: Call, role: Role, response: IncomingMessage): Promise<Buffer> {
  return buffer(response).catch((error: unknown) => {
    throw unreachable(call, role, addressOf(call.path).origins.join(" or "), error);
  });
}

async function send(call: Call, role: Role, url: string, content: Content): Promise<IncomingMessage> {
  const { origin } = new URL(url);
  const headers = { "content-type": "application/octet-stream" };
  const response = await exchange(call.method, url, headers, content).catch((error: unknown) => {
    throw unreachable(call, role, origin, error);
  });
  const { statusCode = 0 } = response;
  if (statusCode < 300) return response;
  throw refusal(call, origin, statusCode, jsonIn(await bodyOf(call, role, response)));
}

/** As in Hadoop without Kerberos. A pod's user may have no name, and HDFS then takes it for a guest. */
function asUser(): { "user.name"?: string } {
  try {
    return { "user.name": process.env.HADOOP_USER_NAME || userInfo().username };
  } catch {
    return {};
  }
}
