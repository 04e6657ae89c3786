/** The nouns of the core. They point at one another, so they share a file. */
import { describeStep } from "../../../api/status.ts";
import type { PackedCounters, PackedOutcome } from "../../../platform/counter-packer.ts";
import type { Pool } from "../../../platform/pools.ts";
import type { FetchTrouble, Heartbeat, Intake } from "../../../platform/protocol/heartbeat.ts";
import type { AttemptRef, StagedPart } from "../../../platform/protocol/task.ts";
import type { GroupSpec, StageSpec, TaskSpec } from "../stage-spec.ts";
import type { Catalog } from "./catalog.ts";
import type { Locality } from "./locality.ts";
import type { TaskQueue } from "./task-queue.ts";

export interface Group {
  /** A fingerprint of all that planning has decided up to it. An attempt that was made under another is void. */
  readonly id: string;
  readonly spec: GroupSpec;
  readonly stages: Stage[];
  /** The stages whose results each of its tasks may read whole. */
  readonly broadcasts: Stage[];
  isConcluded: boolean;
}

export interface Stage {
  readonly id: string;
  /** Its place in the graph. A stage reads only earlier ones. */
  readonly position: number;
  readonly spec: StageSpec;
  readonly group: Group;
  readonly tasks: Task[];
  readonly totalBytes: number;
  /** For reducers: the stage of their maps. */
  readonly shuffles: Stage | undefined;
  /** All stages whose results its tasks read, whole or in part. */
  readonly sources: Set<Stage>;
  /** The stages in which each task reads from every task of this one. */
  readonly wideReaders: Stage[];

  readonly queue: TaskQueue<Task>;
  readonly running: Set<Attempt>;
  readonly catalog: Catalog;
  locality: Locality<Task> | undefined;
  /** Under a checkpoint, none of its tasks runs or needs its input until it is known which are stored. */
  lookup: "due" | "pending" | "done";
  /** Stands for the settings, and for what all of its tasks read alike. It is forgotten when any of that changes. */
  sharedKey: { digest: string; counters: string } | undefined;
  /** Tallies of its tasks, which spare a pass over them all. */
  readonly count: { withResult: number; available: number; wanted: number; abandoned: number };
  /** Of the tasks that are `isDone`. */
  doneBytes: number;
  failedAttempts: number;
  /** The latest `retryAtMs` of its tasks. */
  retryAtMs: number;
  badRecords: number;
  /** Stands for its tasks' current results. */
  digest: number;
  /** The time that the winning attempts took, and the bytes that they stood for. */
  readonly pace: { millis: number; bytes: number };
}

export interface Task {
  readonly stage: Stage;
  readonly index: number;
  readonly spec: TaskSpec;
  /** The task whose part it reads, and the tasks that read its own. */
  readonly source: Task | undefined;
  readers: Task[] | undefined;
  /** It outlives the output, so that what is made again can be compared with what was read. */
  result: Result | undefined;
  /** The pod that serves its output. */
  holder: Pod | undefined;
  /** The attempt of whose output the staging has a copy. */
  copy: string | undefined;
  /** The name of its result in the checkpoint. While it has one, any attempt at it restores that, and runs no code. */
  storedAs: string | undefined;
  /** The checkpoint has saved it a run: its result was found there, or outlived its pod there. */
  isSpared: boolean;
  /** Whoever needs its result can have it now. */
  isAvailable: boolean;
  /** Its result is available, or can be restored. */
  isDone: boolean;
  /** It has to run: it has no result, or a waiting task needs its output and that is gone. */
  isWanted: boolean;
  /** It waits for a slot: for its only attempt, or for a backup. */
  isQueued: boolean;
  attempts: readonly Attempt[];
  launches: number;
  backups: number;
  losses: number;
  failures: readonly { attemptId: string; node: string }[];
  lostAtMs: number;
  /** After a failure, it gets no slot before this. */
  retryAtMs: number;
}

export interface Result {
  /** Undefined for a task that was given up. */
  attemptId: string | undefined;
  digest: number;
  sizeBytes: number;
  parts: readonly StagedPart[];
  counters: PackedCounters;
  badRecords: number;
  answer: string | undefined;
  /** Under a checkpoint: stands for its output in the keys of its readers. */
  content?: string | undefined;
}

export interface Attempt {
  readonly ref: AttemptRef;
  readonly task: Task;
  readonly pod: Pod;
  readonly startedAtMs: number;
  readonly isBackup: boolean;
  /** Its worker has said that it runs it, which a worker does at once. */
  hasStarted: boolean;
  /** It is a reducer that still needs map outputs. */
  isShuffling: boolean;
  fraction: number;
  /** Where its speed is measured from. For a reducer, that is when the last map finished. */
  baseline: { atMs: number; fraction: number };
  unreachable: FetchTrouble["unreachable"];
  /** These two are as its worker last told them, and serve only the report. */
  intake: Intake | undefined;
  log: string | undefined;
}

/** A worker pod that the AppMaster wants, from the request on. Each attempt takes one of its slots. */
export interface Pod {
  readonly name: string;
  readonly pool: Pool;
  readonly requestedAtMs: number;
  /** The machine whose data it was requested for. */
  readonly preferredHost: string | undefined;
  /** An earlier AppMaster asked for it, and may have kept it off nodes that this one knows no ill of. */
  isInherited: boolean;
  uid: string | undefined;
  node: string;
  url: string;
  unschedulableSinceMs: number | undefined;
  /** When it last spoke or, until it has, when it was first seen running. */
  heardAtMs: number | undefined;
  /** It can be given work. Until then, what it tells of is a predecessor's, and gathers in `inherited`. */
  isReady: boolean;
  inherited: PackedOutcome[];
  /** It is to go, once the results that it holds are copied. */
  isDraining: boolean;
  /** When it began to drain, or last finished a copy. */
  copyingSinceMs: number;
  /** Its latest heartbeat. */
  said: Heartbeat | undefined;
  /** Set while that heartbeat waits for its answer. */
  held: { requestId: number; untilMs: number } | undefined;
  outcomesSeen: number;
  readonly attempts: Set<Attempt>;
  idleSinceMs: number;
  /** The tasks whose outputs it serves. */
  readonly outputs: Map<Stage, Set<Task>>;
  /** How many other pods were given up on its word alone. */
  accusations: number;
}

export function tasksPerPod({ group, spec }: Stage): number {
  return group.spec.config.tasksPerPod[spec.role];
}

/** Whether its tasks leave something on their workers. */
export function leavesOutput({ spec }: Stage): boolean {
  return spec.output === "shuffle" || spec.output === "records";
}

/** Whether some of its results are still on their way into the checkpoint. */
export function isUploading({ said }: Pod): boolean {
  return (said?.uploads?.pending ?? 0) > 0;
}

export function describeTask({ stage, index }: Task): string {
  const { step, round } = stage.spec.place;
  const task = `${stage.spec.role} task ${index}`;
  return step === undefined ? task : `${task} (step ${describeStep({ name: step, round })})`;
}
