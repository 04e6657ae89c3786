import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Clock, Timer } from "../../platform/clock.ts";
import type { Logger } from "../../platform/logger.ts";
import type { GroupConfig, JobConfig } from "../../platform/protocol/config.ts";
import type { MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { PermitRequest } from "../../platform/protocol/permits.ts";
import type { AttemptRef, TaskFailure } from "../../platform/protocol/task.ts";
import { taskName } from "../../platform/task-names.ts";
import { describeFailure } from "../attempt/describe-failure.ts";
import { draftOf } from "../checkpoint/draft.ts";
import type { FromChild } from "../child/messages.ts";
import type { ServedOutput } from "../shuffle/server.ts";
import { Child } from "./child.ts";
import type { ExecutorListener, Launch } from "./executor.ts";
import { hangCause } from "./exit-cause.ts";
import { LogEnd } from "./log-end.ts";
import type { MemoryBudget } from "./memory-budget.ts";
import { writeModules } from "./module-files.ts";

const MAX_TIMER_MS = 2 ** 31 - 1;
const BOOT_MS = 30_000;
/** A task may print a line for each record, so its log is passed on no more often than this. */
const LOG_MS = 100;

export interface SlotSetup {
  pod: string;
  scratch: string;
  token: string;
  /** What each finished attempt leaves for later tasks is added here, for the server. */
  outputs: Map<string, ServedOutput>;
  /** It times the progress of attempts, so it must stand still while the machine does. */
  clock: Clock;
  log: Logger;
  listener: ExecutorListener;
}

interface Current {
  launch: Launch;
  attempt: AttemptRef;
  printed: LogEnd;
  timeout: Timer | undefined;
  /** Set while lines wait to be passed on. */
  logTimer?: Timer | undefined;
}

export function outputsFolderIn(scratch: string): string {
  return join(scratch, "outputs");
}

/** Runs one attempt at a time in a child, and watches its progress. */
export class Slot {
  readonly #setup: SlotSetup;
  readonly #budget: MemoryBudget;
  #attemptLog: Logger;
  #child: Child;
  /** The plan and the group whose settings the child has. */
  #childKnows: { planId?: string; group?: string } = {};
  /** The step and round whose values of `ctx.shared` the child holds, if it holds any. */
  #sharedBy: GroupConfig["step"] | undefined;
  #current: Current | undefined;

  constructor(setup: SlotSetup, budget: MemoryBudget) {
    this.#setup = setup;
    this.#budget = budget;
    this.#attemptLog = setup.log;
    this.#child = this.#spawn();
  }

  /** The id of the attempt that it runs. */
  get attempt(): string | undefined {
    return this.#current?.attempt.id;
  }

  hasBudget({ heapBytes, shuffleBytes }: MemoryBudget): boolean {
    return heapBytes === this.#budget.heapBytes && shuffleBytes === this.#budget.shuffleBytes;
  }

  start(launch: Launch): void {
    const { job, group, assignment } = launch;
    const { attempt } = assignment;
    this.#attemptLog = this.#setup.log.child({
      task: taskName(attempt.stage, attempt.index),
      attempt: attempt.id,
    });
    this.#attemptLog.info(`${nounOf(attempt)} started`);
    const timeoutMs = group.progressTimeoutMs[attempt.role];
    const hung = { message: hangCause(attempt.role, group) };
    const current: Current = { launch, attempt, printed: new LogEnd(), timeout: undefined };
    const allow = (waitMs: number): void => {
      if (timeoutMs === 0) return;
      current.timeout?.cancel();
      current.timeout = this.#setup.clock.after(Math.min(waitMs, MAX_TIMER_MS), () => this.#fail(hung));
    };
    this.#current = current;
    // The time that a child takes to boot is not the task's. It reports progress as soon as it begins.
    allow(timeoutMs + BOOT_MS);

    try {
      this.#prepareChild(job, group);
    } catch (error) {
      // As on a full disk. The worker lives on, to serve the outputs that it has.
      this.#fail(describeFailure(error, [], undefined));
      return;
    }
    this.#child.listener = {
      onMessage: (message) => this.#onMessage(current, message),
      onExit: (message) => this.#fail({ message }),
      onProgress: (fraction) => {
        allow(timeoutMs);
        if (fraction >= 0 && fraction <= 1) this.#setup.listener.onChange(attempt.id, { fraction });
      },
    };
    const news = this.#childKnows.group === attempt.group ? undefined : group;
    this.#childKnows.group = attempt.group;
    this.#child.send({ type: "run", assignment, group: news, folder: this.#folderOf(attempt) });
  }

  announce(outputs: MapOutput[]): void {
    this.#child.send({ type: "catalog", outputs });
  }

  /** Stops the running attempt, if there is one, and reports nothing. */
  kill(): void {
    if (!this.#current) return;
    this.#attemptLog.info(`${nounOf(this.#current.attempt)} killed`);
    this.#end(this.#current, { keepChild: false, keepOutput: false });
  }

  close(): Promise<void> {
    this.#current?.timeout?.cancel();
    this.#current?.logTimer?.cancel();
    return this.#child.kill();
  }

  #prepareChild(job: JobConfig, { step }: GroupConfig): void {
    const { scratch, token, pod } = this.#setup;
    if (!this.#child.isAlive || !isDeepStrictEqual(this.#sharedBy ?? step, step)) {
      this.#sharedBy = undefined;
      void this.#child.kill();
      this.#child = this.#spawn();
      this.#childKnows = {};
    }
    if (this.#childKnows.planId === job.planId) return;
    writeModules(scratch, job.modules);
    const { shuffleBytes } = this.#budget;
    this.#child.send({
      type: "settings",
      job,
      token,
      pod,
      shuffleBytes,
      scratch,
      outputsFolder: outputsFolderIn(scratch),
    });
    this.#childKnows = { planId: job.planId };
  }

  #spawn(): Child {
    return new Child({
      heapBytes: this.#budget.heapBytes,
      tmpFolder: join(this.#setup.scratch, "tmp"),
      onConsole: (line, stream) => {
        this.#attemptLog.info({ stream }, line);
        if (this.#current) this.#notePrinted(this.#current, line);
      },
    });
  }

  #notePrinted(current: Current, line: string): void {
    current.printed.add(line);
    current.logTimer ??= this.#setup.clock.after(LOG_MS, () => {
      current.logTimer = undefined;
      this.#setup.listener.onChange(current.attempt.id, { log: current.printed.text });
    });
  }

  #onMessage(current: Current, message: FromChild): void {
    if (message.type === "failed") this.#fail(message.failure);
    else if (message.type === "succeeded") this.#succeed(current, message);
    else if (message.type === "askPermits") void this.#passPermits(current, message.request);
    else if (message.type === "intake")
      this.#setup.listener.onChange(current.attempt.id, { intake: message.intake });
    else if (message.type === "storageWait")
      this.#setup.listener.onStorageWait(current.attempt.id, message.wait);
    // JSON has no undefined, so trouble that has passed arrives as no field at all.
    else this.#setup.listener.onChange(current.attempt.id, { trouble: undefined, ...message.fetching });
  }

  async #passPermits(current: Current, request: PermitRequest): Promise<void> {
    const isWanted = (): boolean => this.#current === current;
    const permits = await this.#setup.listener.askPermits(request, isWanted);
    if (permits && isWanted()) this.#child.send({ type: "permits", permits });
  }

  #succeed(
    current: Current,
    { result, isReusable, holdsShared }: Extract<FromChild, { type: "succeeded" }>,
  ): void {
    const { attempt, launch, printed } = current;
    const { reducers, writesOutput, question } = launch.group;
    const isShuffled = attempt.role === "map" && reducers > 0;
    const isHeld = question === undefined && (isShuffled || !writesOutput);
    if (isHeld)
      this.#setup.outputs.set(attempt.id, {
        path: this.#outputOf(attempt),
        partitions: isShuffled ? reducers : undefined,
      });
    if (holdsShared) this.#sharedBy = launch.group.step;
    this.#attemptLog.info(`${nounOf(attempt)} succeeded`);
    this.#end(current, { keepChild: isReusable, keepOutput: true });
    this.#setup.listener.onOutcome({ attempt, result, isHeld, log: printed.text });
  }

  #fail(failure: TaskFailure): void {
    if (!this.#current) return;
    const { attempt, printed } = this.#current;
    this.#attemptLog.warn({ cause: failure.message }, `${nounOf(attempt)} failed`);
    this.#end(this.#current, { keepChild: false, keepOutput: false });
    this.#setup.listener.onOutcome({ attempt, failure, log: printed.text });
  }

  #end({ attempt, timeout, logTimer }: Current, keep: { keepChild: boolean; keepOutput: boolean }): void {
    timeout?.cancel();
    logTimer?.cancel();
    this.#current = undefined;
    this.#child.listener = undefined;
    const stopped = keep.keepChild ? undefined : this.#child.kill();
    const paths = keep.keepOutput
      ? [this.#folderOf(attempt)]
      : [
          this.#folderOf(attempt),
          this.#outputOf(attempt),
          draftOf(outputsFolderIn(this.#setup.scratch), attempt.id).folder,
        ];
    Promise.resolve(stopped)
      .then(() => Promise.all(paths.map((path) => rm(path, { recursive: true, force: true }))))
      .catch((error: unknown) => this.#setup.log.warn({ err: error }, "could not remove an attempt's files"));
  }

  #folderOf(attempt: AttemptRef): string {
    return join(this.#setup.scratch, attempt.id);
  }

  #outputOf(attempt: AttemptRef): string {
    return join(outputsFolderIn(this.#setup.scratch), attempt.id);
  }
}

function nounOf({ isRestore }: AttemptRef): string {
  return isRestore ? "restore" : "attempt";
}
