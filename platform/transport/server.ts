import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import express, { type ErrorRequestHandler, type Request, type RequestHandler } from "express";
import type * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { messageOf } from "../../api/job-error.ts";
import { clip, LIMITS, MIB } from "../../api/limits.ts";
import type { TokenOf } from "./tls.ts";
import { tokensMatch } from "./tokens.ts";

export interface Listener {
  url: string;
  close(): void;
}

/** Longer than the client keeps an idle connection, so that the client is always the one to close it. */
const KEEP_ALIVE_MS = 65_000;
/** Thousands of pods may connect at once, and one that finds no room tries again only after a second or more. */
const BACKLOG = 4096;
const PROBLEMS_SHOWN = 3;

export const readJson: RequestHandler = express.json({ limit: LIMITS.requestBytes });

/** Goes before `readJson`, so that nothing is read for a stranger. */
export function authorize(expectedToken: (request: Request) => string): RequestHandler {
  return (request, response, next) => {
    if (tokensMatch(request.headers.authorization ?? "", `Bearer ${expectedToken(request)}`)) next();
    else response.status(401).json({ error: "this request needs the job's token" });
  };
}

export function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Body {
  const result = schema.safeParse(request.body);
  if (result.success) return result.data;
  throw Object.assign(new Error(problemsOf(result.error.issues).join("; ")), { status: 400 });
}

/** The first few, and for a union what is wrong with each of its choices. */
function problemsOf(issues: readonly z.core.$ZodIssue[], parent: PropertyKey[] = []): string[] {
  return issues.slice(0, PROBLEMS_SHOWN).flatMap((issue) => {
    const path = [...parent, ...issue.path];
    const choices = issue.code === "invalid_union" ? issue.errors : [];
    if (choices.length > 0) return choices.flatMap((choice) => problemsOf(choice, path));
    return [`${toDotPath(path) || "the body"}: ${issue.message}`];
  });
}

const sendError: ErrorRequestHandler = (error: { status?: number }, _request, response, _next) => {
  if (response.headersSent) return void response.destroy();
  const tooLarge = `the body is larger than ${LIMITS.requestBytes / MIB} MiB`;
  response
    .status(error.status ?? 500)
    .json({ error: error.status === 413 ? tooLarge : clip(messageOf(error)) });
};

export function httpUrl(host: string, port: number, scheme = "http"): string {
  return `${scheme}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Serves on one address, or on all when there is no host. With `tokenOf`, it speaks only TLS. */
export async function listen(
  routes: RequestHandler,
  port: number,
  host?: string,
  tokenOf?: TokenOf,
): Promise<Listener> {
  const app = express().disable("x-powered-by").disable("etag").use(routes).use(sendError);
  const server = tokenOf ? (await import("./tls.ts")).tlsServer(tokenOf, app) : createServer(app);
  server.listen({ port, host, backlog: BACKLOG });
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  await once(server, "listening");
  const address = server.address() as AddressInfo;
  const url = httpUrl(address.address, address.port, tokenOf ? "https" : "http");
  return { url, close: () => server.close().closeAllConnections() };
}
