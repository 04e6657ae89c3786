import type { Role } from "../../api/names.ts";
import type { FetchTrouble } from "../../platform/protocol/heartbeat.ts";
import type { AttemptRef, StagedPart } from "../../platform/protocol/task.ts";
import type { PackedCounters } from "./counter-totals.ts";

export interface Task {
  readonly role: Role;
  readonly index: number;
  readonly sizeBytes: number;
  /** Nothing is left to do for it. A map is no longer done when its output is lost, but keeps its result. */
  isDone: boolean;
  /** It waits for a worker: for its only attempt, or for a backup. */
  isQueued: boolean;
  attempts: Attempt[];
  launches: number;
  backups: number;
  losses: number;
  failures: { attemptId: string; node: string }[];
  result: Result | undefined;
  /** The worker that serves a done map's output. */
  holder: Worker | undefined;
  lostAtMs: number;
}

export interface Result {
  /** Undefined for a map that was given up. */
  attemptId: string | undefined;
  digest: number;
  parts: StagedPart[];
  counters: PackedCounters;
  finding?: string;
}

export interface Attempt {
  readonly ref: AttemptRef;
  readonly task: Task;
  readonly worker: Worker;
  readonly startedAtMs: number;
  readonly isBackup: boolean;
  /** Its worker has said that it runs it, which a worker does at once. */
  hasStarted: boolean;
  fraction: number;
  /** Where its speed is measured from. For a reducer, that is when the last map finished. */
  baseline: { atMs: number; fraction: number };
  unreachable: FetchTrouble["unreachable"];
}

/** A pod that the AppMaster wants, from the request on. */
export interface Worker {
  readonly slot: string;
  readonly role: Role;
  readonly requestedAtMs: number;
  /** The machine whose data it was requested for. */
  readonly preferredHost: string | undefined;
  /** An earlier AppMaster or round asked for it, and may have kept it off nodes that this one knows no ill of. */
  isInherited: boolean;
  uid: string | undefined;
  node: string;
  url: string;
  crowdedSinceMs: number | undefined;
  /** When it last spoke or, until it has, when its pod was first seen running. */
  heardAtMs: number | undefined;
  /** It has told all that it holds, and can be given work. */
  isReady: boolean;
  seq: number;
  outcomesSeen: number;
  attempt: Attempt | undefined;
  idleSinceMs: number;
  outputs: Set<Task>;
  /** How many other workers were given up on its word alone. */
  accusations: number;
  /** Its heartbeat, while that waits for an answer. */
  held: HeldHeartbeat | undefined;
}

export interface HeldHeartbeat {
  requestId: number;
  untilMs: number;
  running: AttemptRef | undefined;
  catalogLength: number;
  /** It has more to say, or lacks the job's plan, so it is answered at once. */
  needsReceipt: boolean;
}

export function newWorker(slot: string, role: Role, nowMs: number, preferredHost?: string): Worker {
  return {
    slot,
    role,
    requestedAtMs: nowMs,
    preferredHost,
    isInherited: false,
    uid: undefined,
    node: "",
    url: "",
    crowdedSinceMs: undefined,
    heardAtMs: undefined,
    isReady: false,
    seq: 0,
    outcomesSeen: 0,
    attempt: undefined,
    idleSinceMs: nowMs,
    outputs: new Set(),
    accusations: 0,
    held: undefined,
  };
}

export function describeTask(task: Task): string {
  return `${task.role} task ${task.index}`;
}
