/** How pods come and go. */

import { SILENCE_MS } from "../../../api/limits.ts";
import { present } from "../../../platform/assert.ts";
import { parsePodName, workerName } from "../../../platform/pod-names.ts";
import type { PodView, View } from "../../../platform/protocol/control.ts";
import { MAX_HOLD_MS } from "../../../platform/protocol/heartbeat.ts";
import type { Job } from "../state/job.ts";
import { isUploading, type Pod } from "../state/model.ts";
import { chargeLoss, kill } from "./attempts.ts";
import { uncopiedOn } from "./copies.ts";
import { hearOutcome } from "./outcomes.ts";
import { loseOutput } from "./outputs.ts";
import { isAllStored } from "./uploads.ts";

/** The operator answers every few seconds, so a longer gap means that one of the two was cut off. */
export const UNATTENDED_MS = 10_000;
/** Twice the longest that a heartbeat is held. */
export const SHORT_SILENCE_MS = 2 * MAX_HOLD_MS;
const MAX_STILLBORN = 20;
/** For one part, which may have many gigabytes. */
const COPY_DEADLINE_MINUTES = 30;

/** Lets a pod go by choice, which costs its tasks nothing. */
export function releasePod(job: Job, pod: Pod, cause: string): void {
  if (pod.isReady) job.note(`released ${pod.name}: ${cause}`);
  removePod(job, pod, cause);
}

/** Lets a pod go once the steps' results that only it holds are copied. Making them again would need its room back. */
export function drainPod(job: Job, pod: Pod): void {
  pod.isDraining = true;
  pod.copyingSinceMs = job.nowMs;
  job.pods.refresh(pod);
  releaseIfDrained(job, pod);
}

export function releaseIfDrained(job: Job, pod: Pod): void {
  if (!pod.isDraining) return;
  if (uncopiedOn(job, pod).length === 0 && !isUploading(pod)) {
    releasePod(job, pod, "a pod with other settings needs the room");
  } else if (job.nowMs - pod.copyingSinceMs >= COPY_DEADLINE_MINUTES * 60_000) {
    const message = `The pod ${pod.name} must make room for another step's, but has copied no result to ${job.setup.paths.copies} in ${COPY_DEADLINE_MINUTES} minutes. Check that workers can write there, or raise maxPods.`;
    job.fail({ reason: "StorageFailed", message });
  }
}

export function losePod(
  job: Job,
  pod: Pod,
  how: string,
  { isAnnounced }: Pick<PodView, "isAnnounced"> = {},
): void {
  const { pods } = job;
  const cause = `the pod ${pod.name} ${how}`;
  job.note(cause);
  const running = [...pod.attempts].map(({ task }) => task);
  const held = [...pod.outputs.values()].flatMap((tasks) => [...tasks]);
  const isStillborn = !isAnnounced && pod.said === undefined && !pods.awaited.has(pod);
  if (isStillborn && ++pods.stillborn > MAX_STILLBORN + pods.size) {
    const message = `${pods.stillborn} pods in a row ended before they took any work. The last time, ${cause}.`;
    job.fail({ reason: "TooManyLosses", message });
  }
  removePod(job, pod, cause);
  for (const task of held) if (task.storedAs !== undefined) job.reuse.setSpared(task, true);
  if (isAnnounced) return;
  const lost = [...running, ...held.filter(({ storedAs }) => storedAs === undefined)];
  for (const task of lost) if (!task.isAvailable) chargeLoss(job, task, cause);
}

function removePod(job: Job, pod: Pod, cause: string): void {
  for (const attempt of pod.attempts) kill(job, attempt, cause);
  for (const tasks of pod.outputs.values()) for (const task of tasks) loseOutput(job, task);
  if (pod.held) job.effects.push({ type: "reply", requestId: pod.held.requestId });
  pod.held = undefined;
  job.pods.delete(pod);
}

export function hearView(job: Job, view: View): void {
  const { operator, nowMs } = job;
  if (!operator.view) adopt(job, view);
  if (!operator.view || nowMs - operator.heardAtMs > UNATTENDED_MS) operator.attendedSinceMs = nowMs;
  operator.view = view;
  operator.heardAtMs = nowMs;
  if (job.phase !== "running") return;
  for (const seen of view.pods) {
    const pod = job.pods.get(seen.slot);
    if (pod) hearOfPod(job, pod, seen);
  }
  dropSilentPods(job);
}

function adopt(job: Job, view: View): void {
  const { pods, setup } = job;
  const { map: firstPool } = present(setup.pools[0], "the first step's pools");
  // The operator starts this one unasked.
  const firstOwn = workerName(firstPool, setup.epoch, 0);
  for (const { slot: name, role, state } of view.pods) {
    if (name === firstOwn) pods.newName(firstPool, setup.epoch);
    if (state === "dead" || state === "overused") continue;
    const pool = setup.pools[present(parsePodName(name), `the place of the pod ${name}`).step]?.[role];
    const pod = pods.add(name, present(pool, `the pool of the pod ${name}`), job.nowMs);
    pod.isInherited = setup.epoch > 1;
    if (state === "running" && name !== firstOwn) pods.awaited.add(pod);
  }
  pods.hasChanged = true;
}

function hearOfPod(job: Job, pod: Pod, seen: PodView): void {
  pod.uid ??= seen.uid;
  // A view without a uid may be older than the pod, so it proves nothing.
  if (seen.uid !== undefined && seen.uid !== pod.uid) {
    losePod(job, pod, "was deleted");
  } else if (seen.state === "dead" || seen.state === "overused") {
    if (seen.state === "overused") blameAttempts(job, pod, `its pod ${seen.reason}`);
    losePod(job, pod, seen.reason ?? "ended", seen);
  } else {
    pod.unschedulableSinceMs = seen.state === "crowded" ? (pod.unschedulableSinceMs ?? job.nowMs) : undefined;
    if (seen.state === "running") pod.heardAtMs ??= job.nowMs;
  }
}

/** The news can come late, when the dead pod has been given attempts that are not to blame. */
function blameAttempts(job: Job, pod: Pod, message: string): void {
  for (const attempt of pod.attempts) {
    if (attempt.hasStarted) hearOutcome(job, attempt, { attempt: attempt.ref, failure: { message } });
  }
}

/** Silence counts only while the operator answers. Otherwise it may be this AppMaster that is cut off. */
function dropSilentPods(job: Job): void {
  for (const pod of job.pods.all) {
    if (pod.heardAtMs === undefined) continue;
    const limitMs = silenceAllowed(job, pod);
    if (job.nowMs - Math.max(pod.heardAtMs, job.operator.attendedSinceMs) < limitMs) continue;
    losePod(job, pod, `was silent for ${limitMs / 1000} s`);
  }
}

/** A pod that only serves what the checkpoint has costs little to replace, and reducers may be waiting for it. */
function silenceAllowed({ setup }: Job, pod: Pod): number {
  const onlyServes =
    setup.checkpoint !== undefined && pod.isReady && pod.attempts.size === 0 && pod.outputs.size > 0;
  return onlyServes && isAllStored(pod) ? SHORT_SILENCE_MS : SILENCE_MS;
}
