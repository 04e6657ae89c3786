import { UPLOAD_GRACE_SECONDS } from "../../api/defaults.ts";
import { messageOf } from "../../api/job-error.ts";
import { isFinished, type JobStatus } from "../../api/status.ts";
import { assert } from "../../platform/assert.ts";
import type { Clock } from "../../platform/clock.ts";
import type { Cluster } from "../cluster.ts";
import type { Job, JobEvent, Pod, PodOrder, Refusal } from "../core/model.ts";
import { isWorker } from "../core/pod-view.ts";
import type { PodProcess } from "./pod-process.ts";

/** A worker has only its child and its scratch folder to see to. */
const WORKER_GRACE_MS = 2000;
/** The last AppMaster removes the job's staging. */
const LAST_APPMASTER_GRACE_MS = 10_000;

export interface LocalClusterSetup {
  job: Job;
  clock: Clock;
  launch(job: Job, order: PodOrder): PodProcess;
  onJobReport(text: string): void;
  onEvent(event: JobEvent): void;
  /** Called when the job has ended, and no process or scratch file of it is left. */
  onEnd(): void;
}

interface LocalPod {
  pod: Pod;
  process: PodProcess;
}

/** One machine as a cluster: it holds one job in memory, and its pods are processes. */
export class LocalCluster implements Cluster {
  readonly #setup: LocalClusterSetup;
  /** By name. A pod stays until it is deleted and its process has ended. */
  readonly #pods = new Map<string, LocalPod>();
  #job: Job;
  #hasLostAppMaster = false;
  #onChange = (_jobUid: string): void => {};

  constructor(setup: LocalClusterSetup) {
    this.#setup = setup;
    this.#job = setup.job;
  }

  get job(): Job {
    return this.#job;
  }

  /** Whether an AppMaster ended without the chance to tidy up. */
  get hasLostAppMaster(): boolean {
    return this.#hasLostAppMaster;
  }

  cancel(): void {
    this.#editJob({ isCancelled: true });
  }

  async start(_signal: AbortSignal, onChange: (jobUid: string) => void): Promise<void> {
    this.#onChange = onChange;
  }

  get jobs(): ReadonlyMap<string, Job> {
    return new Map([[this.#job.uid, this.#job]]);
  }

  get nodes(): ReadonlyMap<string, never> {
    return new Map<string, never>();
  }

  podsOf(): Pod[] {
    return [...this.#pods.values()].map(({ pod }) => pod);
  }

  priorityOf(): number {
    return 0;
  }

  /** The command has checked the spec, and the other checks are about volumes. */
  problemWith(): undefined {
    return undefined;
  }

  async writeStatus(_job: Job, status: JobStatus): Promise<boolean> {
    // The AppMaster removes the staging as soon as it hears of the end, and by then no worker may write to it.
    if (isFinished(status.phase)) await this.#stopWorkers();
    this.#editJob({ status });
    return true;
  }

  async deleteJob(): Promise<void> {
    assert(false, "a local job has no time to live");
  }

  async createPod(job: Job, order: PodOrder): Promise<void> {
    const { name, role, step, isTrial } = order;
    if (isTrial || this.#pods.has(name)) return;
    const process = this.#setup.launch(job, order);
    const { podUid, epoch, node } = process.environment;
    const pod: Pod = {
      uid: podUid,
      name,
      objectName: name,
      namespace: job.namespace,
      jobUid: job.uid,
      role,
      step,
      epoch,
      node,
      state: { is: "running" },
      requests: {},
      limits: {},
      placement: {},
      seenAtMs: this.#setup.clock.now(),
      goneByMs: undefined,
    };
    const local = { pod, process };
    this.#pods.set(name, local);
    void process.ended.then((reason) => this.#noteEnd(local, reason));
    this.#noteChange();
  }

  /** Nobody is there to mend anything, so the job fails at once. */
  refusalOf(error: unknown, _job: Job, { role }: PodOrder): Refusal {
    return { kind: "Invalid", message: `The job's ${role} process cannot be started: ${messageOf(error)}` };
  }

  /** Nothing is left to force, since a process is killed when its grace period ends. */
  async deletePod({ name }: Pod): Promise<void> {
    const local = this.#pods.get(name);
    if (!local || local.pod.goneByMs !== undefined) return;
    const graceMs = this.#graceMsOf(local.pod);
    const state = { is: "dead", reason: "was deleted" } as const;
    local.pod = { ...local.pod, state, goneByMs: this.#setup.clock.now() + graceMs };
    local.process.stop(graceMs);
    this.#noteChange();
    void local.process.ended.then(() => {
      this.#pods.delete(name);
      this.#noteChange();
    });
  }

  /** The cache is all there is. */
  async readPod(): Promise<void> {}

  async readScaleUp(): Promise<undefined> {
    return undefined;
  }

  async readObstacle(): Promise<undefined> {
    return undefined;
  }

  /** The terminal shows the job's progress and its end, which say as much. */
  async recordEvent(_job: Job, event: JobEvent): Promise<void> {
    this.#setup.onEvent(event);
  }

  async saveJobReport(_job: Job, sent: string | undefined): Promise<void> {
    if (sent !== undefined) this.#setup.onJobReport(sent);
  }

  #graceMsOf(pod: Pod): number {
    if (isWorker(pod)) return this.#job.spec.checkpoint ? 1000 * UPLOAD_GRACE_SECONDS : WORKER_GRACE_MS;
    return pod.epoch === this.#job.status.runtime?.epoch ? LAST_APPMASTER_GRACE_MS : 0;
  }

  async #stopWorkers(): Promise<void> {
    const workers = [...this.#pods.values()].filter(({ pod }) => isWorker(pod));
    await Promise.all(workers.map(({ pod }) => this.deletePod(pod)));
    await Promise.all(workers.map(({ process }) => process.ended));
  }

  #noteEnd(local: LocalPod, reason: string): void {
    const hasTidiedUp = isFinished(this.#job.status.phase) && local.process.hasExitedCleanly;
    if (!isWorker(local.pod) && !hasTidiedUp) this.#hasLostAppMaster = true;
    local.pod = { ...local.pod, state: { is: "dead", reason } };
    this.#noteChange();
  }

  #editJob(change: Partial<Job>): void {
    const resourceVersion = String(Number(this.#job.resourceVersion) + 1);
    this.#job = { ...this.#job, ...change, resourceVersion };
    this.#noteChange();
  }

  #noteChange(): void {
    this.#onChange(this.#job.uid);
    if (isFinished(this.#job.status.phase) && this.#pods.size === 0) this.#setup.onEnd();
  }
}
