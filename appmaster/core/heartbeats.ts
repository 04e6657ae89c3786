/** Hearing a worker, and answering it when there is something to say. */
import { type Heartbeat, MAX_HOLD_MS, type Orders, type Running } from "../../platform/protocol/heartbeat.ts";
import { attach } from "./attempts.ts";
import { hearTrouble } from "./fetch-failures.ts";
import type { Job } from "./job.ts";
import type { HeldHeartbeat, Worker } from "./model.ts";
import { hearOutcome } from "./outcomes.ts";
import { loseWorker, UNATTENDED_MS } from "./workers.ts";

const CATALOG_PAGE = 10_000;
const MIN_HOLD_MS = 250;
/** Heartbeats are held longer as a job grows, so that there are at most about 400 a second. */
const HOLD_MS_PER_WORKER = 2.5;

export function hearHeartbeat(job: Job, requestId: number, heartbeat: Heartbeat): void {
  const worker = senderOf(job, heartbeat);
  if (!worker) {
    job.effects.push({ type: "reply", requestId });
    return;
  }
  if (worker.held) job.effects.push({ type: "reply", requestId: worker.held.requestId });
  const { seq, node, url, running, outcomes, catalogLength, planId } = heartbeat;
  Object.assign(worker, {
    uid: heartbeat.podUid,
    seq,
    node,
    url,
    heardAtMs: job.nowMs,
    crowdedSinceMs: undefined,
  });
  // What a worker did under another plan does not count, and the answer makes it start afresh.
  const isSamePlan = planId === job.setup.planId;
  const holdMs = Math.min(Math.max(job.workers.size * HOLD_MS_PER_WORKER, MIN_HOLD_MS), MAX_HOLD_MS);
  const needsReceipt = outcomes.more || !isSamePlan;
  worker.held = {
    requestId,
    untilMs: job.nowMs + holdMs,
    running: running?.attempt,
    catalogLength,
    needsReceipt,
  };
  job.touched.add(worker);

  if (isSamePlan) hearOutcomes(job, worker, outcomes);
  if (!worker.isReady && !(isSamePlan && outcomes.more)) admit(job, worker, isSamePlan ? running : undefined);
  if (running) hearProgress(job, worker, running);
}

/** Undefined for a heartbeat that is stale, or from a pod that the job does not want. */
function senderOf(job: Job, { slot, podUid, epoch, seq }: Heartbeat): Worker | undefined {
  const worker = job.workers.get(slot);
  if (!worker || epoch !== job.setup.epoch || job.stage !== "running") return undefined;
  if (worker.uid === undefined || worker.uid === podUid) return seq > worker.seq ? worker : undefined;
  loseWorker(job, worker, "was deleted");
  return undefined;
}

function hearOutcomes(job: Job, worker: Worker, { from, items }: Heartbeat["outcomes"]): void {
  if (from > worker.outcomesSeen) return;
  for (const outcome of items.slice(worker.outcomesSeen - from)) {
    worker.outcomesSeen++;
    hearOutcome(job, worker, outcome);
  }
}

/** Takes on a worker that has told all that it holds, with a predecessor's attempt if it runs a useful one. */
function admit(job: Job, worker: Worker, running: Running | undefined): void {
  worker.isReady = true;
  worker.idleSinceMs = job.nowMs;
  job.stillborn = 0;
  job.awaited.delete(worker);
  job.nodes.meet(worker.node);
  job.idle[worker.role].add(worker);
  const task = running && job.tasks[running.attempt.role].tasks[running.attempt.index];
  if (!running || !task || task.isDone) return;
  attach(job, worker, task, running.attempt, job.attendedSinceMs).baseline.fraction = running.fraction;
}

function hearProgress(job: Job, { attempt }: Worker, running: Running): void {
  if (attempt?.ref.id !== running.attempt.id) return;
  attempt.hasStarted = true;
  attempt.fraction = running.fraction;
  if (running.shuffle) hearTrouble(job, attempt, running.shuffle);
  else job.shuffling.delete(attempt);
}

/** Answers the heartbeat that a worker has waiting, if there is news for it or its time is up. */
export function answer(job: Job, worker: Worker): void {
  const { held } = worker;
  if (!held || (job.nowMs < held.untilMs && !hasNews(job, worker, held))) return;
  worker.held = undefined;
  const from = held.catalogLength;
  const orders: Orders = {
    epoch: job.setup.epoch,
    seq: worker.seq,
    planId: job.setup.planId,
    // A worker that is still telling what it holds keeps its attempt, which may yet be adopted.
    attempt: worker.isReady ? worker.attempt?.ref : held.running,
    outcomesSeen: worker.outcomesSeen,
    catalog: { from, items: isShuffling(job, worker) ? job.catalog.slice(from, from + CATALOG_PAGE) : [] },
    unattended: job.nowMs - job.viewAtMs > UNATTENDED_MS,
  };
  job.effects.push({ type: "reply", requestId: held.requestId, orders });
}

function hasNews(job: Job, worker: Worker, held: HeldHeartbeat): boolean {
  if (held.needsReceipt || held.running?.id !== worker.attempt?.ref.id) return true;
  // While maps remain, their news travels in batches: a message for each would be maps × reducers messages.
  const behind = isShuffling(job, worker) ? job.catalog.length - held.catalogLength : 0;
  return behind >= CATALOG_PAGE || (behind > 0 && job.tasks.map.isComplete);
}

function isShuffling(job: Job, { attempt }: Worker): boolean {
  return attempt !== undefined && job.shuffling.has(attempt);
}
