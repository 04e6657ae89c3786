import { AwakeClock } from "../../platform/awake-clock.ts";
import { systemClock } from "../../platform/clock.ts";
import { keepHeapSmall } from "../../platform/heap.ts";
import { createLogger } from "../../platform/logger.ts";
import { takePodEnvironment, untilStopped } from "../../platform/pod-environment.ts";
import { httpTransport } from "../../platform/transport/client.ts";
import { listen } from "../../platform/transport/server.ts";
import { outputRoutes, type ServedOutput } from "../shuffle/server.ts";
import { Slots } from "./slots.ts";
import { Supervisor } from "./supervisor.ts";

/** A worker pod's first process. It runs no user code, so it keeps serving its outputs whatever a task does. */
export async function runWorker(): Promise<void> {
  keepHeapSmall();
  const environment = takePodEnvironment();
  const { token, port, host, scratch, slot: pod } = environment;
  const stopped = untilStopped(environment);
  const log = createLogger({ job: environment.jobName, pod });
  const outputs = new Map<string, ServedOutput>();
  const clock = new AwakeClock(systemClock);
  const { url } = await listen(
    outputRoutes(token, outputs, clock),
    port,
    host,
    environment.encrypted ? () => token : undefined,
  );
  const supervisor = new Supervisor({
    environment,
    url,
    clock,
    transport: httpTransport,
    log,
    makeExecutor: (listener) => new Slots({ pod, scratch, token, outputs, clock, log, listener }),
  });
  supervisor.start();
  await stopped;
  await supervisor.stop();
}
