import type { Role } from "../../../api/names.ts";
import { workerName } from "../../../platform/pod-names.ts";
import type { Pool } from "../../../platform/pools.ts";
import { Blocklist } from "./blocklist.ts";
import { type Pod, type Stage, tasksPerPod } from "./model.ts";

/** A pod's disk holds each result until it is in the checkpoint, so a slow storage must slow the tasks down. */
const MAX_PENDING_UPLOADS = 8;

/** The pods that the job wants, and what it has learnt about getting them. */
export class PodSet {
  /** A predecessor's pods that have yet to say what they hold. Nothing is handed out before they have. */
  readonly awaited = new Set<Pod>();
  /** Pods that have said all that they hold, and wait to be taken on. */
  readonly introduced = new Set<Pod>();
  /** Pods for which this step may have news. */
  readonly touched = new Set<Pod>();
  readonly blocklist = new Blocklist();
  /** By shape: lowered when its pods had to make room for a reduce pod, so that they do not take it back. */
  readonly ceilings = new Map<number, number>();
  hasChanged = false;
  /** Pods in a row that died before they took any work. */
  stillborn = 0;
  madeRoomAtMs = Number.NEGATIVE_INFINITY;
  starvedSinceMs: number | undefined;
  readonly #byName = new Map<string, Pod>();
  readonly #withRoom = new Map<Pool, Set<Pod>>();
  readonly #nextSerial: Record<Role, number> = { map: 0, reduce: 0 };

  get size(): number {
    return this.#byName.size;
  }

  get all(): Pod[] {
    return [...this.#byName.values()];
  }

  get(name: string): Pod | undefined {
    return this.#byName.get(name);
  }

  /** A name is never used twice, even if its pod is dead. */
  newName(pool: Pool, epoch: number): string {
    return workerName(pool, epoch, this.#nextSerial[pool.role]++);
  }

  add(name: string, pool: Pool, nowMs: number, preferredHost?: string): Pod {
    const pod: Pod = {
      name,
      pool,
      requestedAtMs: nowMs,
      preferredHost,
      isInherited: false,
      uid: undefined,
      node: "",
      url: "",
      unschedulableSinceMs: undefined,
      heardAtMs: undefined,
      isReady: false,
      inherited: [],
      isDraining: false,
      copyingSinceMs: nowMs,
      said: undefined,
      held: undefined,
      outcomesSeen: 0,
      attempts: new Set(),
      idleSinceMs: nowMs,
      outputs: new Map(),
      accusations: 0,
    };
    this.#byName.set(name, pod);
    this.hasChanged = true;
    return pod;
  }

  delete(pod: Pod): void {
    this.#byName.delete(pod.name);
    for (const set of [this.withRoom(pod.pool), this.awaited, this.introduced, this.touched]) set.delete(pod);
    this.hasChanged = true;
  }

  /** The pods of a pool that may have a free slot, the longest without a change first. */
  withRoom(pool: Pool): Set<Pod> {
    const pods = this.#withRoom.get(pool) ?? new Set();
    this.#withRoom.set(pool, pods);
    return pods;
  }

  hasWorking(pool: Pool): boolean {
    for (const pod of this.#byName.values()) if (pod.pool === pool && takesWork(pod)) return true;
    return false;
  }

  /** The pools whose pods can run a stage's tasks: its own, and then that of the other role. */
  poolsFor({ spec: { pool } }: Stage): Pool[] {
    const twins = [...this.#withRoom.keys()].filter((other) => other !== pool && other.shape === pool.shape);
    return [pool, ...twins];
  }

  /** Called after any change to what a pod runs, or to whether it takes work. */
  refresh(pod: Pod): void {
    const pods = this.withRoom(pod.pool);
    pods.delete(pod);
    if (takesWork(pod) && pod.attempts.size < slotsOf(pod)) pods.add(pod);
    this.touched.add(pod);
  }
}

/** How many more tasks of a stage a pod can run now. No task shares its pod with more than its `tasksPerPod` allows. */
export function freeSlots(pod: Pod, stage: Stage): number {
  if (!takesWork(pod) || isBehindWithUploads(pod)) return 0;
  return Math.max(Math.min(slotsOf(pod), tasksPerPod(stage)) - pod.attempts.size, 0);
}

export function isBehindWithUploads({ said }: Pod): boolean {
  return (said?.uploads?.pending ?? 0) >= MAX_PENDING_UPLOADS;
}

export function takesWork(pod: Pod): boolean {
  return pod.isReady && !pod.isDraining;
}

function slotsOf({ attempts }: Pod): number {
  let slots = Number.POSITIVE_INFINITY;
  for (const { task } of attempts) slots = Math.min(slots, tasksPerPod(task.stage));
  return slots;
}
