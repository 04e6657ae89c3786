import type { JobFailure } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { View } from "../../platform/protocol/control.ts";
import type { MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { Observation } from "../../platform/protocol/task.ts";
import { CounterTotals } from "./counter-totals.ts";
import type { Effect, JobSetup } from "./events.ts";
import { History } from "./history.ts";
import { Locality } from "./locality.ts";
import type { Attempt, Worker } from "./model.ts";
import { NodeHealth } from "./node-health.ts";
import { TaskSet } from "./task-set.ts";

export type Stage = "running" | "sealing" | "ready" | "committing" | "failing";

/** The share of the maps that must be done before reducers start, as in Hadoop. */
const SLOW_START = 0.05;

/** The core's whole state. The rules that change it are the functions in the files beside this one. */
export class Job {
  readonly setup: JobSetup;
  nowMs = 0;
  stage: Stage = "running";
  effects: Effect[] = [];

  readonly tasks: Record<Role, TaskSet>;
  readonly locality: Locality;
  /** The running reducers that still need map outputs. */
  readonly shuffling = new Set<Attempt>();
  /** Each change to where a map's output is, in order. Workers follow it by its length. */
  readonly catalog: MapOutput[] = [];
  /** Stands for the maps' current results. A reducer's result counts only if it read exactly these. */
  inputDigest = 0;
  readonly counters = new CounterTotals();
  readonly observations = new Set<Observation>();
  readonly history = new History();
  abandonedMaps = 0;
  lastFailure: string | undefined;

  view: View | undefined;
  viewAtMs = 0;
  /** Since when the operator has answered without a break. */
  attendedSinceMs = 0;
  readonly workers = new Map<string, Worker>();
  readonly idle: Record<Role, Set<Worker>> = { map: new Set(), reduce: new Set() };
  /** A predecessor's workers that have yet to say what they hold. Nothing is handed out before they have. */
  readonly awaited = new Set<Worker>();
  /** Workers for which this step may have news. */
  readonly touched = new Set<Worker>();
  readonly nodes = new NodeHealth();
  readonly nextSerial: Record<Role, number> = { map: 0, reduce: 0 };
  podsChanged = false;
  /** Pods in a row that died before they took any work. */
  stillborn = 0;
  /** Lowered when map pods had to make room for a reduce pod, so that they do not take it back. */
  mapPodCeiling = Number.POSITIVE_INFINITY;
  madeRoomAtMs = Number.NEGATIVE_INFINITY;
  starvedSinceMs: number | undefined;

  constructor(setup: JobSetup) {
    this.setup = setup;
    this.tasks = {
      map: new TaskSet("map", setup.splitBytes),
      reduce: new TaskSet("reduce", new Array<number>(setup.reducers).fill(1)),
    };
    this.locality = new Locality(this.tasks.map.tasks, setup.splitHosts);
  }

  get hasAllMapResults(): boolean {
    return this.tasks.map.withResult === this.tasks.map.total;
  }

  /** A lost map runs again only if some reducer is yet to fetch it. */
  get needsMaps(): boolean {
    return !this.hasAllMapResults || this.tasks.reduce.queued > 0 || this.shuffling.size > 0;
  }

  /** How many tasks of a role wait for a worker and could use one now. */
  waiting(role: Role): number {
    const { map, reduce } = this.tasks;
    if (role === "map") return this.needsMaps ? map.queued : 0;
    return map.done >= Math.ceil(SLOW_START * map.total) ? reduce.queued : 0;
  }

  /** Of those, how many `maxPods` lets start. */
  demand(role: Role): number {
    const room = (this.view?.limits[role] ?? 0) - this.tasks[role].running.size;
    return Math.max(Math.min(this.waiting(role), room), 0);
  }

  get isComplete(): boolean {
    return this.hasAllMapResults && this.tasks.reduce.isComplete;
  }

  /** A line for the log, which may be about a task or one of its attempts. */
  note(message: string, subject?: { role: Role; index: number; id?: string }): void {
    const about = subject && { task: `${subject.role}-${subject.index}`, attempt: subject.id };
    this.effects.push({ type: "note", message, about });
  }

  fail({ reason, message }: JobFailure): void {
    if (this.stage === "failing") return;
    this.stage = "failing";
    this.effects.push({ type: "fail", failure: { reason, message: clip(message) } });
  }
}
