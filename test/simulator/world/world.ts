import type { Job, Pod } from "../../../operator/core/model.ts";
import { Random } from "../../harness/random.ts";
import { Ledger } from "../checks/ledger.ts";
import { AppMaster } from "../programs/appmaster.ts";
import { Operator } from "../programs/operator.ts";
import { Worker } from "../programs/worker.ts";
import type { Scenario, Workload } from "../scenario.ts";
import { ApiServer } from "./api-server.ts";
import { Clock } from "./clock.ts";
import { Network, type Process } from "./network.ts";
import { Nodes } from "./nodes.ts";
import { Output } from "./output.ts";

/** A job as it really is, whatever the programs believe. */
export interface SimulatedJob {
  uid: string;
  workload: Workload;
  output: Output;
  ledger: Ledger;
}

/** A cluster and all that runs on it. One seed decides everything that happens. */
export class World {
  readonly scenario: Scenario;
  readonly random: Random;
  readonly clock = new Clock();
  readonly api = new ApiServer();
  readonly network: Network;
  readonly nodes: Nodes;
  readonly jobs = new Map<string, SimulatedJob>();
  /** By pod uid, which is also the address. */
  readonly appMasters = new Map<string, AppMaster>();
  readonly workers = new Map<string, Worker>();
  operator: Operator;
  /** The chance that a call to the API server fails, and the most that a watch lags. */
  apiTrouble = { odds: 0, lagMs: 10 };
  trace: ((line: string) => void) | undefined;

  constructor(scenario: Scenario, seed: number) {
    this.scenario = scenario;
    this.random = new Random(seed);
    this.network = new Network(this.clock, this.random);
    this.nodes = new Nodes(this);
    this.operator = new Operator(this);
  }

  submit(workload: Workload): void {
    const uid = `job-${this.jobs.size + 1}`;
    const { name, namespace, spec } = workload;
    this.jobs.set(uid, { uid, workload, output: new Output(), ledger: new Ledger() });
    const job: Job = {
      uid,
      name,
      namespace,
      resourceVersion: "",
      generation: 1,
      createdAtMs: this.clock.nowMs,
      isDeleted: false,
      spec,
      status: {},
    };
    this.api.putJob(job);
  }

  boot(pod: Pod, process: Process): void {
    const job = this.jobs.get(pod.jobUid);
    if (!job) return;
    if (pod.role === "appmaster") this.appMasters.set(pod.uid, new AppMaster(this, job, pod, process));
    else this.workers.set(pod.uid, new Worker(this, job, pod, process));
  }

  note(who: string, what: string): void {
    this.trace?.(`${(this.clock.nowMs / 1000).toFixed(3).padStart(9)} ${who}: ${what}`);
  }
}
