/** The record of every attempt, from which reports are made. No decision depends on it. */
import { TASK_GROUP, type TaskCounter } from "../../api/counters.ts";
import { LIMITS } from "../../api/limits.ts";
import type { AttemptRecord, ReducerRow } from "../../api/report.ts";
import type { AttemptRef, Outcome, TaskResult } from "../../platform/protocol/task.ts";
import type { Placing } from "./events.ts";
import type { Job } from "./job.ts";
import type { Attempt, Worker } from "./model.ts";

export class History {
  /** By id, since a successor may take up an attempt that its predecessor had killed. */
  readonly ended = new Map<string, AttemptRecord>();
  readonly reducers = new Map<number, ReducerRow>();
  lostLogs = 0;
  /** Apart, so that chatty tasks which succeed leave room for those that fail. */
  readonly #logRoom = { succeeded: LIMITS.jobLogChars, failed: LIMITS.jobLogChars };

  /** Returns the outcome as it is worth keeping: without a log for which there is no room. */
  add(outcome: Outcome, node: string, placing: Placing): Outcome {
    const kind = "result" in outcome ? "succeeded" : "failed";
    const record = recordOf(outcome.attempt, node, placing, kind);
    this.ended.set(record.id, record);
    if ("result" in outcome) this.#measure(record, outcome.result);
    else record.cause = outcome.failure.message;
    const { log } = outcome;
    if (!log) return outcome;
    if (log.length > this.#logRoom[kind]) {
      this.lostLogs++;
      return { ...outcome, log: undefined };
    }
    this.#logRoom[kind] -= log.length;
    record.log = log;
    return outcome;
  }

  #measure(record: AttemptRecord, { counters }: TaskResult): void {
    const count = (wanted: TaskCounter): number =>
      counters.find(([group, name]) => group === TASK_GROUP && name === wanted)?.[2] ?? 0;
    const isMap = record.role === "map";
    record.percent = undefined;
    record.bytes = count(isMap ? "BYTES_READ" : "REDUCE_SHUFFLE_BYTES");
    record.records = count(isMap ? "MAP_INPUT_RECORDS" : "REDUCE_INPUT_RECORDS");
    if (isMap) return;
    this.reducers.set(record.task, [record.task, record.bytes, record.records, count("REDUCE_INPUT_GROUPS")]);
  }
}

/** Where and when an attempt has run so far. Of one that ended under a predecessor, only the pod is known. */
export function placingOf(job: Job, worker: Worker, attempt: Attempt | undefined): Placing {
  const sinceStart = (atMs: number): number => Math.max(Math.round(atMs - (job.setup.startedAtMs ?? 0)), 0);
  const [startMs, endMs] = [sinceStart(attempt?.startedAtMs ?? job.nowMs), sinceStart(job.nowMs)];
  if (!attempt) return { pod: worker.slot, startMs, endMs };
  const workFromMs =
    job.shuffling.has(attempt) && !job.tasks.map.isComplete ? job.nowMs : attempt.baseline.atMs;
  return {
    pod: worker.slot,
    startMs,
    endMs,
    waitedMs: (attempt.ref.role === "reduce" && sinceStart(workFromMs) - startMs) || undefined,
    percent: Math.floor(100 * attempt.fraction),
    isBackup: attempt.isBackup || undefined,
  };
}

export function recordSoFar(job: Job, attempt: Attempt, outcome: "running" | "killed"): AttemptRecord {
  const { ref, worker } = attempt;
  return recordOf(ref, worker.node, placingOf(job, worker, attempt), outcome);
}

function recordOf(
  { id, role, index: task, number }: AttemptRef,
  node: string,
  { pod, startMs, endMs, waitedMs, percent, isBackup }: Placing,
  outcome: AttemptRecord["outcome"],
): AttemptRecord {
  return { id, role, task, number, pod, node, startMs, endMs, waitedMs, outcome, percent, isBackup };
}

export interface Chronicle {
  attempts: AttemptRecord[];
  reducers: ReducerRow[];
  lostLogs: number;
}

export function chronicleOf(job: Job): Chronicle {
  const { ended, reducers, lostLogs } = job.history;
  const live = [...job.tasks.map.running, ...job.tasks.reduce.running];
  const running = live.map((attempt) => recordSoFar(job, attempt, "running"));
  return {
    attempts: [...ended.values(), ...running].sort((a, b) => a.startMs - b.startMs),
    reducers: [...reducers.values()].sort((a, b) => a[0] - b[0]),
    lostLogs,
  };
}
