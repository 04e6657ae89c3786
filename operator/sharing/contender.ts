import { isActive, isCommitting, isFinished, type JobStatus, type Shortage } from "../../api/status.ts";
import { unmetDependenciesOf } from "../core/dependencies.ts";
import type { Job, Pod } from "../core/model.ts";
import { isLeaving, isWorker } from "../core/pod-view.ts";
import { isNodeComing } from "../core/scale-up.ts";

/** An autoscaler looks at pending pods about every ten seconds, and its answer takes a moment to be read. */
export const AUTOSCALER_PATIENCE_MS = 30_000;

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
  /** Whether an autoscaler is adding a node for one of its pods. */
  isNodeComing: boolean;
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
  const isSuspended = job.spec.suspend && !isCommitting(status);
  if (job.isDeleted || isFinished(status.phase) || isSuspended) return undefined;
  if (unmetDependenciesOf(job).length > 0) return undefined;
  const { waiting, runtime } = status;
  const requeue = runtime?.requeue;
  return {
    uid,
    name,
    namespace,
    priority,
    createdAtMs,
    isActive: isActive(status.phase),
    isCommitting: isCommitting(status),
    starved: starvationOf(status),
    isNodeComing: pods.some(isNodeComing),
    startingSinceMs: waiting?.for === "Start" ? Date.parse(waiting.since) : undefined,
    stalledSince: runtime?.stalledSince,
    requeue: requeue && { for: requeue.for, atMs: Date.parse(requeue.time), rests: requeue.rests },
    pods: pods.filter((pod) => !isLeaving(pod)).length,
    runningWorkers: pods.filter((pod) => isWorker(pod) && pod.state.is === "running").length,
  };
}

function starvationOf({ waiting, message = "" }: JobStatus): Contender["starved"] {
  if (waiting?.for !== "Quota" && waiting?.for !== "Capacity") return undefined;
  return { of: waiting.for, sinceMs: Date.parse(waiting.since), message };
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

/** What jobs compete for: one namespace's quota, or the whole cluster's nodes. */
export type Room = `Quota/${string}` | "Capacity";

export function roomOf({ namespace }: Contender, shortage: Shortage): Room {
  return shortage === "Quota" ? `Quota/${namespace}` : "Capacity";
}

export function describeRoom({ namespace }: Contender, shortage: Shortage): string {
  return shortage === "Quota" ? `the quota of ${namespace}` : "room on the nodes";
}

/** A new job queues behind a full quota, but not behind the nodes: those that are full may not be its own. */
export function awaitedShortage({ requeue }: Contender): Shortage {
  return requeue?.for ?? "Quota";
}

/** One namespace's users are not told the names of another's jobs. */
export function nameFor(reader: Contender, other: Contender): string {
  return reader.namespace === other.namespace ? `the job ${other.name}` : "a job in another namespace";
}
