import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { KIB, MIB } from "../../api/limits.ts";
import { killGroup } from "../../platform/process-group.ts";
import { type FromChild, PROGRESS_FD, type ToChild } from "../child/messages.ts";
import { killTree, TREE_VARIABLE } from "../child/process-tree.ts";
import { forkOptions } from "../portable-node/own-node.ts";
import { exitCause, startCause } from "./exit-cause.ts";

const STDERR_KEPT_CHARS = 8 * KIB;
const MAX_LINE_CHARS = 16 * KIB;
/** A process that escaped the group can hold the pipes open for ever. */
const DRAIN_MS = 500;
/** Newer Nodes let this grow fourfold, and keep dead network buffers for as much longer. */
const YOUNG_HEAP = "--max-semi-space-size=8";

export interface ChildListener {
  onMessage(message: FromChild): void;
  onProgress(fraction: number): void;
  onExit(cause: string): void;
}

export interface ChildOptions {
  heapBytes: number | undefined;
  tmpFolder: string;
  onConsole(line: string, stream: "stdout" | "stderr"): void;
}

/** The process that runs attempts. It leads a process group, so that killing it kills all that it started. */
export class Child {
  /** Whoever has the child now. Between attempts, nobody listens. */
  listener: ChildListener | undefined;
  isAlive = true;
  readonly #process: ChildProcess;
  readonly #gone: Promise<void>;
  readonly #mark = randomUUID();
  #stderrEnd = "";

  constructor({ heapBytes, tmpFolder, onConsole }: ChildOptions) {
    const child = fork(fileURLToPath(new URL("./child.mjs", import.meta.url)), [String(process.pid)], {
      cwd: tmpFolder,
      detached: true,
      stdio: ["ignore", "pipe", "pipe", "ipc", "pipe"],
      ...forkOptions([
        YOUNG_HEAP,
        ...(heapBytes ? [`--max-old-space-size=${Math.floor(heapBytes / MIB)}`] : []),
      ]),
      env: { ...process.env, TMPDIR: tmpFolder, [TREE_VARIABLE]: this.#mark },
    });
    this.#process = child;
    this.#gone = this.#watch();
    // Without descriptors to spare, a process gets neither an id nor its streams.
    if (child.pid === undefined) return;
    child.on("message", (message: FromChild) => {
      const { listener } = this;
      // What it printed before this comes by other pipes, which are read in the same turn of the loop.
      setImmediate(() => listener === this.listener && listener?.onMessage(message));
    });
    readLines(child.stdout, (line) => onConsole(line, "stdout"));
    readLines(child.stderr, (line) => onConsole(line, "stderr"));
    child.stderr?.on("data", (text: string) => {
      this.#stderrEnd = (this.#stderrEnd + text).slice(-STDERR_KEPT_CHARS);
    });
    createInterface(child.stdio[PROGRESS_FD] as Readable).on("line", (line) =>
      this.listener?.onProgress(Number(line)),
    );
  }

  send(message: ToChild): void {
    // A child that cannot be reached has died, and its exit says why.
    if (this.#process.pid !== undefined) this.#process.send(message, () => {});
  }

  /** Resolves when the process is gone and its last output is logged. */
  kill(): Promise<void> {
    this.listener = undefined;
    if (this.isAlive) killGroup(this.#process.pid);
    this.isAlive = false;
    return this.#gone;
  }

  async #watch(): Promise<void> {
    const closed = new Promise((resolve) => this.#process.once("close", resolve));
    const describeEnd = await once(this.#process, "exit").then(
      ([code, signal]) =>
        () =>
          exitCause(code, signal, this.#stderrEnd),
      (error: unknown) => () => startCause(error),
    );
    this.isAlive = false;
    killTree(this.#process.pid, this.#mark);
    await Promise.race([closed, sleep(DRAIN_MS)]);
    this.listener?.onExit(describeEnd());
  }
}

/** Not `readline`, which would hold all of an output that has no line ends. */
function readLines(stream: Readable | null, onLine: (line: string) => void): void {
  let rest = "";
  stream?.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
    if (rest.length <= MAX_LINE_CHARS) return;
    onLine(rest);
    rest = "";
  });
  stream?.on("end", () => rest && onLine(rest));
}
