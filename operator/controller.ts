import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../api/job-error.ts";
import type { PodRole } from "../api/names.ts";
import { isFinished, type JobStatus } from "../api/status.ts";
import { Mailbox } from "../platform/control/mailbox.ts";
import type { KubeClient } from "../platform/kube/client.ts";
import type { Logger } from "../platform/log.ts";
import { ClusterState } from "./cluster-state.ts";
import { missingAppMaster } from "./core/appmaster.ts";
import type { Decision, Facts, Job } from "./core/model.ts";
import { reconcile } from "./core/reconcile.ts";
import { Announcer } from "./event-recorder.ts";
import { JobApi } from "./job-api.ts";
import { readRefusal } from "./kube/read-refusal.ts";
import type { Metrics } from "./metrics.ts";
import { problemWith } from "./pods/check-job.ts";
import { ReportKeeper } from "./report-keeper.ts";
import type { Settings } from "./settings.ts";
import { Arbiter } from "./sharing/arbiter.ts";
import { SlowStarts } from "./slow-starts.ts";
import { WorkQueue } from "./work-queue.ts";

const REVIEW_MS = 1000;
/** A job that wants thousands of pods gets them in rounds, between which other jobs have their turn. */
const CALLS_PER_ROUND = 25;
const NEVER = Number.POSITIVE_INFINITY;

export interface ControllerSetup {
  client: KubeClient;
  settings: Settings;
  signingKey: string;
  metrics: Metrics;
  log: Logger;
}

/** What the leader knows of a job beyond the cluster's objects. Losing it costs nothing but a moment. */
interface Notes {
  mailbox: Mailbox;
  announcer: Announcer;
  reports: ReportKeeper;
  refusals: Facts["refusals"];
  slowStarts: SlowStarts;
  checked?: { generation: number; problem: string | undefined };
}

/** One term of leadership: the shell that gathers each job's facts, and carries out what the reconciler decides. */
export class Controller {
  readonly #setup: ControllerSetup;
  readonly #state: ClusterState;
  readonly #api: JobApi;
  readonly #arbiter: Arbiter;
  readonly #queue: WorkQueue;
  readonly #notes = new Map<string, Notes>();
  #leaderSinceMs: number | undefined;

  constructor(setup: ControllerSetup) {
    const { client, settings, metrics, log } = setup;
    this.#setup = setup;
    this.#state = new ClusterState(client, settings.namespaces, log, (uid) => this.wake(uid));
    this.#api = new JobApi(client, this.#state);
    this.#arbiter = new Arbiter(settings.caps, {
      podsOf: (uid) => this.#state.podsOf(uid),
      priorityOf: (job) => this.#state.priorityOf(job),
      onTurnChange: (uid) => this.#queue.add(uid),
    });
    this.#queue = new WorkQueue(
      (uid) => metrics.timeReconcile(() => this.#handle(uid)),
      (uid, error) =>
        log.warn({ job: this.#state.jobs.get(uid)?.name, cause: messageOf(error) }, "will try again"),
    );
  }

  get isReady(): boolean {
    return this.#leaderSinceMs !== undefined;
  }

  get jobs(): Iterable<Job> {
    return this.#state.jobs.values();
  }

  async run(term: AbortSignal): Promise<void> {
    await this.#state.start(term);
    if (term.aborted) return;
    this.#leaderSinceMs = Date.now();
    for (const job of this.jobs) this.#arbiter.enter(job);
    const review = setInterval(() => this.#arbiter.review(Date.now()), REVIEW_MS);
    this.#queue.start();
    term.addEventListener("abort", () => {
      clearInterval(review);
      this.#queue.stop();
    });
  }

  wake(jobUid: string): void {
    const job = this.#state.jobs.get(jobUid);
    // Entered at once, so that of jobs which arrive together the most senior starts first.
    if (job && !this.#arbiter.knows(jobUid)) this.#arbiter.enter(job);
    this.#queue.add(jobUid);
  }

  mailbox(jobUid: string): Mailbox {
    if (this.#state.jobs.has(jobUid)) return this.#notesOn(jobUid).mailbox;
    const closed = new Mailbox();
    closed.post({ state: "over" });
    return closed;
  }

  async #handle(uid: string): Promise<number> {
    const cached = this.#state.jobs.get(uid);
    const missing = cached && missingAppMaster(cached, this.#state.podsOf(uid));
    if (missing) await this.#api.readPod(cached, missing);
    if (cached) await this.#lookAtSlowStarts(cached);
    const job = this.#state.jobs.get(uid);
    if (!job || job.isDeleted) return this.#forget(uid);

    const notes = this.#notesOn(uid);
    notes.announcer.settle(job);
    const decision = this.#decide(job, notes);
    // As the API server would give it back, without the fields that are undefined.
    const status: JobStatus = JSON.parse(JSON.stringify(decision.status));
    const change = { job, status, events: decision.events };
    if (!isDeepStrictEqual(status, job.status)) {
      const isWritten = await this.#api.writeStatus(job, status).catch((error: unknown) => {
        notes.announcer.doubt(change);
        throw error;
      });
      if (!isWritten) return Date.now() + REVIEW_MS;
    }
    notes.announcer.announce(change);
    notes.reports.update(job, { ...job, status }, notes.mailbox.takeHistory());
    return this.#carryOut({ ...job, status }, decision, notes);
  }

  /** A job must go on even if its pods' Events cannot be read. */
  async #lookAtSlowStarts({ uid, name, namespace }: Job): Promise<void> {
    await this.#notesOn(uid)
      .slowStarts.look(this.#state.podsOf(uid), Date.now(), (pod) => this.#api.readObstacle(pod))
      .catch((error: unknown) => {
        this.#setup.log.warn(
          { job: name, namespace, cause: messageOf(error) },
          "could not read a pod's Events",
        );
      });
  }

  #decide(job: Job, notes: Notes): Decision {
    const { settings } = this.#setup;
    const nowMs = Date.now();
    if (notes.checked?.generation !== job.generation && !isFinished(job.status.phase)) {
      notes.checked = { generation: job.generation, problem: problemWith(job.spec, settings.podTemplate) };
    }
    this.#arbiter.enter(job);
    const decision = reconcile({
      job,
      problem: notes.checked?.problem,
      pods: notes.slowStarts.explain(this.#state.podsOf(job.uid)),
      heard: notes.mailbox.latest,
      refusals: notes.refusals,
      turn: this.#arbiter.turnOf(job.uid, nowMs),
      image: settings.image,
      deadlines: settings.deadlines,
      leaderSinceMs: this.#leaderSinceMs ?? nowMs,
      nowMs,
    });
    this.#arbiter.propose(job, decision.status);
    return decision;
  }

  async #carryOut(job: Job, decision: Decision, notes: Notes): Promise<number> {
    notes.mailbox.post(decision.notice);
    if (decision.notice.state !== "active") notes.refusals = {};
    const removals = decision.remove.slice(0, CALLS_PER_ROUND);
    await Promise.all(removals.map(({ pod, force }) => this.#api.deletePod(pod, force)));
    const wasRefused = await this.#createPods(job, decision, notes);
    if (decision.deleteJob) await this.#api.deleteJob(job);
    // Each pod that came or went has woken the job again through the cache.
    return wasRefused ? Date.now() : Math.min(decision.wakeAtMs, notes.slowStarts.nextLookAtMs);
  }

  async #createPods(job: Job, { create }: Decision, notes: Notes): Promise<boolean> {
    const { settings, signingKey } = this.#setup;
    const context = { settings, signingKey, avoidNodes: notes.mailbox.latest?.report.state.avoidNodes ?? [] };
    const refused = new Set<PodRole>();
    for (const order of create.slice(0, CALLS_PER_ROUND)) {
      if (refused.has(order.role) || refused.has("appmaster")) continue;
      try {
        await this.#api.createPod(job, order, context);
        delete notes.refusals[order.role];
      } catch (error) {
        notes.refusals[order.role] = readRefusal(error, order.role, Date.now());
        refused.add(order.role);
      }
    }
    return refused.size > 0;
  }

  /** The garbage collector would remove the pods too, unless the job was deleted with `--cascade=orphan`. */
  async #forget(uid: string): Promise<number> {
    this.#notes.get(uid)?.mailbox.post({ state: "over" });
    if (!this.#state.jobs.has(uid)) this.#notes.delete(uid);
    this.#arbiter.forget(uid);
    const pods = this.#state.podsOf(uid).filter(({ goneByMs }) => goneByMs === undefined);
    await Promise.all(pods.slice(0, CALLS_PER_ROUND).map((pod) => this.#api.deletePod(pod, false)));
    return NEVER;
  }

  #notesOn(uid: string): Notes {
    const { client, metrics, log } = this.#setup;
    const notes = this.#notes.get(uid) ?? {
      mailbox: new Mailbox(),
      announcer: new Announcer({
        recordEvent: (...details) => this.#api.recordEvent(...details),
        observeChange: (job, status) => metrics.observeChange(job, status),
        log,
      }),
      reports: new ReportKeeper(client, log),
      refusals: {},
      slowStarts: new SlowStarts(),
    };
    this.#notes.set(uid, notes);
    return notes;
  }
}
