import { partName } from "../../../api/names.ts";
import { mix } from "../../../platform/digest.ts";
import type { MapOutput } from "../../../platform/protocol/heartbeat.ts";
import type { AttemptRef, TaskResult } from "../../../platform/protocol/task.ts";
import { type Batch, FetchPlan } from "../../../worker/shuffle/fetch-plan.ts";
import { MAP_COUNTER } from "../checks/appmaster.ts";
import type { Provenance } from "../world/output.ts";
import type { Worker } from "./worker.ts";

const SILENT_HOST_MS = 10_000;
const RETRY_CHECK_MS = 250;
const OUT_OF_MEMORY = { is: "overused", reason: "ran out of memory" } as const;

/** One attempt. It moves no data, but a reducer fetches by the real plan and notes what it read. */
export class Task {
  readonly attempt: AttemptRef;
  readonly #worker: Worker;
  readonly #plan: FetchPlan | undefined;
  readonly #read = new Map<number, number>();
  #reported = "";
  #isWaking = false;
  #work: { sinceMs: number; durationMs: number } | undefined;

  constructor(worker: Worker, attempt: AttemptRef) {
    const { splitBytes, bulkShuffle } = worker.job.workload;
    this.attempt = attempt;
    this.#worker = worker;
    this.#plan = attempt.role === "reduce" && !bulkShuffle ? new FetchPlan(splitBytes.length) : undefined;
  }

  get fraction(): number {
    const before = this.attempt.role === "reduce" ? 1 / 3 : 0;
    if (!this.#work) return (before * this.#read.size) / (this.#worker.job.workload.splitBytes.length || 1);
    const done = (this.#worker.world.clock.nowMs - this.#work.sinceMs) / this.#work.durationMs;
    return before + (1 - before) * Math.min(done, 1);
  }

  start(): void {
    const { job, world } = this.#worker;
    if (this.attempt.role === "reduce") return;
    const { index } = this.attempt;
    const digest =
      (mix(index + 1) >>> 8) + 1 + (job.workload.isDeterministic ? 0 : world.random.between(0, 1));
    this.#compute(digest, new Map([[index, digest]]));
  }

  learn(outputs: readonly MapOutput[], catalogLength: number): void {
    if (this.#work) return;
    const digest = this.#worker.job.workload.bulkShuffle?.digestAt(catalogLength);
    if (digest !== undefined) this.#endShuffle(digest);
    for (const output of outputs) this.#plan?.learn(output);
    if (this.#plan && (outputs.length > 0 || this.#plan.remaining === 0)) this.#fetch(this.#plan);
  }

  get #isCurrent(): boolean {
    return this.#worker.task === this;
  }

  #fetch(plan: FetchPlan): void {
    const { world, session, poll } = this.#worker;
    if (!this.#isCurrent || this.#work) return;
    if (plan.remaining === 0) return void this.#endShuffle(plan.digest);
    for (let batch = plan.take(world.clock.nowMs); batch; batch = plan.take(world.clock.nowMs))
      this.#request(plan, batch);
    const shuffle = plan.trouble;
    const text = shuffle.unreachable.length + shuffle.damaged.length > 0 ? JSON.stringify(shuffle) : "";
    if (shuffle.unreachable.length > 0) this.#wakeIn(RETRY_CHECK_MS, plan);
    if (text === this.#reported) return;
    this.#reported = text;
    session.update({ shuffle });
    poll.poke();
  }

  #request(plan: FetchPlan, { slot, url, outputs }: Batch): void {
    const { world, process, job } = this.#worker;
    job.ledger.shuffleRequests++;
    const host = world.workers.get(url);
    world.network.request<boolean[]>({
      from: process,
      to: host?.process,
      timeoutMs: SILENT_HOST_MS,
      serve: (respond) => respond(outputs.map(({ attempt }) => host?.outputs.has(attempt) ?? false)),
      onReply: (whole) => {
        for (const [i, output] of whole ? outputs.entries() : []) {
          if (!whole?.[i]) plan.damaged(output);
          else if (plan.fetched(output)) this.#read.set(output.map, output.digest);
        }
        plan.release(slot, whole === undefined, world.clock.nowMs);
        this.#wakeIn(10, plan);
      },
    });
  }

  #wakeIn(delayMs: number, plan: FetchPlan): void {
    if (this.#isWaking) return;
    this.#isWaking = true;
    this.#worker.process.after(delayMs, () => {
      this.#isWaking = false;
      this.#fetch(plan);
    });
  }

  #endShuffle(digest: number): void {
    this.#worker.session.update({ shuffle: undefined });
    this.#compute(digest, this.#read);
  }

  #compute(digest: number, provenance: Provenance): void {
    const worker = this.#worker;
    const { job, world } = worker;
    const { attempt } = this;
    const durationMs = job.workload.durationMs(attempt) * worker.slowness;
    this.#work = { sinceMs: world.clock.nowMs, durationMs };
    worker.process.after(durationMs, () => {
      if (!this.#isCurrent) return;
      const fails = job.workload.fails(attempt, worker.process.machine.name, job.ledger.failuresOf(attempt));
      world.note(worker.pod.name, `${attempt.id} ${fails ? "failed" : "succeeded"}`);
      job.ledger.noteEnd(attempt, fails, world.clock.nowMs);
      if (!fails) worker.finish({ attempt, result: this.#result(digest, provenance) });
      else if (world.random.chance(0.2)) world.nodes.exit(worker.pod, worker.process, OUT_OF_MEMORY);
      else worker.finish({ attempt, failure: { message: "it threw" } });
    });
  }

  #result(digest: number, provenance: Provenance): TaskResult {
    const { job, outputs } = this.#worker;
    const { id, role, index } = this.attempt;
    const counters: TaskResult["counters"] = role === "map" ? [["user", MAP_COUNTER, digest]] : [];
    if (role === "map" && job.workload.reducers > 0) {
      outputs.add(id);
      return { digest, parts: [], counters, observations: [] };
    }
    job.output.staged.set(id, provenance);
    const part = { name: partName(index), sizeBytes: 1, version: id, handle: id };
    return { digest: role === "map" ? 0 : digest, parts: [part], counters, observations: [] };
  }
}
