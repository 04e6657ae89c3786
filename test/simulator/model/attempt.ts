import { partName } from "../../../api/names.ts";
import { present } from "../../../platform/assert.ts";
import { sleep } from "../../../platform/clock.ts";
import { pagePath } from "../../../platform/pages.ts";
import type { FetchTrouble, MapOutput } from "../../../platform/protocol/heartbeat.ts";
import type {
  AttemptRef,
  PartPiece,
  Piece,
  StagedPart,
  TaskResult,
} from "../../../platform/protocol/task.ts";
import { backoffMs } from "../../../platform/retry.ts";
import { CheckpointFolder } from "../../../storage/checkpoint-folder.ts";
import { patient } from "../../../storage/outage/patient.ts";
import { OutageWaiter } from "../../../storage/outage/waiter.ts";
import type { Storage } from "../../../storage/storage.ts";
import { type Batch, FetchPlan } from "../../../worker/shuffle/fetch-plan.ts";
import { FETCH_BACKOFF, SILENT_HOST_MS } from "../../../worker/shuffle/wire.ts";
import type { Launch } from "../../../worker/supervisor/executor.ts";
import type { Worker } from "../programs/worker.ts";
import { answerTo, compute, isPoisoned } from "./code.ts";
import { download, draftOf } from "./stored.ts";
import { inputFile, type Made, shareOf, sumOf } from "./weights.ts";
import { OUTPUT } from "./workload.ts";

/** A job whose pods never last for a whole stage rightly fails, and every simulated job must be able to succeed. */
const MAX_OOM_KILLS = 8;

const RETRY_CHECK_MS = 250;
const OUT_OF_MEMORY = { is: "overused", reason: "ran out of memory" } as const;
const NEVER = (): Promise<never> => new Promise(() => {});

/** One attempt. It moves only weights, but a reducer fetches them by the real plan. */
export class Attempt {
  readonly ref: AttemptRef;
  readonly #worker: Worker;
  readonly #launch: Launch;
  readonly #storage: Storage;
  readonly #plan: FetchPlan | undefined;
  #fetched = 0;
  #wake = (): void => {};
  #work: { sinceMs: number; durationMs: number } | undefined;

  constructor(worker: Worker, launch: Launch) {
    this.ref = launch.assignment.attempt;
    this.#worker = worker;
    this.#launch = launch;
    const waiter = new OutageWaiter(worker.process, (wait) =>
      worker.listener.onStorageWait(this.ref.id, wait),
    );
    this.#storage = patient(worker.storage, waiter);
    const isFetching = this.ref.role === "reduce" && !this.ref.isRestore && !worker.job.workload.bulkShuffle;
    this.#plan = isFetching ? new FetchPlan(launch.group.maps, this.ref.index) : undefined;
  }

  get fraction(): number {
    const before = this.ref.role === "reduce" ? 1 / 3 : 0;
    if (!this.#work)
      return this.#plan ? before * (1 - this.#plan.remaining / (this.#launch.group.maps || 1)) : 0;
    const done = (this.#worker.process.now() - this.#work.sinceMs) / this.#work.durationMs;
    return before + (1 - before) * Math.min(done, 1);
  }

  learn(outputs: readonly MapOutput[]): void {
    for (const output of outputs) this.#plan?.learn(output);
    this.#wake();
  }

  async run(): Promise<void> {
    if (this.ref.isRestore) return this.#restore();
    const { job, world, process } = this.#worker;
    const { workload, ledger } = job;
    const { assignment } = this.#launch;
    const shuffleDigest = this.ref.role === "reduce" ? await this.#shuffle() : 0;
    // Inputs have no bytes here, but reading one still needs the storage.
    if (assignment.pieces.some((piece) => "version" in piece)) await this.#alive(this.#storage.stat("/"));
    const pieces = assignment.split ? [assignment.split as Piece] : assignment.pieces;
    const own = this.#fetched + (await this.#weigh(pieces));
    const broadcast = await this.#weigh(assignment.broadcasts.flatMap((each) => each.pieces));
    const sizeBytes = pieces.reduce((sum, { start, end }) => sum + end - start, 0);
    const durationMs = workload.durationMs(this.ref, sizeBytes) * this.#worker.slowness;
    this.#work = { sinceMs: process.now(), durationMs };
    await this.#alive(sleep(process, durationMs));

    const isPoison = isPoisoned(workload, this.#launch) && this.ref.role === "map" && this.ref.index === 0;
    if (isPoison) ledger.poisonedWeight.set(this.ref.group, own);
    const fails = isPoison || workload.fails(this.ref, process.machine.name, ledger.failuresOf(this.ref));
    if (fails) return this.#fail();
    const noise = workload.isDeterministic ? 0 : world.random.between(0, 1);
    const product = await this.#alive(this.#produce(own, broadcast, noise));
    const inputDigest = (assignment.inputDigest ^ shuffleDigest) >>> 0;
    const result: TaskResult = {
      digest: 0,
      inputDigest,
      parts: [],
      counters: [],
      observations: [],
      ...product.result,
    };
    if (!this.#launch.job.checkpoint) return this.#succeed(result, product.made);
    const { result: named, draft } = draftOf(assignment, result, product.made);
    if (draft) this.#worker.drafts.set(this.ref.id, draft);
    this.#succeed(named, product.made);
  }

  async #restore(): Promise<void> {
    const { job, assignment } = this.#launch;
    const { storedAs, inputDigest } = assignment;
    const folder = new CheckpointFolder(this.#storage, present(job.checkpoint, "the checkpoint").path);
    const found = await this.#alive(download(folder, present(storedAs, "the name to restore")));
    if (!found) return this.#worker.finish({ attempt: this.ref, failure: { message: "it is missing" } });
    await this.#alive(sleep(this.#worker.process, this.#worker.job.workload.transferMs ?? 0));
    const { record, made } = found;
    const parts = record.files ? [await this.#alive(this.#stage(made.weight))] : [];
    this.#succeed({ ...record.result, inputDigest, parts, content: record.output?.sha256, storedAs }, made);
  }

  #succeed(result: TaskResult, made: Made | undefined): void {
    const isHeld = made !== undefined && result.parts.length === 0;
    if (isHeld) this.#worker.outputs.set(this.ref.id, made);
    this.#worker.finish({ attempt: this.ref, result, isHeld });
  }

  #fail(): void {
    const { world, pod, process, job } = this.#worker;
    // An OOM kill costs every attempt of the pod, which a workload's odds of failing do not allow for.
    const isAlone = this.#launch.group.tasksPerPod[this.ref.role] === 1;
    const mayBeKilled = isAlone && !job.workload.onlyThrows && job.ledger.oomKills < MAX_OOM_KILLS;
    if (!mayBeKilled || !world.random.chance(0.2)) {
      this.#worker.finish({ attempt: this.ref, failure: { message: "it threw" } });
      return;
    }
    job.ledger.oomKills++;
    job.ledger.noteEnd(this.ref, true, process.now());
    world.nodes.exit(pod, process, OUT_OF_MEMORY);
  }

  async #produce(
    own: number,
    broadcast: number,
    noise: number,
  ): Promise<{ result: Partial<TaskResult>; made?: Made }> {
    const { group, assignment } = this.#launch;
    if (group.question)
      return { result: { answer: JSON.stringify(answerTo(group.question, assignment.pieces, noise)) } };
    const { weight, digest, counters } = compute(
      this.#worker.job.workload,
      this.#launch,
      { own, broadcast },
      noise,
    );
    if (this.ref.role === "map" && group.reducers > 0)
      return { result: { digest, counters }, made: { weight, digest } };
    if (!group.writesOutput)
      return { result: { digest, counters, sizeBytes: 1 + (digest % 12) }, made: { weight, digest } };
    return { result: { counters, parts: [await this.#stage(weight)] }, made: { weight, digest } };
  }

  async #stage(weight: number): Promise<StagedPart> {
    const { stagingPath } = this.#launch.assignment;
    const sink = await this.#storage.stage(OUTPUT, stagingPath, partName(this.ref.index));
    sink.write(Buffer.from(String(weight)));
    // The staging goes only when the job is over, and then nobody waits for this attempt.
    return sink.close().catch(NEVER);
  }

  async #weigh(pieces: readonly Piece[]): Promise<number> {
    const shares: number[] = [];
    for (const piece of pieces) {
      const whole = "output" in piece ? await this.#readPart(piece) : inputFile(piece.path);
      shares.push(shareOf(whole, piece.start, piece.end, piece.sizeBytes));
    }
    return sumOf(shares);
  }

  async #readPart({ location, output }: PartPiece): Promise<Made> {
    const { pod, outputs } = this.#worker;
    let made: Made | undefined;
    if ("copy" in location) {
      const page = await this.#alive(this.#storage.read(pagePath(location.copy, 0)));
      made = page && JSON.parse(String(page));
    } else {
      made =
        location.pod === pod.name
          ? outputs.get(output.attempt)
          : await this.#fetchPart(location, output.attempt);
    }
    if (made) return made;
    this.#report({ unreachable: [], damaged: [{ ...output, isCopy: "copy" in location }] });
    return NEVER();
  }

  async #fetchPart({ pod, url }: { pod: string; url: string }, attempt: string): Promise<Made | undefined> {
    this.#worker.job.ledger.partRequests++;
    for (let failures = 0; ; ) {
      const reply = await this.#alive(this.#ask(url, [attempt]));
      if (reply) {
        if (failures > 0) this.#report(undefined);
        return reply[0];
      }
      this.#report({ unreachable: [{ pod, failures: ++failures }], damaged: [] });
      await this.#alive(sleep(this.#worker.process, backoffMs(FETCH_BACKOFF, failures)));
    }
  }

  /** Returns the digest of what it read. */
  async #shuffle(): Promise<number> {
    const { process } = this.#worker;
    const plan = this.#plan;
    let reported: string | undefined;
    while (plan ? plan.remaining > 0 : this.#worker.bulkDigest === undefined) {
      for (let batch = plan?.take(process.now()); batch; batch = plan?.take(process.now()))
        void this.#fetch(batch);
      const trouble = plan?.trouble;
      if (JSON.stringify(trouble) !== reported) this.#report(trouble);
      reported = JSON.stringify(trouble);
      const timer = trouble && process.after(RETRY_CHECK_MS, () => this.#wake());
      await this.#alive(
        new Promise<void>((resolve) => {
          this.#wake = resolve;
        }),
      );
      timer?.cancel();
    }
    this.#worker.listener.onChange(this.ref.id, { isShuffling: false, trouble: undefined });
    return plan?.digest ?? present(this.#worker.bulkDigest, "the digest of a bulk shuffle");
  }

  async #fetch({ pod, url, outputs }: Batch): Promise<void> {
    const plan = present(this.#plan, "a reducer's plan");
    const { index } = this.ref;
    this.#worker.job.ledger.shuffleRequests++;
    const reply = await this.#ask(
      url,
      outputs.map(({ attempt }) => attempt),
    );
    for (const [i, output] of reply ? outputs.entries() : []) {
      const made = reply?.[i];
      if (!made) plan.damaged(output);
      else if (plan.fetched(output))
        this.#fetched += shareOf(made, index, index + 1, this.#launch.group.reducers);
    }
    plan.release(pod, reply ? "answered" : "failed", this.#worker.process.now());
    this.#wake();
  }

  /** Undefined if the pod cannot be reached. */
  #ask(url: string, attempts: readonly string[]): Promise<(Made | undefined)[] | undefined> {
    const { world, process } = this.#worker;
    const host = world.workers.get(url);
    const serve = (): (Made | undefined)[] => attempts.map((attempt) => host?.outputs.get(attempt));
    return world.network
      .request({ from: process, to: host?.process, timeoutMs: SILENT_HOST_MS, serve })
      .catch(() => undefined);
  }

  #report(trouble: FetchTrouble | undefined): void {
    this.#worker.listener.onChange(this.ref.id, { trouble });
  }

  /** An attempt that was killed meanwhile goes no further. */
  async #alive<Result>(wait: Promise<Result>): Promise<Result> {
    const result = await wait;
    return this.#worker.attempts.get(this.ref.id) === this ? result : NEVER();
  }
}
