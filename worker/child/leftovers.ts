import { subscribe } from "node:diagnostics_channel";
import { fstatSync, readdirSync, type Stats, statSync } from "node:fs";
import type { Agent, ClientRequest } from "node:http";

/** The child's own channels to its supervisor, and a file that is just being closed. */
const HARMLESS_RESOURCES = ["PipeWrap", "CloseReq"];
/** The shuffle and the storages have a few pools for good. A module that makes its own makes one in each attempt. */
const MAX_POOLS = 6;
/** The watchdog. */
const OWN_THREADS = 1;

/** Tells whether an attempt left anything open or running, which must not live on into the next one. */
export class Leftovers {
  readonly #watchdogFile: Stats;
  readonly #descriptorsAtStart: number;
  readonly #pools = new Set<Agent>();
  #threads = 0;

  /** To be made before the watchdog, whose thread opens that file at a moment of its own. */
  constructor(watchdogUrl: URL) {
    this.#watchdogFile = statSync(watchdogUrl);
    this.#descriptorsAtStart = this.#openDescriptors();
    process.on("worker", (thread) => {
      this.#threads++;
      thread.once("exit", () => this.#threads--);
    });
    subscribe("http.client.request.start", (message) => {
      const { agent } = (message as { request: ClientRequest & { agent?: Agent } }).request;
      if (agent && this.#pools.size <= MAX_POOLS) this.#pools.add(agent);
    });
  }

  get exist(): boolean {
    const isBusy = process.getActiveResourcesInfo().some((kind) => !HARMLESS_RESOURCES.includes(kind));
    if (isBusy || this.#threads > OWN_THREADS || this.#pools.size > MAX_POOLS) return true;
    // Node lists neither an open file nor a socket on which `unref` was called.
    return this.#openDescriptors() > this.#descriptorsAtStart + this.#idleConnections();
  }

  /** These may stay, since their pool handles their errors. */
  #idleConnections(): number {
    const sockets = [...this.#pools].flatMap(({ freeSockets = {} }) => Object.values(freeSockets).flat());
    return sockets.filter((socket) => socket?.destroyed === false).length;
  }

  /** Only files and sockets, since Node opens other kinds for itself at any time. */
  #openDescriptors(): number {
    const { dev, ino } = this.#watchdogFile;
    const open = readdirSync("/dev/fd").flatMap((name) => statsOf(Number(name)) ?? []);
    const others = open.filter((stats) => stats.dev !== dev || stats.ino !== ino);
    return others.filter((stats) => stats.isFile() || stats.isSocket()).length;
  }
}

function statsOf(descriptor: number): Stats | undefined {
  try {
    return fstatSync(descriptor);
  } catch {
    // The listing has its own descriptor, which is closed by now.
    return undefined;
  }
}
