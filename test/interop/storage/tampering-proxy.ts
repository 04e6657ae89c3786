import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { afterAll } from "vitest";

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}
/** Without an answer, the connection is reset. */
export type Tamper = (asked: IncomingMessage, forward: () => Promise<Answer>) => Promise<Answer | undefined>;

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** Stands before a real server on loopback, and returns its own endpoint. */
export async function tamperingProxy(upstream: string, tamper: Tamper) {
  const server = createServer(async (asked, reply) => {
    const forward = async () => {
      const outgoing = request(upstream, { path: asked.url, method: asked.method, headers: asked.headers });
      const [response] = await once(asked.pipe(outgoing), "response");
      return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
    };
    const answer = await tamper(asked, forward).catch(() => undefined);
    if (answer) reply.writeHead(answer.status, answer.headers).end(answer.body);
    else asked.socket.resetAndDestroy();
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
