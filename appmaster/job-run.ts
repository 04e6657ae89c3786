import { failureOf, JobError, type JobFailure } from "../api/job-error.ts";
import type { JobReport } from "../api/report.ts";
import type { JobSpec } from "../api/spec.ts";
import type { Phase } from "../api/status.ts";
import type { Logger } from "../platform/log.ts";
import type { JobState, Progress, View } from "../platform/protocol/control.ts";
import type { Heartbeat, HeartbeatReply } from "../platform/protocol/heartbeat.ts";
import type { StagedPart } from "../platform/protocol/task.ts";
import type { StorageResolver } from "../storage/storage.ts";
import type { Effect } from "./core/events.ts";
import { JobMachine } from "./core/machine.ts";
import { Dispatcher, now } from "./dispatcher.ts";
import { Journal, readJournals } from "./journal.ts";
import { commit } from "./output/commit.ts";
import { findCommitOf } from "./output/commit-record.ts";
import { finishCommit } from "./output/finish-commit.ts";
import { Output } from "./output/layout.ts";
import { persist } from "./output/persist.ts";
import { checkUnchanged } from "./planning/inputs.ts";
import { makePlan } from "./planning/make-plan.ts";
import { type Plan, setupOf, workOf } from "./planning/plan.ts";
import { withSideFiles } from "./planning/snapshot.ts";
import { completePlan } from "./planning/surveys.ts";
import { makeReport, saveReport } from "./reporting.ts";
import { discardStaging, openStaging } from "./staging.ts";
import { withDeadlines } from "./storage-deadlines.ts";
import { Surveyor } from "./surveyor.ts";

const STOPPED = new JobError("TaskFailed", "The AppMaster was told to stop.");

export interface RunSetup {
  jobName: string;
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
  #lastReport: JobReport | undefined;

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

  /** Nothing before the tasks begin, since a successor would have less to tell than its predecessor had. */
  get report(): JobReport | undefined {
    return this.#ending ? this.#lastReport : this.#machine && this.#makeReport("Running");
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

  /**
   * Ends the work in hand. If the job is over, its staging goes too; otherwise a successor will want it.
   * `failure` is why the job was failed from outside. One that was deleted or interrupted leaves no report.
   */
  async stop(isJobOver: boolean, failure?: JobFailure): Promise<void> {
    const { jobUid, epoch } = this.#setup;
    this.#surveyor.cancel(STOPPED);
    await this.#started;
    this.#dispatcher.close();
    // Made now, while there is a core to ask.
    const cutShort = failure && !this.#ending ? this.#makeReport("Failed", failure) : undefined;
    this.#machine = undefined;
    await this.#work;
    await this.#journal.flush().catch(() => {});
    if (!isJobOver || this.#ending?.stage === "succeeded" || (await this.#finishOwnCommit())) return;
    // Another AppMaster of this job may be about to commit what is staged.
    const hasSuccessor = await this.#output.storage.stat(this.#output.staging(jobUid, epoch + 1));
    if (hasSuccessor || this.#dispatcher.view.commit === "inherited") return;
    if (cutShort && !this.#ending) await saveReport(this.#output, cutShort, this.#setup.log);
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
      startedAtMs: plan.config.plannedAtMs - performance.timeOrigin,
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
        this.#setup.log.info(effect.about ?? {}, effect.message);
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
    await this.#succeed((await persist(() => commit(this.#output, request))).progress);
  }

  /** Returns whether this job has a commit record, which then decides how it ends. */
  async #finishOwnCommit(): Promise<boolean> {
    if (this.#dispatcher.view.commit === "withheld") return false;
    const record = await persist(() => findCommitOf(this.#output, this.#setup.jobUid));
    if (!record) return false;
    await persist(() => finishCommit(this.#output, record));
    await this.#succeed(record.progress);
    return true;
  }

  async #succeed(progress: Progress): Promise<void> {
    this.#setup.log.info("committed");
    const report = this.#makeReport("Succeeded", undefined, progress);
    await saveReport(this.#output, report, this.#setup.log);
    if (this.#machine) this.#lastReport = report;
    this.#end({ stage: "succeeded", pods: [], progress });
  }

  async #fail(failure: JobFailure): Promise<void> {
    // A predecessor's commit takes the staging away, which looks like a failure from here.
    if (this.#ending || (await this.#finishOwnCommit().catch(() => false))) return;
    this.#setup.log.error({ reason: failure.reason }, failure.message);
    if (this.#plan) this.#lastReport = this.#makeReport("Failed", failure);
    if (this.#lastReport) await saveReport(this.#output, this.#lastReport, this.#setup.log);
    this.#end({ stage: "failed", pods: [], progress: this.#machine?.progress, failure });
  }

  #makeReport(phase: Phase, failure?: JobFailure, progress = this.#machine?.progress): JobReport {
    const { jobName: name, jobUid: uid, spec } = this.#setup;
    const plan = this.#machine && this.#plan;
    const startedAtMs = plan?.config.plannedAtMs ?? Math.round(performance.timeOrigin);
    const chronicle = (this.#machine ?? this.#surveyor).chronicle;
    return makeReport({
      name,
      uid,
      spec,
      phase,
      failure,
      startedAtMs,
      nowMs: Date.now(),
      progress,
      chronicle,
      plan,
    });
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
