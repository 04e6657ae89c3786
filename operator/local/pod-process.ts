import { type ChildProcess, spawn } from "node:child_process";
import { rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { type PodEnvironment, podVariables } from "../../platform/pod-environment.ts";
import { killGroup } from "../../platform/process-group.ts";
import { describeShortage } from "../../platform/shortage.ts";

export interface ProcessSetup {
  /** The script that has the `appmaster` and `worker` subcommands. */
  entry: string;
  command: "appmaster" | "worker";
  environment: PodEnvironment;
  env: Record<string, string>;
  onLog(line: string): void;
}

/** A process that stands in for a pod. */
export class PodProcess {
  readonly environment: PodEnvironment;
  /** Resolves, with how it ended, when the process and its scratch folder are gone. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;
  #isRunning = true;
  #killTimer: NodeJS.Timeout | undefined;

  constructor({ entry, command, environment, env, onLog }: ProcessSetup) {
    this.environment = environment;
    // It is detached, so that Ctrl-C reaches this command alone, which then stops the job in order.
    const child = spawn(process.execPath, [entry, command], {
      detached: true,
      env: { ...process.env, ...env, ...podVariables(environment) },
    });
    this.#process = child;
    let lastError = "";
    // Without descriptors to spare, a process gets neither an id nor its streams.
    if (child.pid !== undefined) {
      createInterface(child.stdout).on("line", onLog);
      createInterface(child.stderr).on("line", (line) => {
        if (/^\w*Error\b/.test(line)) lastError = `: ${line}`;
        onLog(line);
      });
    }
    const closed = new Promise<string>((resolve) => {
      child.once("error", (error) =>
        resolve(`could not start: ${describeShortage(error, "local") ?? error.message}`),
      );
      child.once("close", (code, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with code ${code}${lastError}`),
      );
    });
    this.ended = closed.then(async (how) => {
      this.#isRunning = false;
      clearTimeout(this.#killTimer);
      await rm(environment.scratch, { recursive: true, force: true, maxRetries: 5 });
      // It goes into a sentence, which brings its own full stop.
      return how.replace(/\.$/, "");
    });
  }

  get hasExitedCleanly(): boolean {
    return this.#process.exitCode === 0;
  }

  /** Asks the process to stop, and kills it if it does not. */
  stop(graceMs: number): void {
    if (!this.#isRunning) return;
    killGroup(this.#process.pid, "SIGTERM");
    clearTimeout(this.#killTimer);
    this.#killTimer = setTimeout(() => killGroup(this.#process.pid), graceMs);
  }
}
