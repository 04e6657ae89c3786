import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import { DEFAULT_SORT_BUFFER_BYTES } from "../../api/defaults.ts";
import type { Logger } from "../../platform/log.ts";
import type { FetchTrouble, MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { Assignment, AttemptRef, JobConfig, Outcome } from "../../platform/protocol/task.ts";
import { describeFailure } from "../attempt/describe-failure.ts";
import type { FromChild } from "../child/messages.ts";
import type { ServedOutput } from "../shuffle/server.ts";
import { Child } from "./child.ts";
import { hangCause } from "./exit-cause.ts";
import { LogEnd } from "./log-end.ts";
import { memoryBudget } from "./memory-budget.ts";

const MAX_TIMER_MS = 2 ** 31 - 1;
const BOOT_MS = 30_000;

export interface RunnerListener {
  onProgress(fraction: number): void;
  onShuffle(trouble: FetchTrouble | undefined): void;
  onOutcome(outcome: Outcome): void;
}

export interface RunnerSetup {
  scratch: string;
  token: string;
  /** Each finished map's output is added here, for the shuffle server. */
  outputs: Map<string, ServedOutput>;
  log: Logger;
}

interface Current {
  attempt: AttemptRef;
  config: JobConfig;
  printed: LogEnd;
  timeout: NodeJS.Timeout | undefined;
}

/** Runs one attempt at a time in a child, watches its progress, and keeps the map outputs that come of it. */
export class Runner {
  readonly #outputs: Map<string, ServedOutput>;
  readonly #scratch: string;
  readonly #token: string;
  readonly #log: Logger;
  readonly #listener: RunnerListener;
  #attemptLog: Logger;
  #child: Child;
  /** The plan whose settings the child has. */
  #childPlanId: string | undefined;
  #current: Current | undefined;

  constructor({ scratch, token, outputs, log }: RunnerSetup, listener: RunnerListener) {
    this.#outputs = outputs;
    this.#scratch = scratch;
    this.#token = token;
    this.#log = log;
    this.#attemptLog = log;
    this.#listener = listener;
    for (const folder of ["outputs", "tmp"])
      mkdirSync(join(scratch, folder), { recursive: true, mode: 0o700 });
    // Started now, so that it boots while the worker looks for its AppMaster.
    this.#child = this.#spawn(memoryBudget(memoryLimit(), DEFAULT_SORT_BUFFER_BYTES).heapBytes);
  }

  start(config: JobConfig, assignment: Assignment): void {
    const { attempt } = assignment;
    this.#attemptLog = this.#log.child({ task: `${attempt.role}-${attempt.index}`, attempt: attempt.id });
    this.#attemptLog.info("attempt started");
    const timeoutMs = config.progressTimeoutMs[attempt.role];
    const hung = hangCause(attempt.role, timeoutMs);
    const current: Current = { attempt, config, printed: new LogEnd(), timeout: undefined };
    const allow = (waitMs: number): void => {
      clearTimeout(current.timeout);
      if (timeoutMs > 0) current.timeout = setTimeout(() => this.#fail(hung), Math.min(waitMs, MAX_TIMER_MS));
    };
    this.#current = current;
    // The time that a child takes to boot is not the task's. It reports progress as soon as it begins.
    allow(timeoutMs + BOOT_MS);

    let child: Child;
    try {
      child = this.#childFor(config);
    } catch (error) {
      // As on a full disk. The worker lives on, to serve the outputs that it has.
      this.#fail(describeFailure(error, undefined, undefined).message);
      return;
    }
    child.listener = {
      onMessage: (message) => this.#onMessage(message),
      onExit: (cause) => this.#fail(cause),
      onProgress: (fraction) => {
        allow(timeoutMs);
        if (fraction >= 0 && fraction <= 1) this.#listener.onProgress(fraction);
      },
    };
    child.send({
      type: "run",
      assignment,
      folder: this.#folderOf(attempt),
      outputPath: this.#outputOf(attempt),
    });
  }

  announce(outputs: MapOutput[]): void {
    if (outputs.length > 0) this.#child.send({ type: "catalog", outputs });
  }

  /** Stops the running attempt, if there is one, and reports nothing. */
  kill(): void {
    if (!this.#current) return;
    this.#attemptLog.info("attempt killed");
    this.#end(this.#current, { keepChild: false, keepOutput: false });
  }

  async close(): Promise<void> {
    clearTimeout(this.#current?.timeout);
    await this.#child.kill();
    rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  #childFor(config: JobConfig): Child {
    const { shuffleBytes, heapBytes } = memoryBudget(memoryLimit(), config.sortBufferBytes);
    if (!this.#child.isAlive || this.#child.heapBytes !== heapBytes) {
      void this.#child.kill();
      this.#child = this.#spawn(heapBytes);
      this.#childPlanId = undefined;
    }
    if (this.#childPlanId !== config.planId) {
      const modulePath = join(this.#scratch, "module.mjs");
      if (config.module) writeFileSync(modulePath, config.module.code);
      this.#child.send({ type: "settings", config, token: this.#token, shuffleBytes, modulePath });
      this.#childPlanId = config.planId;
    }
    return this.#child;
  }

  #spawn(heapBytes: number | undefined): Child {
    return new Child({
      heapBytes,
      tmpFolder: join(this.#scratch, "tmp"),
      onConsole: (line, stream) => {
        this.#attemptLog.info({ stream }, line);
        this.#current?.printed.add(line);
      },
    });
  }

  #onMessage(message: FromChild): void {
    if (message.type === "shuffle") this.#listener.onShuffle(message.trouble);
    if (message.type === "failed") this.#fail(message.failure.message, message.failure.fatal);
    if (message.type !== "succeeded" || !this.#current) return;
    const { attempt, config, printed } = this.#current;
    const { result } = message;
    if (attempt.role === "map" && config.reducers > 0 && !config.survey) {
      this.#outputs.set(attempt.id, { path: this.#outputOf(attempt), partitions: config.reducers });
    }
    this.#attemptLog.info("attempt succeeded");
    this.#end(this.#current, { keepChild: message.isReusable, keepOutput: true });
    this.#listener.onOutcome({ attempt, result, log: printed.text });
  }

  #fail(message: string, fatal?: string): void {
    if (!this.#current) return;
    const { attempt, printed } = this.#current;
    this.#attemptLog.warn({ cause: message }, "attempt failed");
    this.#end(this.#current, { keepChild: false, keepOutput: false });
    this.#listener.onOutcome({ attempt, failure: { message, fatal }, log: printed.text });
  }

  #end({ attempt, timeout }: Current, keep: { keepChild: boolean; keepOutput: boolean }): void {
    clearTimeout(timeout);
    this.#current = undefined;
    this.#child.listener = undefined;
    const stopped = keep.keepChild ? undefined : this.#child.kill();
    const paths = keep.keepOutput
      ? [this.#folderOf(attempt)]
      : [this.#folderOf(attempt), this.#outputOf(attempt)];
    Promise.resolve(stopped)
      .then(() => Promise.all(paths.map((path) => rm(path, { recursive: true, force: true }))))
      .catch((error: unknown) => this.#log.warn({ err: error }, "could not remove an attempt's files"));
  }

  #folderOf(attempt: AttemptRef): string {
    return join(this.#scratch, attempt.id);
  }

  #outputOf(attempt: AttemptRef): string {
    return join(this.#scratch, "outputs", attempt.id);
  }
}

/** The container's memory limit. A cgroup without one reports zero or a huge number. */
function memoryLimit(): number | undefined {
  const limitBytes = process.constrainedMemory();
  return limitBytes > 0 && limitBytes < totalmem() ? limitBytes : undefined;
}
