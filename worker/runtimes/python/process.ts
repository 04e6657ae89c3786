/**
 * The `python3` that runs a module, and the two pipes to it. They block, as a module's own code would. So the engine can call
 * Python in the middle of its work, and a pipe that is full holds the faster side back.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { AttemptError, codeOf, JobError } from "../../../api/job-error.ts";
import { ownLauncher } from "../../../platform/shortage.ts";

const STARTER = fileURLToPath(new URL("./python/start_worker.py", import.meta.url));
const READY_FD = 3;
/** The length of what follows, and whether that is records or a message. */
const HEADER_BYTES = 5;

export interface Frame {
  isRecords: boolean;
  payload: Buffer;
}

/** Python has ended in the middle of an order. Only `PythonProcess.causeOfEnd` can say why. */
export class PythonGone extends AttemptError {}

export class PythonProcess {
  readonly #child: ChildProcess;
  readonly #exit: Promise<unknown[]>;
  readonly #toPython: number;
  readonly #fromPython: number;

  /** `folder` takes the pipes, until both sides have opened them. */
  static async start(folder: string): Promise<PythonProcess> {
    const stem = join(folder, `python-${randomUUID()}`);
    const child = spawn("python3", [STARTER, stem], {
      stdio: ["ignore", "inherit", "inherit", "pipe"],
      env: { ...process.env, PYTHONHASHSEED: "0" },
    });
    await once(child, "spawn").catch((error: unknown) => {
      throw codeOf(error) === "ENOENT" ? noPython("there is no python3 on the worker's PATH") : error;
    });
    const exit = once(child, "exit");
    const said = await text(child.stdio[READY_FD] as Readable);
    if (said === "ready") return new PythonProcess(child, exit, stem);
    if (said !== "") throw noPython(`the worker's python3 is ${said}`);
    throw new AttemptError(
      `python3 ${describeExit(await exit)} as it started. The attempt's log has what it said.`,
    );
  }

  private constructor(child: ChildProcess, exit: Promise<unknown[]>, stem: string) {
    this.#child = child;
    this.#exit = exit;
    this.#toPython = openSync(`${stem}.in`, "w");
    this.#fromPython = openSync(`${stem}.out`, "r");
    // It waits for the next attempt, and is no leftover of this one.
    child.unref();
  }

  get isAlive(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  send(payload: Buffer): void {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(payload.length);
    try {
      for (const bytes of [header, payload])
        for (let at = 0; at < bytes.length; ) at += writeSync(this.#toPython, bytes, at);
    } catch (error) {
      throw codeOf(error) === "EPIPE" ? gone() : error;
    }
  }

  receive(): Frame {
    const header = this.#read(HEADER_BYTES);
    return { isRecords: header.readUInt8(4) === 1, payload: this.#read(header.readUInt32LE()) };
  }

  async causeOfEnd(): Promise<string> {
    this.#child.ref();
    const exit = await this.#exit;
    const [, signal] = exit;
    if (signal === "SIGKILL")
      return "Python was killed by SIGKILL, which is how the kernel ends a process that is out of memory. Raise the role's resources.limits.memory, or keep less in memory.";
    const hint = signal ? "The attempt's log has its traceback." : "Does the module call os._exit?";
    return `Python ${describeExit(exit)} before it was done. ${hint}`;
  }

  stop(): void {
    this.#child.kill("SIGKILL");
    closeSync(this.#toPython);
    closeSync(this.#fromPython);
  }

  #read(length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    for (let at = 0; at < length; ) {
      const count = readSync(this.#fromPython, bytes, at, length - at, null);
      if (count === 0) throw gone();
      at += count;
    }
    return bytes;
  }
}

function gone(): PythonGone {
  return new PythonGone("Python ended before it was done. The attempt's log has what it said.");
}

function describeExit([code, signal]: unknown[]): string {
  return signal ? `crashed with ${signal}` : `exited with code ${code}`;
}

function noPython(found: string): JobError {
  const advice =
    ownLauncher() === "local"
      ? "Install it, or activate a virtual environment that has it."
      : "Set image to one that has it, such as python:3.13-slim.";
  return new JobError("InvalidModule", `The module needs Python 3.10 or later, and ${found}. ${advice}`);
}
