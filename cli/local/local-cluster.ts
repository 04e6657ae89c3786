import { randomBytes, randomUUID } from "node:crypto";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { type JobFailure, messageOf } from "../../api/job-error.ts";
import { MAX_APPMASTER_LOSSES, SILENCE_MS } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { discardOrphanedStaging } from "../../appmaster/staging.ts";
import { systemClock } from "../../platform/clock.ts";
import { Mailbox } from "../../platform/control/mailbox.ts";
import { controlRoutes } from "../../platform/control/routes.ts";
import { ControlService } from "../../platform/control/service.ts";
import { appMasterName, workerName } from "../../platform/pod-names.ts";
import {
  commitLeave,
  type JobEnd,
  type PodRequest,
  type PodView,
  type Progress,
  type View,
} from "../../platform/protocol/control.ts";
import { listen } from "../../platform/transport/server.ts";
import { appMasterTokenOf, workerTokenOf } from "../../platform/transport/tokens.ts";
import { storageResolver } from "../../storage/resolve.ts";
import { LocalPod } from "./local-pod.ts";

const LOOPBACK = "127.0.0.1";
const REPORT_MS = 200;
const WATCH_MS = 1000;
/** A worker has only its child and its scratch folder to see to. */
const WORKER_GRACE_MS = 2000;

export interface LocalJob {
  name: string;
  spec: JobSpec;
  workers: number;
  /** The script that has the `appmaster` and `worker` subcommands. */
  entry: string;
  onProgress(progress: Progress): void;
  /** The job's short report, as JSON. */
  onHistory?(text: string): void;
  onLog(line: string): void;
}

interface LocalWorker {
  role: Role;
  pod: LocalPod;
  death: string | undefined;
}

/** The operator's part for one job on one machine: it answers the same requests, with processes for pods. */
export class LocalCluster {
  readonly #job: LocalJob;
  readonly #uid = randomUUID();
  readonly #key = randomBytes(32).toString("hex");
  readonly #mailbox = new Mailbox();
  readonly #workers = new Map<string, LocalWorker>();
  readonly #pods = new Set<LocalPod>();
  #controlUrl = "";
  #epoch = 0;
  #commitEpoch: number | undefined;
  #appMaster: LocalPod | undefined;
  #silentMs = 0;
  #progress: Progress | undefined;
  #isOver = false;
  #finish = (_failure: JobFailure | undefined): void => {};

  constructor(job: LocalJob) {
    this.#job = job;
  }

  /** Resolves when the job has ended, and no process or scratch file of it is left. */
  async run(): Promise<JobEnd> {
    const ended = new Promise<JobFailure | undefined>((resolve) => {
      this.#finish = resolve;
    });
    const routes = controlRoutes(
      new ControlService(
        systemClock,
        { mailbox: () => this.#mailbox, wake: () => this.#hearReport() },
        REPORT_MS,
      ),
      this.#key,
    );
    const server = await listen(routes, 0, LOOPBACK);
    this.#controlUrl = server.url;
    this.#startAppMaster();
    this.#startWorker({ slot: workerName({ role: "map", step: 0 }, this.#epoch, 0), role: "map" });
    this.#post();
    const watch = setInterval(() => this.#watchAppMaster(), WATCH_MS);

    const failure = await ended;
    clearInterval(watch);
    this.#isOver = true;
    // Workers go first, so that none writes to the staging while the AppMaster removes it.
    await this.#stopAll((pod) => pod !== this.#appMaster, WORKER_GRACE_MS);
    this.#mailbox.post({ state: "over", failure: failure?.reason === "Cancelled" ? undefined : failure });
    await this.#stopAll(() => true);
    server.close();
    const hasLostAppMaster = this.#epoch > 1 || !this.#appMaster?.hasExitedCleanly;
    if (hasLostAppMaster && this.#commitEpoch === undefined) await this.#discardStaging();
    return { progress: this.#progress, failure };
  }

  /** Stops the job, unless its commit has begun: that is quick, and is allowed to end. */
  cancel(failure: JobFailure): void {
    if (this.#commitEpoch === undefined) this.#finish(failure);
  }

  /** An AppMaster does this itself, but the job may have ended just after one was lost. */
  async #discardStaging(): Promise<void> {
    const { spec, onLog } = this.#job;
    try {
      const storage = storageResolver(spec.input, spec.output)(spec.output.path);
      await discardOrphanedStaging(new Output(storage, spec.output.path), this.#uid);
    } catch (error) {
      onLog(`The job's staging stays until the next commit to its output: ${messageOf(error)}`);
    }
  }

  #hearReport(): void {
    const state = this.#mailbox.latest?.state;
    if (!state || this.#isOver) return;
    this.#silentMs = 0;
    this.#progress = state.progress ?? this.#progress;
    if (state.progress) this.#job.onProgress(state.progress);
    const history = this.#mailbox.takeJobReport();
    if (history) this.#job.onHistory?.(history);
    if (state.stage === "succeeded" || state.stage === "failed") this.#finish(state.failure);
    if (state.stage === "ready") this.#commitEpoch = this.#epoch;
    if (state.pods) this.#grant(state.pods);
    this.#post();
  }

  #grant(wanted: readonly PodRequest[]): void {
    for (const [slot, { pod }] of this.#workers) {
      if (wanted.some((request) => request.slot === slot)) continue;
      this.#workers.delete(slot);
      pod.stop(WORKER_GRACE_MS);
    }
    for (const request of wanted) if (!this.#workers.has(request.slot)) this.#startWorker(request);
  }

  #post(): void {
    if (this.#isOver) return;
    const { spec, workers: total } = this.#job;
    const pods = [...this.#workers].map(([slot, { role, pod, death }]): PodView => {
      return { slot, role, uid: pod.uid, state: death === undefined ? "running" : "dead", reason: death };
    });
    const limits = { map: spec.map?.maxPods ?? total, reduce: spec.reduce?.maxPods ?? total, total };
    const view: View = {
      pods,
      limits,
      interchangeable: true,
      commit: commitLeave(this.#commitEpoch, this.#epoch),
    };
    this.#mailbox.post({ state: "active", epoch: this.#epoch, podUid: this.#appMaster?.uid, view, spec });
  }

  #startAppMaster(): void {
    const token = appMasterTokenOf(this.#key, this.#uid);
    this.#silentMs = 0;
    this.#appMaster = this.#spawn("appmaster", appMasterName(++this.#epoch), token, (how) => {
      if (this.#epoch <= MAX_APPMASTER_LOSSES) this.#startAppMaster();
      else
        this.#finish({
          reason: "TooManyLosses",
          message: `${this.#epoch} AppMasters were lost. The last one ${how}.`,
        });
    });
  }

  /** Counts ticks and not time, so that a laptop's sleep is not taken for silence. */
  #watchAppMaster(): void {
    this.#silentMs += WATCH_MS;
    if (this.#silentMs >= SILENCE_MS) this.#appMaster?.stop(0);
  }

  #startWorker({ slot, role }: PodRequest): void {
    const token = workerTokenOf(appMasterTokenOf(this.#key, this.#uid));
    const pod = this.#spawn("worker", slot, token, (how) => {
      worker.death = how;
    });
    const worker: LocalWorker = { role, pod, death: undefined };
    this.#workers.set(slot, worker);
  }

  #spawn(
    command: "appmaster" | "worker",
    slot: string,
    token: string,
    onEnd: (how: string) => void,
  ): LocalPod {
    const { name, spec, entry, onLog } = this.#job;
    const literals = (spec.env ?? []).flatMap((variable) =>
      variable.valueFrom ? [] : [[variable.name, variable.value ?? ""]],
    );
    const podUid = randomUUID();
    const environment = {
      controlUrl: this.#controlUrl,
      jobName: name,
      jobUid: this.#uid,
      token,
      epoch: this.#epoch,
      slot,
      podUid,
      node: hostname(),
      host: LOOPBACK,
      port: 0,
      scratch: join(tmpdir(), `mapreduce-${podUid}`),
      launcher: "local" as const,
    };
    const pod = new LocalPod({ entry, command, environment, env: Object.fromEntries(literals), onLog });
    this.#pods.add(pod);
    void pod.ended.then((how) => {
      this.#pods.delete(pod);
      if (this.#isOver) return;
      onEnd(how);
      this.#post();
    });
    return pod;
  }

  async #stopAll(matches: (pod: LocalPod) => boolean, graceMs?: number): Promise<void> {
    const pods = [...this.#pods].filter(matches);
    for (const pod of pods) pod.stop(graceMs);
    await Promise.all(pods.map((pod) => pod.ended));
  }
}
