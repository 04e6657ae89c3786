import { failureOf, type JobFailure, messageOf } from "../api/job-error.ts";
import { clip } from "../api/limits.ts";
import type { JobReport } from "../api/report.ts";
import { checkpointPlaceOf } from "../api/spec/checkpoint.ts";
import type { Phase } from "../api/status.ts";
import { present } from "../platform/assert.ts";
import { atMost } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Owner } from "../platform/owner.ts";
import { type JobState, MAX_WARNINGS, type Progress, type View } from "../platform/protocol/control.ts";
import type { Heartbeat, HeartbeatReply } from "../platform/protocol/heartbeat.ts";
import type { StagedPart } from "../platform/protocol/task.ts";
import { longestOf, type StorageWait } from "../platform/storage-wait.ts";
import type { PodSurroundings } from "../platform/surroundings.ts";
import { CheckpointFolder } from "../storage/checkpoint-folder.ts";
import { patient } from "../storage/outage/patient.ts";
import { OutageWaiter } from "../storage/outage/waiter.ts";
import type { StorageResolver } from "../storage/storage.ts";
import { JobCheckpoint } from "./checkpoint.ts";
import type { Candidate } from "./core/events.ts";
import { JobMachine } from "./core/machine.ts";
import { Dispatcher, type StorageEffect } from "./dispatcher.ts";
import { setupOf, type Tenure } from "./job-setup.ts";
import { Journal } from "./journal.ts";
import { type CommitRequest, decideCommit } from "./output/commit.ts";
import { type CommitRecord, findCommitOf } from "./output/commit-record.ts";
import { clearStaging, publishCommit } from "./output/finish-commit.ts";
import { overwriteOf, refuseToReplaceInput } from "./output/inspect.ts";
import { Output } from "./output/layout.ts";
import { asJobError, withStorageRetry } from "./output/storage-errors.ts";
import type { Plan } from "./planner/plan.ts";
import { checkUnchanged } from "./preflight/inputs.ts";
import { makePlan } from "./preflight/make-plan.ts";
import { withSideFiles } from "./preflight/snapshot.ts";
import { makeReport } from "./reporting.ts";
import { saveReport } from "./save-report.ts";
import { copiesFolder, discardStaging, noteOwner, openStaging, removeCopies } from "./staging.ts";

/** A job whose output is whole waits no longer than this for its staging to go. */
const CLEARING_MS = 60_000;
/** How long an AppMaster that is stopping goes on trying a call. */
const LAST_TRIES_MS = 2000;

export interface RunSetup extends Tenure {
  jobName: string;
  until?: string | undefined;
  sampleRecords?: number | undefined;
  owner?: Owner | undefined;
  chart?: PodSurroundings | undefined;
  view: View;
  storageFor: StorageResolver;
  log: Log;
  /** The operator should hear the state now. */
  onNews(): void;
}

/** The shell around the core: it makes or finds the job's plan, and carries out the core's effects on the storage. */
export class JobRun {
  readonly #setup: RunSetup;
  readonly #output: Output;
  readonly #journal: Journal;
  readonly #checkpoint: JobCheckpoint | undefined;
  readonly #dispatcher: Dispatcher;
  readonly #waiter: OutageWaiter;
  readonly #startedAtMs: number;
  #storageWait: StorageWait | undefined;
  /** The output is whole, so nothing can fail the job any more. */
  #isPublished = false;
  #plan: Plan | undefined;
  #machine: JobMachine | undefined;
  #started: Promise<void> = Promise.resolve();
  /** The storage work so far. Each piece waits for the one before it. */
  #work: Promise<void> = Promise.resolve();
  #ending: JobState | undefined;
  #lastReport: JobReport | undefined;

  constructor(setup: RunSetup) {
    const { spec, jobUid, epoch, clock, view } = setup;
    const { path } = spec.output;
    this.#waiter = new OutageWaiter(clock, (wait) => {
      this.#storageWait = wait;
    });
    const storageFor: StorageResolver = (...place) =>
      patient(setup.storageFor(...place), this.#waiter, asJobError);
    this.#setup = { ...setup, storageFor };
    this.#startedAtMs = clock.now();
    this.#dispatcher = new Dispatcher(clock, view, (effect) => this.#perform(effect));
    this.#output = new Output(this.#setup.storageFor(path), path);
    const place = checkpointPlaceOf(spec);
    this.#checkpoint =
      place &&
      new JobCheckpoint({
        folder: new CheckpointFolder(storageFor(place.path), place.path),
        isKept: spec.checkpoint?.keep ?? false,
        output: this.#output,
        jobUid,
      });
    this.#journal = new Journal({
      output: this.#output,
      jobUid,
      epoch,
      clock,
      onError: (error) => this.#abort(error),
    });
  }

  get state(): JobState {
    if (this.#ending) return this.#ending;
    const state = this.#machine?.state ?? { stage: "planning" };
    if (this.#isPublished) return state;
    return { ...state, storageWait: longestOf([state.storageWait, this.#storageWait]) };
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
   * `failure` is why the job was failed from outside. One that was deleted leaves no report.
   */
  async stop(isJobOver: boolean, failure?: JobFailure): Promise<void> {
    const { jobUid, epoch } = this.#setup;
    this.#waiter.limitMs = LAST_TRIES_MS;
    await this.#started;
    this.#dispatcher.close();
    await this.#work;
    await this.#journal.flush().catch(() => {});
    if (!isJobOver || this.#ending?.stage === "succeeded" || (await this.#finishOwnCommit())) return;
    // Another AppMaster of this job may be about to commit what is staged.
    const hasSuccessor = await this.#output.storage.stat(this.#output.staging(jobUid, epoch + 1));
    if (hasSuccessor || this.#dispatcher.view.commit === "inherited") return;
    if (failure && !this.#ending)
      await saveReport(this.#output, this.#makeReport("Failed", failure), this.#setup);
    if (this.#plan) await this.#checkpoint?.removeIfEmpty().catch(() => {});
    await this.#retry(() => discardStaging(this.#output, jobUid, this.#plan?.madeOutput ?? false));
  }

  async #begin(): Promise<void> {
    const { jobUid, epoch, spec, clock, pace, log } = this.#setup;
    if (await this.#finishOwnCommit()) return;
    const output = this.#output;
    const plan = await this.#retry(() => openStaging(output, jobUid, epoch, () => this.#newPlan()));
    this.#plan = plan;
    await this.#retry(() => noteOwner(output, jobUid, this.#setup.owner));
    if (spec.steps) await this.#retry(() => output.storage.makeFolder(copiesFolder(output, jobUid)));
    const storedNames = await this.#retry(async () => this.#checkpoint?.open());
    const machine = new JobMachine(setupOf(plan, output, this.#setup, storedNames));
    for await (const entries of this.#journal.predecessors(machine.group ?? ""))
      for (const entry of entries) machine.step({ type: "replay", entry }, clock.elapsed());
    const { map, reduce } = machine.progress;
    log.info({ maps: map.total, reducers: reduce.total }, "planned");
    this.#machine = machine;
    this.#dispatcher.open(machine, pace.tickMs);
  }

  async #newPlan(): Promise<Plan> {
    const { jobUid, spec, storageFor, clock, until, sampleRecords, chart } = this.#setup;
    const output = this.#output;
    const draft = await makePlan({
      spec,
      output,
      storageFor,
      nowMs: clock.now(),
      until,
      sampleRecords,
      chart,
    });
    // Kept already, since a job that cannot store its plan must also leave the output as it found it.
    this.#plan = await withSideFiles(draft, spec.files, { output, jobUid, storageFor });
    return this.#plan;
  }

  #perform(effect: StorageEffect): void {
    const { log, jobUid, onNews } = this.#setup;
    switch (effect.type) {
      case "journal":
        this.#journal.append(effect.entry);
        break;
      case "update":
        onNews();
        break;
      case "removeCopies":
        // What is left goes with the staging.
        removeCopies(this.#output, jobUid, effect.stage).catch((error: unknown) =>
          log.warn({ cause: messageOf(error) }, "could not remove old copies"),
        );
        break;
      case "lookUp":
        this.#queue(() => this.#lookUp(effect.stage, effect.candidates));
        break;
      case "seal":
        this.#queue(() => this.#seal(effect.results));
        break;
      case "commit":
        this.#queue(() => this.#commit(effect.parts));
        break;
      case "fail":
        // After a bug of ours even the report may fail, and the job must end all the same.
        this.#queue(() =>
          this.#fail(effect.failure).catch(() => this.#end({ stage: "failed", failure: effect.failure })),
        );
        break;
      case "note":
        log.info(effect.about ?? {}, effect.message);
        break;
    }
  }

  async #lookUp(stage: string, candidates: Candidate[]): Promise<void> {
    for await (const event of present(this.#checkpoint, "the checkpoint").lookUp(stage, candidates)) {
      if (!this.#dispatcher.isOpen) return;
      this.#dispatcher.step(event);
    }
  }

  async #seal(storedResults: string[]): Promise<void> {
    await this.#journal.flush();
    await this.#retry(async () => this.#checkpoint?.noteUsed(storedResults));
    // Once a commit was allowed, the input has passed this check.
    if (this.#dispatcher.view.commit === "withheld")
      await this.#retry(() => checkUnchanged(present(this.#plan, "the plan").files, this.#setup.storageFor));
    this.#dispatcher.step({ type: "sealed" });
  }

  async #commit(parts: StagedPart[]): Promise<void> {
    const { jobUid, spec, storageFor } = this.#setup;
    const { baseCommit, files } = present(this.#plan, "the plan");
    const request: CommitRequest = {
      jobUid,
      baseCommit,
      overwrite: overwriteOf(spec.output),
      checkReplaced: (replaces) => refuseToReplaceInput(this.#output, replaces, files, storageFor),
      parts,
      format: { name: spec.output.format ?? "text", csv: spec.output.csv },
      progress: present(this.#machine, "the core").progress,
    };
    await this.#carryOut(await this.#retry(() => decideCommit(this.#output, request)));
  }

  /** Returns whether this job has a commit record, which then decides how it ends. */
  async #finishOwnCommit(): Promise<boolean> {
    if (this.#dispatcher.view.commit === "withheld") return false;
    const record = await this.#retry(() => findCommitOf(this.#output, this.#setup.jobUid));
    if (!record) return false;
    await this.#carryOut(record);
    return true;
  }

  async #carryOut(record: CommitRecord): Promise<void> {
    const { clock, log } = this.#setup;
    await this.#retry(() => publishCommit(this.#output, record));
    this.#isPublished = true;
    const clear = async (): Promise<void> => {
      await this.#checkpoint?.tidy();
      await clearStaging(this.#output, record);
    };
    const clearing = this.#retry(clear).then(
      () => true,
      (error: unknown) => log.warn({ cause: messageOf(error) }, "cannot remove the job's staging"),
    );
    const { progress } = record;
    if (await atMost(clock, CLEARING_MS, clearing)) return this.#succeed(progress);
    const warning = `The output is whole, but the job's staging could not be removed. Run: mapreduce clean ${this.#output.path}`;
    return this.#succeed({
      ...progress,
      warnings: [clip(warning), ...progress.warnings].slice(0, MAX_WARNINGS),
    });
  }

  async #succeed(progress: Progress): Promise<void> {
    this.#setup.log.info({}, "committed");
    const report = this.#makeReport("Succeeded", undefined, progress);
    await saveReport(this.#output, report, this.#setup);
    if (this.#machine) this.#lastReport = report;
    this.#end({ stage: "succeeded", pods: [], progress });
  }

  async #fail(failure: JobFailure): Promise<void> {
    if (this.#ending) return;
    // A predecessor's commit takes the staging away, which looks like a failure from here.
    const hasCommit = await this.#finishOwnCommit().catch(() => undefined);
    if (hasCommit) return;
    // Under leave that is only inherited, a predecessor may yet commit.
    const hasNoCommit = hasCommit === false && this.#dispatcher.view.commit === "granted";
    this.#setup.log.error({ reason: failure.reason }, failure.message);
    const report = this.#makeReport("Failed", failure);
    if (this.#plan) this.#lastReport = report;
    await saveReport(this.#output, report, this.#setup);
    this.#end({ stage: "failed", pods: [], progress: this.#machine?.state.progress, failure, hasNoCommit });
  }

  #makeReport(phase: Phase, failure?: JobFailure, progress = this.#machine?.state.progress): JobReport {
    const { jobName: name, jobUid: uid, spec, clock } = this.#setup;
    const startedAtMs = this.#plan?.config.plannedAtMs ?? this.#startedAtMs;
    const chronicle = this.#machine?.chronicle;
    return makeReport({
      name,
      uid,
      spec,
      phase,
      message: phase === "Running" ? this.#machine?.state.doing : undefined,
      failure,
      startedAtMs,
      nowMs: clock.now(),
      progress,
      chronicle,
    });
  }

  #end(state: JobState): void {
    this.#ending = state;
    if (!this.#machine) this.#dispatcher.close();
    this.#setup.onNews();
  }

  #abort(error: unknown): void {
    const failure = failureOf(error);
    if (this.#dispatcher.isOpen) this.#dispatcher.step({ type: "abort", failure });
    else this.#perform({ type: "fail", failure });
  }

  #queue(work: () => Promise<void>): void {
    this.#work = this.#work.then(work).catch((error: unknown) => this.#abort(error));
  }

  #retry<Result>(work: () => Promise<Result>): Promise<Result> {
    return withStorageRetry(this.#setup.clock, work);
  }
}
