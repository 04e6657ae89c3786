import { request as httpRequest } from "node:http";
import { type Request, type Response, Router } from "express";
import { systemClock } from "../platform/clock.ts";
import { encryptedControlUrl } from "../platform/control/encryption.ts";
import { Mailbox } from "../platform/control/mailbox.ts";
import { controlRoutes } from "../platform/control/routes.ts";
import { ControlService, type Granter } from "../platform/control/service.ts";
import { CONTROL_TIMEOUT_MS, JOBS_PATH } from "../platform/protocol/control.ts";
import { agentFor } from "../platform/transport/client.ts";
import type { Controller } from "./controller.ts";
import type { Metrics } from "./metrics.ts";

/** The pace of progress reports, and so of a running job's status. */
const HOLD_MS = 2000;
const FORWARDED = "mapreduce-forwarded";

export interface Replica {
  signingKey: string;
  metrics: Metrics;
  isReady(): boolean;
  /** Set while this replica leads. */
  controller(): Controller | undefined;
  leaderUrl(): string | undefined;
}

export function operatorRoutes(replica: Replica): Router {
  const { registry } = replica.metrics;
  const granter: Granter = {
    // A term can end while a body is read. An empty mailbox tells the job to ask again.
    mailbox: (uid) => replica.controller()?.mailbox(uid) ?? new Mailbox(),
    wake: (uid) => replica.controller()?.wake(uid),
  };
  const jobTraffic = controlRoutes(new ControlService(systemClock, granter, HOLD_MS), replica.signingKey);
  return Router()
    .get("/healthz", (_request, response) => void response.send("ok\n"))
    .get("/readyz", (_request, response) => void response.sendStatus(replica.isReady() ? 200 : 503))
    .get("/metrics", async (_request, response) => {
      response.type(registry.contentType).send(await registry.metrics());
    })
    .use(JOBS_PATH, (request, response, next) => {
      if (replica.controller()) next();
      else void forward(request, response, replica);
    })
    .use(jobTraffic);
}

/** The standby passes job traffic on, so that the Service may pick either replica. The leader checks the token. */
async function forward(request: Request, response: Response, replica: Replica): Promise<void> {
  const leaderUrl = replica.leaderUrl();
  const unavailable = (): void => {
    if (response.headersSent) response.destroy();
    else response.status(503).json({ error: "the operator has no leader at the moment" });
  };
  if (!leaderUrl || request.headers[FORWARDED]) return void unavailable();
  const url = request.secure ? encryptedControlUrl(leaderUrl, { program: "replica" }) : leaderUrl;
  const options = {
    agent: await agentFor(url, replica.signingKey),
    method: request.method,
    path: request.originalUrl,
    headers: { ...request.headers, [FORWARDED]: "1" },
    signal: AbortSignal.timeout(CONTROL_TIMEOUT_MS),
  };
  const outgoing = httpRequest(url, options, (reply) => {
    reply.on("error", unavailable).pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
  });
  request.pipe(outgoing.on("error", unavailable));
}
