import type { CronStatus } from "../../../api/cron-job.ts";
import { SCHEDULED_TIME_ANNOTATION } from "../../../api/names.ts";
import type { JobStatus } from "../../../api/status.ts";
import type { Cluster } from "../../../operator/cluster.ts";
import type { Job, Pod, PodOrder, Refusal } from "../../../operator/core/model.ts";
import type { Node } from "../../../operator/core/nodes.ts";
import type { ScaleUp } from "../../../operator/core/scale-up.ts";
import type { CronCluster } from "../../../operator/cron/cluster.ts";
import type { CronJob } from "../../../operator/cron/model.ts";
import type { ScheduledJob } from "../../../operator/cron/scheduled-job.ts";
import { present } from "../../../platform/assert.ts";
import { checkPodOrder, checkStatusChange } from "../checks/operator.ts";
import type { Change } from "../world/api-server.ts";
import type { Process } from "../world/network.ts";
import type { World } from "../world/world.ts";

const CALL_MS = 5;
const CALL_FAILED = new Error("the API server did not answer");
const NO_QUOTA = new Error("exceeded quota");

/** The modelled API server, as an operator sees it. Each kind comes on a watch of its own, in order and late. */
export class SimulatedCluster implements Cluster, CronCluster {
  readonly cronJobs = new Map<string, CronJob>();
  readonly jobs = new Map<string, Job>();
  readonly #pods = new Map<string, Pod>();
  readonly #versions = new Map<string, number>();
  readonly #busyUntilMs = { job: 0, pod: 0, cronJob: 0 };
  readonly #world: World;
  readonly #process: Process;
  #onChange = (_jobUid: string): void => {};
  #onCronChange = (_uid: string): void => {};

  constructor(world: World, process: Process) {
    this.#world = world;
    this.#process = process;
  }

  async start(_term: AbortSignal, onChange: (jobUid: string) => void): Promise<void> {
    const { api, clock, random } = this.#world;
    const watcher = (change: Change): void => {
      if (!this.#process.isAlive) api.watchers.delete(watcher);
      const dueMs = Math.max(clock.nowMs, api.downUntilMs) + random.between(1, this.#world.apiTrouble.lagMs);
      this.#busyUntilMs[change.kind] = Math.max(this.#busyUntilMs[change.kind], dueMs);
      this.#process.after(this.#busyUntilMs[change.kind] - clock.nowMs, () => this.#apply(change));
    };
    api.watchers.add(watcher);
    this.#onChange = onChange;
    for (const uid of [...api.pods.keys(), ...api.jobs.keys()]) this.#learn(uid);
  }

  async watchCronJobs(_term: AbortSignal, onChange: (uid: string) => void): Promise<void> {
    this.#onCronChange = onChange;
    for (const uid of this.#world.api.cronJobs.keys()) {
      this.#learn(uid);
      onChange(uid);
    }
  }

  async writeCronStatus(cronJob: CronJob, status: CronStatus): Promise<boolean> {
    const { api } = this.#world;
    let isFresh = false;
    await this.#call(() => {
      isFresh = api.cronJobs.get(cronJob.uid)?.resourceVersion === cronJob.resourceVersion;
      if (isFresh) api.putCronJob({ ...cronJob, status });
      return cronJob.uid;
    });
    return isFresh;
  }

  createJob(
    { uid: cronJobUid }: CronJob,
    { metadata: { name, annotations }, spec }: ScheduledJob,
  ): Promise<void> {
    const world = this.#world;
    const { workload, times } = present(world.schedules.get(cronJobUid), "a stored schedule's workload");
    const atMs = Date.parse(annotations[SCHEDULED_TIME_ANNOTATION] ?? "");
    return this.#call(() => {
      const existing = [...world.api.jobs.values()].find((job) => job.name === name);
      if (existing) return existing.uid;
      world.must(!times.includes(atMs), "a scheduled time must get its job only once");
      times.push(atMs);
      return world.submit({ ...workload, name, spec }, { cronJobUid, atMs }).uid;
    });
  }

  async recordCronEvent(): Promise<void> {}

  get nodes(): Map<string, Node> {
    const { nodes, scenario } = this.#world;
    const allocatable = { pods: scenario.podsPerNode, memory: scenario.podsPerNode };
    return new Map(
      nodes.all.map(({ name, pool }) => [name, { name, labels: { pool }, taints: [], allocatable }]),
    );
  }

  podsOf(jobUid: string): Pod[] {
    return [...this.#pods.values()].filter((pod) => pod.jobUid === jobUid);
  }

  priorityOf({ uid }: Job): number {
    return this.#world.jobs.get(uid)?.workload.priority ?? 0;
  }

  problemWith(): undefined {
    return undefined;
  }

  async writeStatus(job: Job, status: JobStatus): Promise<boolean> {
    const { api } = this.#world;
    let isFresh = false;
    await this.#call(() => {
      isFresh = api.jobs.get(job.uid)?.resourceVersion === job.resourceVersion;
      if (isFresh) checkStatusChange(this.#world, job, status);
      return isFresh ? api.putJob({ ...job, status }).uid : job.uid;
    });
    return isFresh;
  }

  deleteJob({ uid }: Job): Promise<void> {
    return this.#call(() => void this.#world.api.dropJob(uid));
  }

  createPod(job: Job, order: PodOrder, avoidNodes: readonly string[]): Promise<void> {
    const { api, nodes } = this.#world;
    return this.#call(() => {
      if (!nodes.hasQuota(job.namespace)) throw NO_QUOTA;
      const existing = api.podNamed(job.uid, order.name);
      if (order.isTrial || existing) return existing?.uid;
      checkPodOrder(this.#world, job, order);
      return nodes.create(job, order, avoidNodes).uid;
    });
  }

  refusalOf(error: unknown): Refusal {
    if (error === NO_QUOTA) return { kind: "Quota", excess: { pods: 1 }, message: "waits for quota." };
    return { kind: "Fault", cause: "ApiServer", message: "could not be created." };
  }

  deletePod({ uid }: Pod, force: boolean): Promise<void> {
    return this.#call(() => {
      this.#world.nodes.delete(uid, force);
      return uid;
    });
  }

  readPod(job: Job, name: string): Promise<void> {
    return this.#call(() => this.#world.api.podNamed(job.uid, name)?.uid);
  }

  async readObstacle(): Promise<undefined> {
    return undefined;
  }

  async readScaleUp({ uid }: Pod): Promise<ScaleUp | undefined> {
    await this.#call(() => undefined);
    return this.#world.autoscaler?.said.get(uid);
  }

  async recordEvent(): Promise<void> {}

  async saveJobReport(): Promise<void> {}

  /** A call may fail before it takes effect, or after. If it works, the object that it names is learnt. */
  #call(act: () => string | undefined): Promise<void> {
    const { api, clock, random } = this.#world;
    const fails = (): boolean => random.chance(this.#world.apiTrouble.odds);
    return new Promise((resolve, reject) => {
      this.#process.after(random.between(1, CALL_MS), () => {
        try {
          if (clock.nowMs < api.downUntilMs || fails()) throw CALL_FAILED;
          const uid = act();
          if (fails()) throw CALL_FAILED;
          if (uid) this.#learn(uid);
          resolve();
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  /** Takes an object as it is now, from a list or from the answer to a call. */
  #learn(uid: string): void {
    const { jobs, pods, cronJobs, version } = this.#world.api;
    if (cronJobs.has(uid)) this.#apply({ kind: "cronJob", uid, version, value: cronJobs.get(uid) });
    if (jobs.has(uid)) this.#apply({ kind: "job", uid, version, value: jobs.get(uid) });
    if (pods.has(uid)) this.#apply({ kind: "pod", uid, version, value: pods.get(uid) });
  }

  #apply(change: Change): void {
    const { uid, version } = change;
    if (version <= (this.#versions.get(uid) ?? 0)) return;
    this.#versions.set(uid, version);
    if (change.kind === "cronJob") {
      this.cronJobs.set(uid, present(change.value, "a schedule, which is never deleted here"));
      this.#onCronChange(uid);
      return;
    }
    const jobUid = change.kind === "job" ? uid : (change.value ?? this.#pods.get(uid))?.jobUid;
    if (!change.value) (change.kind === "job" ? this.jobs : this.#pods).delete(uid);
    else if (change.kind === "job") this.jobs.set(uid, change.value);
    else this.#pods.set(uid, { ...change.value, seenAtMs: this.#world.clock.nowMs });
    if (jobUid) this.#onChange(jobUid);
  }
}
