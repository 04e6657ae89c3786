import { Router } from "express";
import { KIB } from "../api/limits.ts";
import { sleep, systemClock } from "../platform/clock.ts";
import { keepHeapSmall } from "../platform/heap.ts";
import { createLogger } from "../platform/logger.ts";
import { ownerFrom } from "../platform/owner.ts";
import { takePodEnvironment, untilStopped } from "../platform/pod-environment.ts";
import { HEARTBEAT_PATH, heartbeatSchema } from "../platform/protocol/heartbeat.ts";
import { PERMITS_PATH, permitRequestSchema } from "../platform/protocol/permits.ts";
import { httpTransport } from "../platform/transport/client.ts";
import { authorize, listen, parseBody, readJson } from "../platform/transport/server.ts";
import { workerTokenOf } from "../platform/transport/tokens.ts";
import type { storageResolver } from "../storage/resolve.ts";
import { AppMaster, type Dismissal } from "./appmaster.ts";
import { CallRate } from "./call-rate.ts";
import type { Pace } from "./core/events.ts";

/** How long an AppMaster that is told to stop listens for whether its job is over. */
const LAST_WORD_MS = 1500;
/** On a cluster, each short report is a write to the API server, so a quick job sends only its last. */
const HISTORY_MS = { local: 500, operator: 3000 };

/** On one machine, someone is waiting to see the error. */
const RETRY_MS = { local: 250, operator: 1000 };
/** Nothing on a job's critical path waits for a tick. */
export const PACE: Omit<Pace, "retryMs"> = { tickMs: 250, copyEveryMs: 60_000 };

/** An AppMaster pod's process. */
export async function runAppMaster(
  makeResolver: typeof storageResolver,
  pace: typeof PACE = PACE,
): Promise<void> {
  keepHeapSmall();
  const environment = takePodEnvironment();
  const { token, port, host, launcher } = environment;
  const stopped = untilStopped(environment).then(async (how): Promise<Dismissal> => {
    if (how === "orphaned") return "over";
    await sleep(systemClock, LAST_WORD_MS);
    return "superseded";
  });
  const log = createLogger({ job: environment.jobName, pod: environment.slot });
  const appMaster = new AppMaster({
    environment,
    owner: ownerFrom(environment),
    clock: systemClock,
    transport: httpTransport,
    makeResolver,
    memoryUse: () => ({
      peakBytes: process.resourceUsage().maxRSS * KIB,
      requestBytes: environment.memoryRequest,
    }),
    log,
    pace: { ...pace, retryMs: RETRY_MS[launcher], historyMs: HISTORY_MS[launcher] },
  });
  const checkToken = authorize(() => workerTokenOf(token));
  const routes = Router().post(HEARTBEAT_PATH, checkToken, readJson, async (request, response) => {
    response.json(await appMaster.onHeartbeat(parseBody(heartbeatSchema, request)));
  });
  const callRate = new CallRate();
  routes.post(PERMITS_PATH, checkToken, readJson, (request, response) => {
    response.json(callRate.grant(parseBody(permitRequestSchema, request), systemClock.elapsed()));
  });
  const { url } = await listen(
    routes,
    port,
    host,
    environment.encrypted ? () => workerTokenOf(token) : undefined,
  );
  const dismissal = await Promise.race([appMaster.serve(url), stopped]);
  log.info({ dismissal }, "stopping");
  await appMaster.stop(dismissal);
}
