import { posix } from "node:path";
import type { CronSpec } from "../../../api/cron-job.ts";
import type { Job, Pod } from "../../../operator/core/model.ts";
import { Random } from "../../harness/random.ts";
import { Ledger } from "../checks/ledger.ts";
import { MODULE, moduleOf, type Workload } from "../model/workload.ts";
import { AppMasterPod } from "../programs/appmaster.ts";
import { Operator } from "../programs/operator.ts";
import { Worker } from "../programs/worker.ts";
import type { Scenario } from "../scenario.ts";
import { ApiServer } from "./api-server.ts";
import type { Autoscaler } from "./autoscaler.ts";
import { VirtualClock } from "./clock.ts";
import { FileTree } from "./memory-storage.ts";
import { type Machine, Network, type Process } from "./network.ts";
import { Nodes } from "./nodes.ts";

/** A job as it really is, whatever the programs believe. Each has a storage of its own. */
export interface SimulatedJob {
  uid: string;
  workload: Workload;
  files: FileTree;
  ledger: Ledger;
}

export class Violation extends Error {}

/** A cluster and all that runs on it. One seed decides everything that happens. */
export class World {
  readonly scenario: Scenario;
  readonly random: Random;
  readonly clock = new VirtualClock();
  readonly api = new ApiServer();
  readonly controlPlane: Machine = { name: "control-plane", state: "up" };
  readonly network: Network;
  readonly nodes: Nodes;
  readonly jobs = new Map<string, SimulatedJob>();
  /** By the uid of their schedule: how its jobs behave, and the times for which one has been made. */
  readonly schedules = new Map<string, { workload: Workload; times: number[] }>();
  /** By pod uid, which is also the address. */
  readonly appMasters = new Map<string, AppMasterPod>();
  readonly workers = new Map<string, Worker>();
  operator: Operator;
  autoscaler: Autoscaler | undefined;
  /** The chance that a call to the API server fails, and the most that a watch lags. */
  apiTrouble = { odds: 0, lagMs: 10 };
  /** The chance that a call to the storage meets an outage, before or after its effect. A stall holds calls instead. */
  storageTrouble = { odds: 0, stalledUntilMs: 0 };
  trace: ((line: string) => void) | undefined;
  #violation: Violation | undefined;

  constructor(scenario: Scenario, seed: number) {
    this.scenario = scenario;
    this.clock.nowMs = scenario.startMs ?? 0;
    this.random = new Random(seed);
    this.network = new Network(this.clock, this.random);
    this.nodes = new Nodes(this);
    this.operator = new Operator(this);
  }

  submit(workload: Workload, scheduled?: Job["scheduled"]): SimulatedJob {
    const uid = `job-${this.jobs.size + 1}`;
    const { name, namespace, spec } = workload;
    const files = new FileTree();
    files.write(MODULE, moduleOf(workload));
    for (const { path } of spec.input) files.makeFolder(path);
    for (const [path, sizeBytes] of Object.entries(workload.files)) {
      files.makeFolder(posix.dirname(path));
      files.write(path, "", sizeBytes);
    }
    const simulated = { uid, workload, files, ledger: new Ledger() };
    this.jobs.set(uid, simulated);
    const createdAtMs = this.clock.nowMs;
    const job: Job = {
      uid,
      name,
      namespace,
      resourceVersion: "",
      generation: 1,
      createdAtMs,
      isDeleted: false,
      scheduled,
      spec,
      status: {},
    };
    this.api.putJob(job);
    return simulated;
  }

  /** Returns the times for which it makes jobs, as they come. */
  schedule(workload: Workload, spec: Omit<CronSpec, "jobTemplate">): number[] {
    const uid = `schedule-${this.schedules.size + 1}`;
    const { name, namespace } = workload;
    const times: number[] = [];
    this.schedules.set(uid, { workload, times });
    const identity = { uid, name, namespace, resourceVersion: "", generation: 1, isDeleted: false };
    const whole = { ...spec, jobTemplate: { spec: workload.spec } };
    this.api.putCronJob({ ...identity, createdAtMs: this.clock.nowMs, spec: whole, status: {} });
    return times;
  }

  boot(pod: Pod, process: Process): void {
    const job = this.jobs.get(pod.jobUid);
    if (!job) return;
    if (pod.role === "appmaster") this.appMasters.set(pod.uid, new AppMasterPod(this, job, pod, process));
    else this.workers.set(pod.uid, new Worker(this, job, pod, process));
  }

  /** A broken invariant is noted and not thrown, since the shells would catch it and try again. */
  must(holds: unknown, invariant: string): void {
    if (!holds) this.#violation ??= new Violation(invariant);
  }

  /** Lets time pass until the condition holds or the limit is reached. Throws as soon as an invariant breaks. */
  async runUntil(isDone: () => boolean, limitMs: number): Promise<void> {
    await this.clock.runUntil(() => this.#violation !== undefined || isDone(), limitMs);
    this.throwIfViolated();
  }

  throwIfViolated(): void {
    if (this.#violation) throw this.#violation;
  }

  note(who: string, what: string): void {
    this.trace?.(`${(this.clock.nowMs / 1000).toFixed(3).padStart(9)} ${who}: ${what}`);
  }
}
