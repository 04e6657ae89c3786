import { failureOf, JobError, type JobFailure } from "../api/job-error.ts";
import type { Logger } from "../api/log.ts";
import type { JobState, Progress, View } from "../api/protocol/control.ts";
import type { Heartbeat, HeartbeatReply } from "../api/protocol/heartbeat.ts";
import type { StagedPart } from "../api/protocol/task.ts";
import type { JobSpec } from "../api/spec.ts";
import type { StorageResolver } from "../storage/storage.ts";
import type { Effect } from "./core/events.ts";
import { JobMachine } from "./core/machine.ts";
import { Dispatcher, now } from "./dispatcher.ts";
import { commit } from "./output/commit.ts";
import { findCommitOf } from "./output/commit-record.ts";
import { finishCommit } from "./output/finish-commit.ts";
import { Journal, readJournals } from "./output/journal.ts";
import { Output } from "./output/layout.ts";
import { persist } from "./output/persist.ts";
import { discardStaging, openStaging } from "./output/staging.ts";
import { checkUnchanged } from "./planning/inputs.ts";
import { makePlan } from "./planning/make-plan.ts";
import { type Plan, setupOf, workOf } from "./planning/plan.ts";
import { withSideFiles } from "./planning/snapshot.ts";
import { completePlan } from "./planning/surveys.ts";
import { withDeadlines } from "./storage-deadlines.ts";
import { Surveyor } from "./surveyor.ts";

const STOPPED = new JobError("TaskFailed", "The AppMaster was told to stop.");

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

/** The shell around the core: it plans the job, and carries out the core's effects on the storage. */
export class JobRun {
  readonly #setup: RunSetup;
  readonly #output: Output;
  readonly #journal: Journal;
  readonly #dispatcher: Dispatcher;
  readonly #surveyor: Surveyor;
  #plan: Plan | undefined;
  #machine: JobMachine | undefined;
  #started: Promise<void> = Promise.resolve();
  /** The storage work so far. Each piece waits for the one before it. */
  #work: Promise<void> = Promise.resolve();
  #ending: JobState | undefined;

  constructor(setup: RunSetup) {
    const { path } = setup.spec.output;
    this.#setup = { ...setup, storageFor: (...place) => withDeadlines(setup.storageFor(...place)) };
    this.#dispatcher = new Dispatcher(setup.view);
    this.#surveyor = new Surveyor({
      ...setup,
      dispatcher: this.#dispatcher,
      onNote: (note) => setup.log.info(note),
    });
    this.#output = new Output(this.#setup.storageFor(path), path);
    this.#journal = new Journal(this.#output, setup.jobUid, setup.epoch, (error) => this.#abort(error));
  }

  get state(): JobState {
    return this.#ending ?? this.#machine?.state ?? this.#surveyor.state ?? { stage: "planning" };
  }

  start(): void {
    this.#queue(() => this.#begin());
    this.#started = this.#work;
  }

  onView(view: View): void {
    this.#dispatcher.onView(view);
  }

  onHeartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    return this.#dispatcher.onHeartbeat(heartbeat);
  }

  /** Ends the work in hand. If the job is over, its staging goes too; otherwise a successor will want it. */
  async stop(isJobOver: boolean): Promise<void> {
    const { jobUid, epoch } = this.#setup;
    this.#surveyor.cancel(STOPPED);
    await this.#started;
    this.#dispatcher.close();
    this.#machine = undefined;
    await this.#work;
    await this.#journal.flush().catch(() => {});
    if (!isJobOver || this.#ending?.stage === "succeeded" || (await this.#finishOwnCommit())) return;
    // Another AppMaster of this job may be about to commit what is staged.
    const hasSuccessor = await this.#output.storage.stat(this.#output.staging(jobUid, epoch + 1));
    if (hasSuccessor || this.#dispatcher.view.commit === "inherited") return;
    await persist(() => discardStaging(this.#output, jobUid, this.#plan?.madeOutput ?? false));
  }

  async #begin(): Promise<void> {
    const { jobUid, epoch, spec } = this.#setup;
    if (await this.#finishOwnCommit()) return;
    const output = this.#output;
    const plan = await persist(() => openStaging(output, jobUid, epoch, () => this.#newPlan()));
    this.#plan = plan;
    const badRecordsPath = output.history(jobUid, "bad-records");
    const machine = new JobMachine({
      ...setupOf(plan, spec, epoch),
      badRecords: { max: plan.config.maxBadRecords, path: badRecordsPath },
      handover: this.#surveyor.handover,
    });
    for await (const entry of readJournals(output, jobUid, epoch))
      machine.step({ type: "replay", entry }, now());
    this.#setup.log.info({ maps: plan.config.maps, reducers: plan.config.reducers }, "planned");
    this.#machine = machine;
    this.#dispatcher.begin({
      machine,
      config: plan.config,
      assign: (attempt) => ({
        attempt,
        ...(attempt.role === "map" ? workOf(plan, attempt.index) : { pieces: [] }),
        stagingPath: output.staging(jobUid, epoch, attempt.id),
        badRecordsPath,
      }),
      perform: (effect) => this.#perform(effect),
    });
  }

  async #newPlan(): Promise<Plan> {
    const { jobUid, spec, storageFor } = this.#setup;
    const output = this.#output;
    const draft = await makePlan(spec, output, storageFor);
    // Kept already, since a survey that fails must also leave the output as the job found it.
    this.#plan = await withSideFiles(draft, spec.files, { output, jobUid, storageFor });
    return completePlan(this.#plan, (order) => this.#surveyor.run(order));
  }

  #perform(effect: Effect): void {
    switch (effect.type) {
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

  async #seal(): Promise<void> {
    await this.#journal.flush();
    // Once a commit was allowed, the input has passed this check.
    const files = this.#dispatcher.view.commit === "withheld" ? (this.#plan?.files ?? []) : [];
    await persist(() => checkUnchanged(files, this.#setup.storageFor));
    this.#dispatcher.step({ type: "sealed" });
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
    if (this.#dispatcher.view.commit === "withheld") return false;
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
    if (!this.#machine) this.#dispatcher.close();
    this.#setup.onNews();
  }

  #abort(error: unknown): void {
    if (error === STOPPED) return;
    const failure = failureOf(error);
    if (this.#machine) this.#dispatcher.step({ type: "abort", failure });
    else this.#queue(() => this.#fail(failure));
  }

  #queue(work: () => Promise<void>): void {
    this.#work = this.#work.then(work).catch((error: unknown) => this.#abort(error));
  }
}
