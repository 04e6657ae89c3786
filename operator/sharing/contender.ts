import { isActive, isFinished, type Shortage } from "../../api/status.ts";
import { isCommitting } from "../core/lifecycle.ts";
import type { Job, Pod } from "../core/model.ts";
import { isWorker } from "../core/pod-view.ts";

/** All that the sharing of the cluster needs to know of a job that runs, or wants to. */
export interface Contender {
  uid: string;
  name: string;
  namespace: string;
  priority: number;
  createdAtMs: number;
  isActive: boolean;
  isCommitting: boolean;
  /** Set while it is active and cannot go on for lack of room. */
  starved: { of: Shortage; sinceMs: number; message: string } | undefined;
  /** Set while it is active and waits for a pod that has room. */
  startingSinceMs: number | undefined;
  /** Names one unbroken run of waits, across trips through the queue. */
  stalledSince: string | undefined;
  requeue: { for: Shortage; atMs: number; rests: boolean } | undefined;
  pods: number;
  runningWorkers: number;
}

export function contenderOf(job: Job, pods: readonly Pod[], priority: number): Contender | undefined {
  const { uid, name, namespace, createdAtMs, status } = job;
  if (job.isDeleted || isFinished(status.phase) || (job.spec.suspend && !isCommitting(status)))
    return undefined;
  const { waiting, runtime, message = "" } = status;
  const sinceMs = Date.parse(waiting?.since ?? "");
  const shortage = waiting?.for === "Quota" || waiting?.for === "Capacity" ? waiting.for : undefined;
  const requeue = runtime?.requeue;
  return {
    uid,
    name,
    namespace,
    priority,
    createdAtMs,
    isActive: isActive(status.phase),
    isCommitting: isCommitting(status),
    starved: shortage && { of: shortage, sinceMs, message },
    startingSinceMs: waiting?.for === "Start" ? sinceMs : undefined,
    stalledSince: runtime?.stalledSince,
    requeue: requeue && { for: requeue.for, atMs: Date.parse(requeue.time), rests: requeue.rests },
    pods: pods.filter((pod) => pod.goneByMs === undefined).length,
    runningWorkers: pods.filter((pod) => isWorker(pod) && pod.state.is === "running").length,
  };
}

/** A job that commits cannot step back, so it comes first. Then priority counts, and then age. */
export function bySeniority(a: Contender, b: Contender): number {
  return (
    Number(b.isCommitting) - Number(a.isCommitting) ||
    b.priority - a.priority ||
    a.createdAtMs - b.createdAtMs ||
    (`${a.name}/${a.uid}` < `${b.name}/${b.uid}` ? -1 : 1)
  );
}

/** Names the room that jobs share: their namespace's quota, or the whole cluster's nodes. */
export function roomOf({ namespace }: Contender, shortage: Shortage): string {
  return shortage === "Quota" ? `the quota of ${namespace}` : "room on the nodes";
}

export function roomsOf(job: Contender): string[] {
  return [roomOf(job, "Quota"), roomOf(job, "Capacity")];
}

/** One namespace's users are not told the names of another's jobs. */
export function nameFor(reader: Contender, other: Contender): string {
  return reader.namespace === other.namespace ? `the job ${other.name}` : "a job in another namespace";
}
