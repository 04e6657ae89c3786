/** How workers come and go. */
import { SILENCE_MS } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import { workerName } from "../../platform/pod-names.ts";
import type { PodView, View } from "../../platform/protocol/control.ts";
import { chargeLoss, kill } from "./attempts.ts";
import type { Handover } from "./events.ts";
import type { Job } from "./job.ts";
import { newWorker, type Worker } from "./model.ts";
import { hearOutcome } from "./outcomes.ts";
import { loseOutput } from "./results.ts";

/** The operator answers every few seconds, so a longer gap means that one of the two was cut off. */
export const UNATTENDED_MS = 10_000;
const MAX_STILLBORN = 20;

export function requestWorker(job: Job, role: Role): void {
  const slot = workerName({ role, step: 0 }, job.setup.epoch, job.nextSerial[role]++);
  const host = role === "map" ? job.locality.hostForPod(job.workers.values()) : undefined;
  job.workers.set(slot, newWorker(slot, role, job.nowMs, host));
  job.podsChanged = true;
}

/** Lets a worker go by choice, which costs its tasks nothing. */
export function releaseWorker(job: Job, worker: Worker, why: string): void {
  if (worker.isReady) job.note(`released ${worker.slot}: ${why}`);
  removeWorker(job, worker, why);
}

export function loseWorker(job: Job, worker: Worker, cause: string): void {
  const why = `the pod ${worker.slot} ${cause}`;
  job.note(why);
  if (worker.attempt) chargeLoss(job, worker.attempt.task, why);
  if (job.needsMaps) for (const task of worker.outputs) chargeLoss(job, task, why);
  if (worker.seq === 0 && !job.awaited.has(worker) && ++job.stillborn > MAX_STILLBORN + job.workers.size) {
    const message = `${job.stillborn} pods in a row ended before they took any work. The last time, ${why}.`;
    job.fail({ reason: "TooManyLosses", message });
  }
  removeWorker(job, worker, why);
}

function removeWorker(job: Job, worker: Worker, why: string): void {
  if (worker.attempt) kill(job, worker.attempt, why);
  for (const task of worker.outputs) loseOutput(job, task);
  if (worker.held) job.effects.push({ type: "reply", requestId: worker.held.requestId });
  worker.held = undefined;
  job.workers.delete(worker.slot);
  job.idle[worker.role].delete(worker);
  job.awaited.delete(worker);
  job.podsChanged = true;
}

export function hearView(job: Job, view: View): void {
  const { handover } = job.setup;
  if (!job.view && handover) takeOver(job, handover);
  else if (!job.view) adopt(job, view);
  if (!job.view || job.nowMs - job.viewAtMs > UNATTENDED_MS) job.attendedSinceMs = job.nowMs;
  job.view = view;
  job.viewAtMs = job.nowMs;
  if (job.stage !== "running") return;
  for (const pod of view.pods) {
    const worker = job.workers.get(pod.slot);
    if (worker) hearOfPod(job, worker, pod);
  }
  dropSilentWorkers(job);
}

/** They hold nothing of this round, so none needs waiting for. */
function takeOver(job: Job, { pods, nextSerial }: Handover): void {
  Object.assign(job.nextSerial, nextSerial);
  for (const { slot, role } of pods) {
    const worker = newWorker(slot, role, job.nowMs);
    worker.isInherited = true;
    job.workers.set(slot, worker);
  }
}

function adopt(job: Job, view: View): void {
  const firstOwn = workerName({ role: "map", step: 0 }, job.setup.epoch, 0);
  for (const pod of view.pods) {
    // The operator starts this one unasked. A slot is never used twice, even if its pod is dead.
    if (pod.slot === firstOwn) job.nextSerial.map = 1;
    if (pod.state === "dead" || pod.state === "overused") continue;
    const worker = newWorker(pod.slot, pod.role, job.nowMs);
    worker.isInherited = job.setup.epoch > 1;
    job.workers.set(pod.slot, worker);
    if (pod.state === "running" && pod.slot !== firstOwn) job.awaited.add(worker);
  }
  job.podsChanged = true;
}

function hearOfPod(job: Job, worker: Worker, pod: PodView): void {
  if (pod.uid !== undefined) worker.uid ??= pod.uid;
  // The news can come late, when the dead pod has been given an attempt that is not to blame.
  if (pod.state === "overused" && worker.attempt?.hasStarted && pod.uid === worker.uid) {
    hearOutcome(job, worker, { attempt: worker.attempt.ref, failure: { message: `its pod ${pod.reason}` } });
  }
  // A view without a uid may be older than the pod, so it proves nothing.
  if (pod.uid !== undefined && pod.uid !== worker.uid) loseWorker(job, worker, "was deleted");
  else if (pod.state === "dead" || pod.state === "overused") loseWorker(job, worker, pod.reason ?? "ended");
  else {
    worker.crowdedSinceMs = pod.state === "crowded" ? (worker.crowdedSinceMs ?? job.nowMs) : undefined;
    if (pod.state === "running") worker.heardAtMs ??= job.nowMs;
  }
}

/** Silence counts only while the operator answers. Otherwise it may be this AppMaster that is cut off. */
function dropSilentWorkers(job: Job): void {
  for (const worker of job.workers.values()) {
    if (worker.heardAtMs === undefined) continue;
    if (job.nowMs - Math.max(worker.heardAtMs, job.attendedSinceMs) < SILENCE_MS) continue;
    loseWorker(job, worker, `was silent for ${SILENCE_MS / 1000} s`);
  }
}
