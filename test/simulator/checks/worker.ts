/** What must hold of every order that a worker obeys. */
import type { Orders } from "../../../platform/protocol/heartbeat.ts";
import type { Steps } from "../../../worker/supervisor/session.ts";
import type { Worker } from "../programs/worker.ts";
import { must } from "./ledger.ts";

/** A backup may start while the news of its twin's success is on its way. */
const NEWS_MS = 100;

export function checkOrders(worker: Worker, { epoch }: Orders, { start }: Steps): void {
  must(epoch >= worker.obeyedEpoch, "a worker must refuse an older epoch");
  worker.obeyedEpoch = epoch;
  const { world, job } = worker;
  if (start?.role !== "map" || !world.scenario.keepsWorkers) return;
  const finishedAtMs = job.ledger.mapFinishedAtMs.get(start.index) ?? Number.POSITIVE_INFINITY;
  must(world.clock.nowMs < finishedAtMs + NEWS_MS, "a finished map whose pod lives must not run again");
}
