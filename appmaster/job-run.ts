import { failureOf, type JobFailure } from "../api/job-error.ts";
import type { Logger } from "../api/log.ts";
import type { JobState, Progress, View } from "../api/protocol/control.ts";
import type { Heartbeat, HeartbeatReply, Orders } from "../api/protocol/heartbeat.ts";
import type { StagedPart } from "../api/protocol/task.ts";
import type { JobSpec } from "../api/spec.ts";
import type { StorageResolver } from "../storage/storage.ts";
import type { Effect, Event } from "./core/events.ts";
import { JobMachine, TICK_MS } from "./core/machine.ts";
import { commit } from "./output/commit.ts";
import { findCommitOf } from "./output/commit-record.ts";
import { finishCommit } from "./output/finish-commit.ts";
import { Journal, readJournals } from "./output/journal.ts";
import { Output } from "./output/layout.ts";
import { persist } from "./output/persist.ts";
import { discardStaging, openStaging } from "./output/staging.ts";
import { checkUnchanged } from "./planning/inputs.ts";
import { makePlan } from "./planning/make-plan.ts";
import { type Plan, piecesOf, setupOf } from "./planning/plan.ts";
import { withSideFiles } from "./planning/snapshot.ts";
import { withDeadlines } from "./storage-deadlines.ts";

export interface RunSetup {
  jobUid: string;
  epoch: number;
  spec: JobSpec;
  view: View;
  storageFor: StorageResolver;
  log: Logger;
  /** The operator should hear the state now. */
  onNews(): void;
}

interface HeldRequest {
  heartbeat: Heartbeat;
  resolve(reply: HeartbeatReply): void;
}

/** The shell around the core: it gives it a clock, and carries out its effects on the network and the storage. */
export class JobRun {
  readonly #setup: RunSetup;
  readonly #output: Output;
  readonly #journal: Journal;
  readonly #requests = new Map<number, HeldRequest>();
  #nextRequestId = 0;
  #view: View;
  #plan: Plan | undefined;
  #machine: JobMachine | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #started: Promise<void> = Promise.resolve();
  /** The storage work so far. Each piece waits for the one before it. */
  #work: Promise<void> = Promise.resolve();
  #ending: JobState | undefined;

  constructor(setup: RunSetup) {
    const { path } = setup.spec.output;
    this.#setup = { ...setup, storageFor: (...place) => withDeadlines(setup.storageFor(...place)) };
    this.#view = setup.view;
    this.#output = new Output(this.#setup.storageFor(path), path);
    this.#journal = new Journal(this.#output, setup.jobUid, setup.epoch, (error) => this.#abort(error));
  }

  get state(): JobState {
    return this.#ending ?? this.#machine?.state ?? { stage: "planning" };
  }

  start(): void {
    this.#queue(() => this.#begin());
    this.#started = this.#work;
  }

  onView(view: View): void {
    this.#view = view;
    this.#step({ type: "view", view });
  }

  async onHeartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    await this.#started;
    if (!this.#machine) return {};
    return new Promise((resolve) => {
      const requestId = this.#nextRequestId++;
      this.#requests.set(requestId, { heartbeat, resolve });
      this.#step({ type: "heartbeat", requestId, heartbeat });
    });
  }

  /** Ends the work in hand. If the job is over, its staging goes too; otherwise a successor will want it. */
  async stop(isJobOver: boolean): Promise<void> {
    const { jobUid, epoch } = this.#setup;
    await this.#started;
    clearInterval(this.#ticker);
    this.#machine = undefined;
    await this.#work;
    await this.#journal.flush().catch(() => {});
    if (!isJobOver || this.#ending?.stage === "succeeded" || (await this.#finishOwnCommit())) return;
    // Another AppMaster of this job may be about to commit what is staged.
    const hasSuccessor = await this.#output.storage.stat(this.#output.staging(jobUid, epoch + 1));
    if (hasSuccessor || this.#view.commit === "inherited") return;
    await persist(() => discardStaging(this.#output, jobUid, this.#plan?.madeOutput ?? false));
  }

  async #begin(): Promise<void> {
    const { jobUid, epoch, spec, storageFor } = this.#setup;
    if (await this.#finishOwnCommit()) return;
    const output = this.#output;
    const newPlan = async (): Promise<Plan> =>
      withSideFiles(await makePlan(spec, output, storageFor), spec.files, { output, jobUid, storageFor });
    const plan = await persist(() => openStaging(output, jobUid, epoch, newPlan));
    this.#plan = plan;
    const machine = new JobMachine(setupOf(plan, spec, epoch));
    for await (const entry of readJournals(this.#output, jobUid, epoch))
      machine.step({ type: "replay", entry }, now());
    this.#setup.log.info({ maps: plan.config.maps, reducers: plan.config.reducers }, "planned");
    this.#machine = machine;
    this.#step({ type: "view", view: this.#view });
    this.#ticker = setInterval(() => this.#step({ type: "tick" }), TICK_MS);
  }

  #step(event: Event): void {
    for (const effect of this.#machine?.step(event, now()) ?? []) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    switch (effect.type) {
      case "reply":
        this.#reply(effect.requestId, effect.orders);
        break;
      case "journal":
        this.#journal.append(effect.entry);
        break;
      case "report":
        this.#setup.onNews();
        break;
      case "seal":
        this.#queue(() => this.#seal());
        break;
      case "commit":
        this.#queue(() => this.#commit(effect.parts));
        break;
      case "fail":
        this.#queue(() => this.#fail(effect.failure));
        break;
      case "note":
        this.#setup.log.info(effect.message);
        break;
    }
  }

  #reply(requestId: number, orders: Orders | undefined): void {
    const request = this.#requests.get(requestId);
    this.#requests.delete(requestId);
    const plan = this.#plan;
    if (!request || !orders || !plan) return void request?.resolve({});
    const { attempt } = orders;
    const { running, planId } = request.heartbeat;
    const isNew = attempt !== undefined && attempt.id !== running?.attempt.id;
    const assignment = isNew
      ? {
          attempt,
          pieces: attempt.role === "map" ? piecesOf(plan, attempt.index) : [],
          stagingPath: this.#output.staging(this.#setup.jobUid, this.#setup.epoch, attempt.id),
        }
      : undefined;
    request.resolve({ orders, assignment, config: planId === orders.planId ? undefined : plan.config });
  }

  async #seal(): Promise<void> {
    await this.#journal.flush();
    // Once a commit was allowed, the input has passed this check.
    const files = this.#view.commit === "withheld" ? (this.#plan?.files ?? []) : [];
    await persist(() => checkUnchanged(files, this.#setup.storageFor));
    this.#step({ type: "sealed" });
  }

  async #commit(parts: StagedPart[]): Promise<void> {
    const { jobUid, spec } = this.#setup;
    if (!this.#plan || !this.#machine) return;
    const { baseCommit } = this.#plan;
    const request = {
      jobUid,
      baseCommit,
      overwrite: spec.output.overwrite ?? false,
      parts,
      progress: this.#machine.progress,
    };
    this.#succeed((await persist(() => commit(this.#output, request))).progress);
  }

  /** Returns whether this job has a commit record, which then decides how it ends. */
  async #finishOwnCommit(): Promise<boolean> {
    if (this.#view.commit === "withheld") return false;
    const record = await persist(() => findCommitOf(this.#output, this.#setup.jobUid));
    if (!record) return false;
    await persist(() => finishCommit(this.#output, record));
    this.#succeed(record.progress);
    return true;
  }

  #succeed(progress: Progress): void {
    this.#setup.log.info("committed");
    this.#end({ stage: "succeeded", pods: [], progress });
  }

  async #fail(failure: JobFailure): Promise<void> {
    // A predecessor's commit takes the staging away, which looks like a failure from here.
    if (this.#ending || (await this.#finishOwnCommit().catch(() => false))) return;
    this.#setup.log.error({ reason: failure.reason }, failure.message);
    this.#end({ stage: "failed", pods: [], progress: this.#machine?.progress, failure });
  }

  #end(state: JobState): void {
    this.#ending = state;
    this.#setup.onNews();
  }

  #abort(error: unknown): void {
    const failure = failureOf(error);
    if (this.#machine) this.#step({ type: "abort", failure });
    else this.#queue(() => this.#fail(failure));
  }

  #queue(work: () => Promise<void>): void {
    this.#work = this.#work.then(work).catch((error: unknown) => this.#abort(error));
  }
}

function now(): number {
  return Math.round(performance.now());
}
