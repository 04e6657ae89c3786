/** The AppMaster's real core and planner, with workers that speak through real sessions and do as a test tells them. */
import { specSchema } from "../../api/spec.ts";
import type { Effect, Event, JournalEntry } from "../../appmaster/core/events.ts";
import { JobMachine } from "../../appmaster/core/machine.ts";
import { setupOf } from "../../appmaster/job-setup.ts";
import { Output } from "../../appmaster/output/layout.ts";
import type { Plan } from "../../appmaster/planner/plan.ts";
import { present } from "../../platform/assert.ts";
import { toggleInDigest } from "../../platform/digest.ts";
import type { PodView, View } from "../../platform/protocol/control.ts";
import type { MapOutput, Orders } from "../../platform/protocol/heartbeat.ts";
import type { Outcome, TaskResult } from "../../platform/protocol/task.ts";
import { taskName } from "../../platform/task-names.ts";
import type { Change, Launch } from "../../worker/supervisor/executor.ts";
import { Session } from "../../worker/supervisor/session.ts";
import { ManualClock } from "./manual-clock.ts";

const TICK_MS = 1000;
const SPLIT_BYTES = 100;
export const COPY_EVERY_MS = 15_000;

interface Sketch {
  /** How many maps read the first input. Each other input has one. */
  maps?: number;
  /** For each of those maps, the machines that hold its data. */
  hosts?: string[][];
  /** What the job's module exports. */
  exports?: string[];
  until?: number;
  limits?: Partial<View["limits"]>;
  /** All else is fields of the spec. */
  map?: object;
  [field: string]: unknown;
}

interface Worker {
  session: Session;
  attempts: Map<string, Launch & { fetched: Map<number, MapOutput> }>;
  /** The attempts whose outputs it serves. */
  holds: Set<string>;
  orders?: Orders;
  isSilent?: boolean;
}

/** A job's spec and plan, in which each file makes one map. */
export function sketchJob({ maps = 1, hosts, exports = [], until, limits: _, ...fields }: Sketch) {
  const spec = specSchema.parse({
    input: [{ path: "/in" }],
    output: { path: "/out" },
    module: { path: "/job.js" },
    ...fields,
    map: { splitSize: SPLIT_BYTES, speculative: false, ...fields.map },
  });
  const files = spec.input.flatMap(({ path }, input) =>
    Array.from({ length: input === 0 ? maps : 1 }, (_, number) => ({
      input,
      path: `${path}/${number}`,
      version: "1",
      sizeBytes: SPLIT_BYTES,
    })),
  );
  const plan: Plan = {
    version: 2,
    config: {
      planId: "plan",
      plannedAtMs: 0,
      modules: [{ name: "job.js", code: "", exports }],
      inputs: spec.input,
      output: spec.output,
      shuffleCompression: "none",
    },
    ownModules: [],
    files,
    blocks: hosts?.map((each) => [{ start: 0, end: SPLIT_BYTES, hosts: each }]),
    until,
    keyed: spec.checkpoint && { modules: ["digest"] },
    baseCommit: 0,
    madeOutput: false,
    warnings: [],
  };
  return { spec, plan };
}

/** Where a method takes an attempt, the name of its task will do, as in `map-3` or `rank.2.reduce-0`. */
export class JobScene {
  readonly effects: Effect[] = [];
  readonly #job: ReturnType<typeof sketchJob>;
  readonly #clock = new ManualClock();
  readonly #workers = new Map<string, Worker>();
  readonly #podViews = new Map<string, PodView>();
  /** For each heartbeat, the worker that sent it. */
  readonly #senders: Worker[] = [];
  readonly #retryMs: number;
  #grants: Pick<View, "limits" | "commit">;
  #epoch = 1;
  machine: JobMachine;

  /** Unless `retryMs` is given, a task that has failed runs again at once. */
  constructor(sketch: Sketch = {}, retryMs = 0) {
    this.#retryMs = retryMs;
    this.#job = sketchJob(sketch);
    this.#grants = { limits: { map: 8, reduce: 8, total: 16, ...sketch.limits }, commit: "withheld" };
    this.machine = this.#newMachine();
    this.#showView();
  }

  /** The pods that the job asks for. */
  get pods(): string[] {
    return present(this.machine.state.pods, "the job's pods").map(({ slot }) => slot);
  }

  /** What the workers run, as in `map-0 on map-1-0`. */
  get running(): string[] {
    const lines = [...this.#workers].flatMap(([pod, { attempts }]) =>
      [...attempts.values()].map((launch) => `${taskOf(launch)} on ${pod}`),
    );
    return lines.sort();
  }

  get journal(): JournalEntry[] {
    return this.effects.flatMap((effect) => (effect.type === "journal" ? [effect.entry] : []));
  }

  get notes(): string[] {
    return this.effects.flatMap((effect) => (effect.type === "note" ? [effect.message] : []));
  }

  get failure() {
    return this.effects.find((effect) => effect.type === "fail")?.failure;
  }

  get isSealed(): boolean {
    return this.effects.some(({ type }) => type === "seal");
  }

  counter(name: string): number | undefined {
    return this.machine.progress.counters.find((row) => row[1] === name)?.[2];
  }

  worker(pod: string): Worker {
    return present(this.#workers.get(pod), `the worker ${pod}`);
  }

  /** What a running attempt was told. */
  attempt(name: string) {
    return this.#find(name).attempt;
  }

  /** A pod that was asked for reports in. */
  start(pod: string, node = `node-of-${pod}`): void {
    const session = new Session({ pod, podUid: pod, node, url: `http://${pod}` });
    const worker = { session, attempts: new Map(), holds: new Set<string>() };
    this.#workers.set(pod, worker);
    this.#podViews.set(pod, { slot: pod, role: roleOf(pod), uid: pod, node, state: "running" });
    session.follow(this.#epoch);
    this.#beat(worker);
  }

  /** Each pod that is asked for and has not started reports in, on a node of its own. */
  startPods(): void {
    for (const pod of this.pods) if (!this.#workers.has(pod)) this.start(pod);
  }

  /** The operator tells of a pod that does not run. */
  see(pod: string, state: PodView["state"], reason?: string, more = {}): void {
    this.#workers.delete(pod);
    this.#podViews.set(pod, { slot: pod, role: roleOf(pod), uid: pod, state, reason, ...more });
    this.#showView();
  }

  lose(pod: string): void {
    this.see(pod, "dead", "was evicted");
  }

  limit(limits: Partial<View["limits"]>, vacate?: string[]): void {
    this.#grants = { ...this.#grants, vacate, limits: { ...this.#grants.limits, ...limits } };
    this.#showView();
  }

  grantCommit(): void {
    this.#grants = { ...this.#grants, commit: "granted" };
    this.#showView();
  }

  report(name: string, change: Change): void {
    const { worker, attempt } = this.#find(name);
    worker.session.update(attempt.assignment.attempt.id, change);
    this.#beat(worker);
  }

  /** Unless told otherwise, every task gives the same output each time, from all that it was told to read. */
  finish(name: string, changes: Partial<TaskResult> = {}): void {
    const { assignment, group, fetched } = this.attempt(name);
    const { attempt } = assignment;
    let { inputDigest } = assignment;
    for (const output of fetched.values())
      inputDigest = toggleInDigest(inputDigest, output.map, output.state === "ready" ? output.digest : 0);
    const isLast = attempt.role === "reduce" || group.reducers === 0;
    const isHeld = !group.question && !(isLast && group.writesOutput);
    const result = { digest: 1, inputDigest, sizeBytes: 10, parts: [], counters: [], observations: [] };
    this.#end(name, { attempt, result: { ...result, ...changes }, isHeld });
  }

  /** Starts pods and finishes attempts, maps first, until one of this stage runs or, without one, until the job ends. */
  runUntil(stage?: string): void {
    while (!this.isSealed) {
      this.startPods();
      const refs = [...this.#workers.values()].flatMap(({ attempts }) =>
        [...attempts.values()].map(({ assignment }) => assignment.attempt),
      );
      if (refs.some((ref) => ref.stage === stage)) return;
      const next = refs.find(({ role }) => role === "map") ?? refs[0];
      this.finish(present(next, "an attempt that could finish").id);
    }
  }

  fail(name: string, message = "it threw", fatal?: string): void {
    this.#end(name, { attempt: this.attempt(name).assignment.attempt, failure: { message, fatal } });
  }

  /** The storage went away under a part that the attempt was writing. */
  loseWrite(name: string): void {
    this.#end(name, {
      attempt: this.attempt(name).assignment.attempt,
      failure: { message: "EIO", isOutage: true },
    });
  }

  /** The pod makes the copies that it was ordered to. */
  copy(pod: string): void {
    const worker = this.worker(pod);
    const { session } = worker;
    while (session.nextCopy) session.finishCopy(session.nextCopy.attempt);
    this.#beat(worker);
  }

  /** Time passes, with a tick each second, and a view too unless the operator is away. */
  pass(durationMs: number, { isOperatorAway = false } = {}): void {
    for (let passedMs = 0; passedMs < durationMs; passedMs += TICK_MS) {
      this.#clock.jump(TICK_MS);
      if (!isOperatorAway) this.#showView();
      this.step({ type: "tick" });
    }
  }

  /** A new AppMaster replays these entries, and the workers turn to it. */
  failOver(journal = this.journal): void {
    this.#epoch++;
    this.effects.length = 0;
    this.machine = this.#newMachine();
    for (const entry of journal) this.step({ type: "replay", entry });
    this.#showView();
    for (const worker of this.#workers.values()) {
      worker.session.follow(this.#epoch);
      this.#beat(worker);
    }
  }

  /** Returns the event's own effects. The workers then obey their orders, which may lead to more. */
  step(event: Event): Effect[] {
    const effects = this.machine.step(event, this.#clock.elapsed());
    this.effects.push(...effects);
    this.#removeUnwantedPods();
    for (const effect of effects) {
      const worker = effect.type === "reply" && this.#senders[effect.requestId];
      if (worker && effect.orders) this.#obey(worker, effect.orders);
    }
    return effects;
  }

  #newMachine(): JobMachine {
    const { spec, plan } = this.#job;
    const pace = { tickMs: TICK_MS, copyEveryMs: COPY_EVERY_MS, retryMs: this.#retryMs };
    const tenure = { jobUid: "job", epoch: this.#epoch, spec, clock: this.#clock, pace };
    const storedNames = spec.checkpoint && new Set<string>();
    return new JobMachine(
      setupOf(plan, new Output(undefined as never, spec.output.path), tenure, storedNames),
    );
  }

  #showView(): void {
    const pods = [...this.#podViews.values()];
    this.step({ type: "view", view: { ...this.#grants, pods, interchangeable: true } });
  }

  #removeUnwantedPods(): void {
    const { pods } = this.machine.state;
    for (const pod of this.#podViews.keys()) {
      if (!pods || pods.some(({ slot }) => slot === pod)) continue;
      this.#podViews.delete(pod);
      this.#workers.delete(pod);
    }
  }

  #beat(worker: Worker): void {
    if (worker.isSilent) return;
    const requestId = this.#senders.push(worker) - 1;
    // The core keeps what it is sent, and a session changes its outcomes later.
    const heartbeat = structuredClone(worker.session.heartbeat());
    this.step({ type: "heartbeat", requestId, heartbeat });
  }

  #obey(worker: Worker, orders: Orders): void {
    const actions = worker.session.obey(orders);
    if (!actions) return;
    worker.orders = orders;
    for (const id of actions.kill) worker.attempts.delete(id);
    for (const id of actions.drop) worker.holds.delete(id);
    for (const launch of actions.start)
      worker.attempts.set(launch.assignment.attempt.id, { ...launch, fetched: new Map() });
    for (const { attempt, outputs } of actions.announce) {
      const { fetched } = present(worker.attempts.get(attempt), "a running reducer");
      for (const output of outputs) if (output.state !== "lost") fetched.set(output.map, output);
    }
    this.#beat(worker);
  }

  #end(name: string, outcome: Outcome): void {
    const { worker } = this.#find(name);
    worker.attempts.delete(outcome.attempt.id);
    if ("result" in outcome && outcome.isHeld) worker.holds.add(outcome.attempt.id);
    worker.session.finish(outcome);
    this.#beat(worker);
  }

  #find(name: string) {
    for (const worker of this.#workers.values()) {
      for (const [id, attempt] of worker.attempts)
        if (id === name || taskOf(attempt) === name) return { worker, attempt };
    }
    throw new Error(`${name} does not run. These do: ${this.running.join(", ")}`);
  }
}

function taskOf({ assignment: { attempt } }: Launch): string {
  return taskName(attempt.stage, attempt.index);
}

function roleOf(pod: string): PodView["role"] {
  return pod.startsWith("map") ? "map" : "reduce";
}
