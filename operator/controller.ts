import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../api/job-error.ts";
import { isFinished, type JobStatus } from "../api/status.ts";
import { present } from "../platform/assert.ts";
import { type Clock, every } from "../platform/clock.ts";
import { Mailbox } from "../platform/control/mailbox.ts";
import type { Granter } from "../platform/control/service.ts";
import type { Log } from "../platform/log.ts";
import type { Cluster } from "./cluster.ts";
import { missingAppMaster } from "./core/current-appmaster.ts";
import type { Decision, Facts, Job, Pod, PodOrder, Policy, PoolKey, Refusal } from "./core/model.ts";
import { poolKey } from "./core/pod-pools.ts";
import { isLeaving } from "./core/pod-view.ts";
import { reconcile } from "./core/reconcile.ts";
import { EventRecorder } from "./event-recorder.ts";
import { JobIndex } from "./job-index.ts";
import { JobReportKeeper } from "./job-report-keeper.ts";
import type { ControllerMetrics } from "./observers.ts";
import { ComingNodes, ScaleUps } from "./scale-ups.ts";
import type { Caps } from "./sharing/admission.ts";
import { Arbiter } from "./sharing/arbiter.ts";
import { SlowStarts } from "./slow-starts.ts";
import { WorkQueue } from "./work-queue.ts";

const REVIEW_MS = 1000;
/** A job that wants thousands of pods gets them over many passes, between which other jobs are served. */
const PODS_PER_PASS = 25;
const NEVER = Number.POSITIVE_INFINITY;

export interface ControllerSetup {
  cluster: Cluster;
  clock: Clock;
  policy: Policy;
  caps: Caps;
  metrics: ControllerMetrics;
  log: Log;
  /** Unset on one machine, where nothing is scheduled. */
  schedules?: { noteJob(uid: string): void; awaits(job: Job): boolean };
  /** Sees each decision before any of it is carried out. */
  onDecision?(facts: Facts, decision: Decision): void;
}

/** What the leader knows of a job beyond the cluster's objects. Losing it costs nothing but a moment. */
interface Notes {
  mailbox: Mailbox;
  events: EventRecorder;
  jobReports: JobReportKeeper;
  refusals: Map<PoolKey, Refusal & { atMs: number }>;
  slowStarts: SlowStarts;
  scaleUps: ScaleUps;
  checked?: { generation: number; problem: string | undefined };
}

/** One term of leadership: the shell that gathers each job's facts, and carries out what the reconciler decides. */
export class Controller implements Granter {
  readonly #setup: ControllerSetup;
  readonly #cluster: Cluster;
  readonly #clock: Clock;
  readonly #arbiter: Arbiter;
  readonly #queue: WorkQueue;
  readonly #notes = new Map<string, Notes>();
  readonly #index = new JobIndex(() => this.#cluster.jobs);
  readonly #comingNodes = new ComingNodes();
  #leaderSinceMs: number | undefined;

  constructor(setup: ControllerSetup) {
    const { cluster, clock, caps, metrics, log } = setup;
    this.#setup = setup;
    this.#cluster = cluster;
    this.#clock = clock;
    this.#arbiter = new Arbiter(caps, {
      nodes: () => cluster.nodes,
      podsOf: (uid) => this.#podsOf(uid),
      refusalsOf: (uid) => this.#notes.get(uid)?.refusals ?? new Map(),
      priorityOf: (job) => cluster.priorityOf(job),
      onAdmissionChange: (uid) => this.#queue.add(uid),
    });
    this.#queue = new WorkQueue(
      clock,
      (uid) => metrics.timeReconcile(() => this.#handle(uid)),
      (uid, error) =>
        log.warn({ job: cluster.jobs.get(uid)?.name, cause: messageOf(error) }, "will try again"),
    );
  }

  get isReady(): boolean {
    return this.#leaderSinceMs !== undefined;
  }

  get jobs(): Iterable<Job> {
    return this.#cluster.jobs.values();
  }

  /** Resolves when it is ready, and works on until the term ends. */
  async run(term: AbortSignal): Promise<void> {
    await this.#cluster.start(term, (uid) => this.#noteChange(uid));
    if (term.aborted) return;
    this.#leaderSinceMs = this.#clock.now();
    for (const job of this.jobs) {
      this.#arbiter.enter(job);
      this.#queue.add(job.uid);
    }
    const review = every(this.#clock, REVIEW_MS, () => this.#arbiter.review(this.#clock.now()));
    this.#queue.start();
    term.addEventListener("abort", () => {
      review.cancel();
      this.#queue.stop();
    });
  }

  wake(jobUid: string): void {
    const job = this.#cluster.jobs.get(jobUid);
    // It is entered at once, so that of jobs which arrive together the most senior starts first.
    if (job && !this.#arbiter.knows(jobUid)) this.#arbiter.enter(job);
    this.#queue.add(jobUid);
  }

  #noteChange(uid: string): void {
    for (const waiter of this.#index.update(uid)) this.#queue.add(waiter);
    this.#setup.schedules?.noteJob(uid);
    this.wake(uid);
  }

  mailbox(jobUid: string): Mailbox {
    if (this.#cluster.jobs.has(jobUid)) return this.#notesOn(jobUid).mailbox;
    const closed = new Mailbox();
    closed.post({ state: "over" });
    return closed;
  }

  /** One pass over a job. Returns when the next is due. */
  async #handle(uid: string): Promise<number> {
    const cached = this.#cluster.jobs.get(uid);
    if (cached) await this.#lookBeyondCache(cached);
    const job = this.#cluster.jobs.get(uid);
    if (!job || job.isDeleted) return this.#forget(uid);

    const notes = this.#notesOn(uid);
    notes.events.settle(job);
    const decision = this.#decide(job, notes);
    // The API server would give it back like this, without the fields that are undefined.
    const status: JobStatus = JSON.parse(JSON.stringify(decision.status));
    const change = { job, status, events: decision.events };
    if (!isDeepStrictEqual(status, job.status)) {
      const isWritten = await this.#cluster.writeStatus(job, status).catch((error: unknown) => {
        notes.events.doubt(change);
        throw error;
      });
      if (!isWritten) return this.#clock.now() + REVIEW_MS;
    }
    notes.events.record(change);
    notes.jobReports.update(job, { ...job, status }, notes.mailbox.takeJobReport());
    return this.#carryOut({ ...job, status }, decision, notes);
  }

  async #lookBeyondCache(job: Job): Promise<void> {
    const { uid, name, namespace } = job;
    const missing = missingAppMaster(job, this.#cluster.podsOf(uid));
    if (missing) await this.#cluster.readPod(job, missing);
    const { slowStarts, scaleUps } = this.#notesOn(uid);
    const pods = this.#cluster.podsOf(uid);
    const nowMs = this.#clock.now();
    try {
      await Promise.all([
        slowStarts.look(pods, nowMs, (pod) => this.#cluster.readObstacle(pod)),
        scaleUps.look(pods, nowMs, (pod) => this.#cluster.readScaleUp(pod)),
      ]);
    } catch (error) {
      // A job must go on even if its pods' Events cannot be read.
      this.#setup.log.warn(
        { job: name, namespace, cause: messageOf(error) },
        "could not read a pod's Events",
      );
    }
  }

  /** With what their Events have added. */
  #podsOf(uid: string): readonly Pod[] {
    const pods = this.#cluster.podsOf(uid);
    const notes = this.#notes.get(uid);
    return notes ? notes.scaleUps.explain(notes.slowStarts.explain(pods)) : pods;
  }

  #decide(job: Job, notes: Notes): Decision {
    const nowMs = this.#clock.now();
    if (notes.checked?.generation !== job.generation && !isFinished(job.status.phase)) {
      notes.checked = { generation: job.generation, problem: this.#cluster.problemWith(job.spec) };
    }
    this.#arbiter.enter(job);
    const facts: Facts = {
      job,
      problem: notes.checked?.problem,
      pods: this.#podsOf(job.uid),
      heard: notes.mailbox.latest,
      refusals: notes.refusals,
      admission: this.#arbiter.admissionOf(job.uid, nowMs),
      neighbour: (name) => this.#index.neighbourOf(job, name),
      isAwaited: this.#index.isAwaited(job) || (this.#setup.schedules?.awaits(job) ?? false),
      policy: this.#setup.policy,
      leaderSinceMs: present(this.#leaderSinceMs, "the start of the term"),
      nowMs,
    };
    const decision = reconcile(facts);
    this.#setup.onDecision?.(facts, decision);
    this.#arbiter.propose(job, decision.status);
    return decision;
  }

  async #carryOut(job: Job, decision: Decision, notes: Notes): Promise<number> {
    notes.mailbox.post(decision.notice);
    if (decision.notice.state !== "active") notes.refusals.clear();
    const removals = decision.remove.slice(0, PODS_PER_PASS);
    await Promise.all(removals.map(({ pod, force }) => this.#cluster.deletePod(pod, force)));
    const wasRefused = await this.#createPods(job, decision.create, notes);
    if (decision.deleteJob) await this.#cluster.deleteJob(job);
    // Each pod that came or went has woken the job again through the cache, but a refusal has not.
    if (wasRefused) return this.#clock.now();
    return Math.min(decision.wakeAtMs, notes.slowStarts.nextLookAtMs, notes.scaleUps.nextLookAtMs);
  }

  /** Returns whether any order was refused. Trials are ordered only once, so none is left for a later pass. */
  async #createPods(job: Job, orders: readonly PodOrder[], notes: Notes): Promise<boolean> {
    const refused = new Set<PoolKey>();
    let pods = 0;
    for (const order of orders) {
      if (pods === PODS_PER_PASS) break;
      if (refused.has(poolKey(order))) continue;
      if (!order.isTrial) pods++;
      if (await this.#createPod(job, order, notes)) continue;
      refused.add(poolKey(order));
      if (order.role === "appmaster") break;
    }
    return refused.size > 0;
  }

  async #createPod(job: Job, order: PodOrder, { mailbox, refusals }: Notes): Promise<boolean> {
    try {
      await this.#cluster.createPod(job, order, mailbox.latest?.state.avoidNodes ?? []);
      refusals.delete(poolKey(order));
      return true;
    } catch (error) {
      refusals.set(poolKey(order), {
        ...this.#cluster.refusalOf(error, job, order),
        atMs: this.#clock.now(),
      });
      return false;
    }
  }

  /** The garbage collector would remove the pods too, unless the job was deleted with `--cascade=orphan`. */
  async #forget(uid: string): Promise<number> {
    this.#notes.get(uid)?.mailbox.post({ state: "over" });
    if (!this.#cluster.jobs.has(uid)) this.#notes.delete(uid);
    this.#arbiter.forget(uid);
    const pods = this.#cluster.podsOf(uid).filter((pod) => !isLeaving(pod));
    await Promise.all(pods.slice(0, PODS_PER_PASS).map((pod) => this.#cluster.deletePod(pod, false)));
    return NEVER;
  }

  #notesOn(uid: string): Notes {
    const notes = this.#notes.get(uid) ?? {
      mailbox: new Mailbox(),
      events: new EventRecorder(this.#setup),
      jobReports: new JobReportKeeper(this.#setup),
      refusals: new Map(),
      slowStarts: new SlowStarts(),
      scaleUps: new ScaleUps(this.#comingNodes),
    };
    this.#notes.set(uid, notes);
    return notes;
  }
}
