/** Follows a job's status to its end. It only reads, so leaving never stops the job. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CounterRow } from "../../api/counters.ts";
import { messageOf } from "../../api/job-error.ts";
import { PLURAL } from "../../api/names.ts";
import { isFinished, type JobStatus } from "../../api/status.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import type { JobEnd, Progress } from "../../platform/protocol/control.ts";
import { type Cluster, statusOf } from "../kube/connect.ts";
import type { SubmittedJob } from "./submit.ts";

const POLL_MS = 500;
const PATIENCE_MS = 15 * 60_000;
const UNCLAIMED_MS = 15_000;

export class LostContact extends Error {}

export interface Follower {
  onProgress(progress: Progress): void;
  /** What the job waits for, and trouble in reaching it. */
  onNews(message: string): void;
  /** How long the API server may stay out of reach. */
  patienceMs?: number;
}

export async function follow(cluster: Cluster, job: SubmittedJob, follower: Follower): Promise<JobEnd> {
  const startedAtMs = Date.now();
  let progress: Progress | undefined;
  let lastNews: string | undefined;
  for (; ; await sleep(POLL_MS)) {
    const status = await readStatus(cluster, job, follower);
    if (!status)
      return {
        progress,
        failure: { reason: "Deleted", message: "It was deleted before it was seen to end." },
      };
    progress = progressOf(status) ?? progress;
    if (isFinished(status.phase)) return { progress, failure: failureOf(status) };
    if (progress) follower.onProgress(progress);
    const news = newsOf(status, Date.now() - startedAtMs);
    if (news && news !== lastNews) follower.onNews(news);
    lastNews = news;
  }
}

/** Undefined if the job is gone. */
async function readStatus(
  { api, namespace }: Cluster,
  { name, uid }: SubmittedJob,
  { onNews, patienceMs = PATIENCE_MS }: Follower,
): Promise<JobStatus | undefined> {
  const path = pathOf(PLURAL, namespace, name);
  const sinceMs = Date.now();
  for (let waitedMs = 0; ; waitedMs = Date.now() - sinceMs) {
    try {
      const job = await api.call<KubeObject & { status?: JobStatus }>({ method: "GET", path });
      return job.metadata.uid === uid ? (job.status ?? {}) : undefined;
    } catch (error) {
      if (isGone(error, name)) return undefined;
      const problem = `The job's status cannot be read: ${messageOf(error)}.`;
      if (waitedMs >= patienceMs) {
        throw new LostContact(`${problem} It may still be running: kubectl get mrj ${name} -n ${namespace}`);
      }
      if (waitedMs === 0) onNews(`${problem} Trying again.`);
      await sleep(POLL_MS);
    }
  }
}

/** A proxy, or an API server that is starting, says 404 too, but does not name the job. */
function isGone(error: unknown, name: string): boolean {
  return statusOf(error) === 404 && messageOf(error).includes(name);
}

function newsOf({ phase, waiting, message }: JobStatus, elapsedMs: number): string | undefined {
  if (!phase && elapsedMs > UNCLAIMED_MS) return "No operator has taken up the job yet. Is one running?";
  return waiting || phase === "Suspended" ? message : undefined;
}

function progressOf(status: JobStatus): Progress | undefined {
  const { map, reduce, steps, step, reuse, counters = {}, warnings = [], lastFailure } = status;
  const rows = Object.entries(counters).flatMap(([group, values]) =>
    Object.entries(values).map(([name, value]): CounterRow => [group, name, value]),
  );
  return map && reduce && { map, reduce, steps, step, counters: rows, reuse, warnings, lastFailure };
}

function failureOf({ phase, conditions, message = "" }: JobStatus): JobEnd["failure"] {
  const reason = conditions?.find(({ type }) => type === "Failed")?.reason ?? "Failed";
  return phase === "Failed" ? { reason, message } : undefined;
}
