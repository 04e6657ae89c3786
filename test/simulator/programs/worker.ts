import type { Pod } from "../../../operator/core/model.ts";
import { present } from "../../../platform/assert.ts";
import { sleep } from "../../../platform/clock.ts";
import { pagePath } from "../../../platform/pages.ts";
import type { CopyOrder, HeartbeatReply, MapOutput } from "../../../platform/protocol/heartbeat.ts";
import type { Outcome } from "../../../platform/protocol/task.ts";
import type { Transport } from "../../../platform/transport/client.ts";
import type { CheckpointFolder } from "../../../storage/checkpoint-folder.ts";
import type { Storage } from "../../../storage/storage.ts";
import type { Executor, ExecutorListener, Launch } from "../../../worker/supervisor/executor.ts";
import { Supervisor } from "../../../worker/supervisor/supervisor.ts";
import { checkLaunch } from "../checks/worker.ts";
import { Attempt } from "../model/attempt.ts";
import { type Draft, upload } from "../model/stored.ts";
import type { Made } from "../model/weights.ts";
import type { Process } from "../world/network.ts";
import type { SimulatedJob, World } from "../world/world.ts";
import { BOOT_MS, environmentOf, logOf, storageOf, transportOf } from "./wiring.ts";

/** The real supervisor, over modelled attempts in place of child processes. */
export class Worker implements Executor {
  readonly world: World;
  readonly job: SimulatedJob;
  readonly pod: Pod;
  readonly process: Process;
  readonly storage: Storage;
  readonly attempts = new Map<string, Attempt>();
  /** What it serves, by attempt. */
  readonly outputs = new Map<string, Made>();
  /** What waits to go into the checkpoint, by attempt. */
  readonly drafts = new Map<string, Draft>();
  /** How many times as long as usual its tasks take. */
  slowness = 1;
  /** The newest epoch whose attempt it has started. */
  epoch = 0;
  /** In a bulk shuffle: set once it has heard of every map. */
  bulkDigest: number | undefined;
  #listener: ExecutorListener | undefined;

  constructor(world: World, job: SimulatedJob, pod: Pod, process: Process) {
    this.world = world;
    this.job = job;
    this.pod = pod;
    this.process = process;
    this.storage = storageOf(world, job, pod, process);
    const supervisor = new Supervisor({
      environment: environmentOf(pod, process),
      url: pod.uid,
      clock: process,
      transport: this.#watching(transportOf(world, job, process)),
      log: logOf(world, pod.objectName),
      makeExecutor: (listener) => {
        this.#listener = listener;
        return this;
      },
    });
    process.after(BOOT_MS, () => supervisor.start());
  }

  get listener(): ExecutorListener {
    return present(this.#listener, "the supervisor");
  }

  start(launch: Launch): void {
    checkLaunch(this, launch);
    const attempt = new Attempt(this, launch);
    this.attempts.set(attempt.ref.id, attempt);
    this.process.after(0, () => void (this.attempts.get(attempt.ref.id) === attempt && attempt.run()));
  }

  finish(outcome: Outcome): void {
    const { attempt } = outcome;
    const failed = "failure" in outcome;
    const what = attempt.isRestore ? `the restore ${attempt.id}` : attempt.id;
    this.world.note(this.pod.objectName, `${what} ${failed ? "failed" : "succeeded"}`);
    if (!attempt.isRestore) this.job.ledger.noteEnd(attempt, failed, this.process.now());
    this.attempts.delete(attempt.id);
    this.listener.onOutcome(outcome);
  }

  kill(attempt: string): void {
    this.attempts.delete(attempt);
  }

  announce(attempt: string, outputs: MapOutput[]): void {
    this.attempts.get(attempt)?.learn(outputs);
  }

  drop(attempt: string): void {
    this.outputs.delete(attempt);
  }

  async copy({ attempt, stem }: CopyOrder): Promise<void> {
    const made = this.outputs.get(attempt);
    if (made) await this.storage.write(pagePath(stem, 0), JSON.stringify(made));
  }

  async storageOf(): Promise<Storage> {
    return this.storage;
  }

  async upload(attempt: string, _name: string, folder: CheckpointFolder): Promise<void> {
    await sleep(this.process, this.job.workload.transferMs ?? 0);
    await upload(folder, present(this.drafts.get(attempt), "the draft of an upload"));
  }

  dropDraft(attempt: string): void {
    this.drafts.delete(attempt);
  }

  async halt(): Promise<void> {
    this.attempts.clear();
  }

  async close(): Promise<void> {
    this.outputs.clear();
  }

  /** A real child tells of its progress several times a second. Here that is done only as often as it is passed on. */
  #watching(transport: Transport): Transport {
    return async (schema, call) => {
      const reply = await transport(schema, call);
      for (const [id, { fraction }] of this.attempts) this.listener.onChange(id, { fraction });
      this.#absorbCatalog(reply as HeartbeatReply);
      return reply;
    };
  }

  #absorbCatalog({ orders }: HeartbeatReply): void {
    const { bulkShuffle } = this.job.workload;
    const page = orders?.catalogs[0];
    if (!bulkShuffle || !page) return;
    const emptied = bulkShuffle.absorb(page);
    orders.catalogs = [emptied];
    this.bulkDigest ??= bulkShuffle.digestAt(emptied.from);
    for (const attempt of this.attempts.values()) attempt.learn([]);
  }
}
