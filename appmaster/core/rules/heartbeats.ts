/** Hearing a worker. */

import { type Heartbeat, MAX_HOLD_MS, type Running } from "../../../platform/protocol/heartbeat.ts";
import type { Job } from "../state/job.ts";
import type { Attempt, Pod } from "../state/model.ts";
import { hearCopied } from "./copies.ts";
import { hearTrouble } from "./fetch-failures.ts";
import { hearOutcome } from "./outcomes.ts";
import { losePod, releaseIfDrained } from "./pods.ts";
import { hearUploads } from "./uploads.ts";

/** Heartbeats are held longer as a job grows, so that there are at most about 400 a second. */
const HOLD_MS_PER_POD = 2.5;

export function hearHeartbeat(job: Job, requestId: number, heartbeat: Heartbeat): void {
  const { pods } = job;
  const pod = senderOf(job, heartbeat);
  if (!pod) {
    job.effects.push({ type: "reply", requestId });
    return;
  }
  if (pod.held) job.effects.push({ type: "reply", requestId: pod.held.requestId });
  const holdMs = Math.min(Math.max(pods.size * HOLD_MS_PER_POD, job.setup.pace.tickMs), MAX_HOLD_MS);
  pod.held = { requestId, untilMs: job.nowMs + holdMs };
  pod.said = heartbeat;
  pod.uid = heartbeat.podUid;
  pod.node = heartbeat.node;
  pod.url = heartbeat.url;
  pod.heardAtMs = job.nowMs;
  pod.unschedulableSinceMs = undefined;
  pods.touched.add(pod);

  hearOutcomes(job, pod, heartbeat.outcomes);
  hearUploads(job, pod);
  if (pod.isReady) {
    hearCopied(job, pod, heartbeat.copied);
    releaseIfDrained(job, pod);
    for (const running of heartbeat.running) hearProgress(job, pod, running);
  } else if (heartbeat.outcomes.more) {
    pods.introduced.delete(pod);
  } else {
    pods.awaited.delete(pod);
    pods.introduced.add(pod);
  }
}

/** Undefined for a heartbeat that is stale, or from a pod that the job does not want. */
function senderOf(job: Job, { pod: name, podUid, epoch, seq }: Heartbeat): Pod | undefined {
  const pod = job.pods.get(name);
  if (!pod || epoch !== job.setup.epoch || job.phase !== "running") return undefined;
  if (pod.uid === undefined || pod.uid === podUid) return seq > (pod.said?.seq ?? 0) ? pod : undefined;
  losePod(job, pod, "was deleted");
  return undefined;
}

function hearOutcomes(job: Job, pod: Pod, { from, items }: Heartbeat["outcomes"]): void {
  if (from > pod.outcomesSeen) return;
  for (const outcome of items.slice(pod.outcomesSeen - from)) {
    pod.outcomesSeen++;
    // Once a pod is ready, an attempt that it is not known to run is one that was killed.
    const attempt = attemptOn(pod, outcome.attempt.id);
    if (attempt) hearOutcome(job, attempt, outcome);
    else if (!pod.isReady) pod.inherited.push(job.tally.counters.packer.packOutcome(outcome));
  }
}

function hearProgress(job: Job, pod: Pod, running: Running): void {
  const attempt = attemptOn(pod, running.attempt.id);
  if (!attempt) return;
  attempt.hasStarted = true;
  attempt.fraction = running.fraction;
  attempt.isShuffling = running.isShuffling;
  attempt.intake = running.intake;
  attempt.log = running.log;
  if (running.trouble) hearTrouble(job, attempt, running.trouble);
  else if (attempt.unreachable.length > 0) attempt.unreachable = [];
}

function attemptOn({ attempts }: Pod, id: string): Attempt | undefined {
  for (const attempt of attempts) if (attempt.ref.id === id) return attempt;
  return undefined;
}
