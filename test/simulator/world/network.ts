import type { Clock, Timer } from "../../../platform/clock.ts";
import type { Random } from "../../harness/random.ts";
import type { VirtualClock } from "./clock.ts";

export interface Machine {
  name: string;
  state: "up" | "cut" | "off";
}

/** Something that runs on a machine, and its clock. Once it has ended, none of its timers fire. */
export class Process implements Clock {
  readonly machine: Machine;
  isAlive = true;
  readonly #clock: VirtualClock;
  readonly #startedAtMs: number;

  constructor(clock: VirtualClock, machine: Machine) {
    this.#clock = clock;
    this.#startedAtMs = clock.nowMs;
    this.machine = machine;
  }

  now(): number {
    return this.#clock.nowMs;
  }

  elapsed(): number {
    return this.#clock.nowMs - this.#startedAtMs;
  }

  after(delayMs: number, run: () => void): Timer {
    return this.#clock.after(delayMs, () => this.isAlive && run());
  }
}

export interface Request<Reply> {
  from: Process;
  to: Process | undefined;
  timeoutMs: number;
  /** Runs at the server, perhaps twice. */
  serve(): Reply | Promise<Reply>;
}

/** Traffic that one machine sends to another is dropped: all of it, or only its requests, as by a firewall. */
export interface Blockage {
  from: Machine;
  to: Machine;
  sparesReplies: boolean;
}

const LATE_MS = 12_000;
/** Made once, since a stack trace for each failed request would be much of the simulator's time. */
const REFUSED = new Error("the connection was refused");
const SILENT = new Error("no reply came in time");

/** Requests and replies, each of which can be lost, late or doubled. */
export class Network {
  /** The chance of each for one message. */
  odds = { lost: 0, late: 0, doubled: 0 };
  readonly blockages = new Set<Blockage>();
  readonly #clock: VirtualClock;
  readonly #random: Random;

  constructor(clock: VirtualClock, random: Random) {
    this.#clock = clock;
    this.#random = random;
  }

  /** It never settles for a process that has ended. */
  request<Reply>({ from, to, timeoutMs, serve }: Request<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const timeout = from.after(timeoutMs, () => reject(SILENT));
      const far = to?.machine ?? from.machine;
      const respond = (settle: () => void): void =>
        this.#carry(far, from.machine, true, () => {
          timeout.cancel();
          if (from.isAlive) settle();
        });
      const answer = (reply: Reply): void => respond(() => resolve(reply));
      const arrive = (): void => {
        if (to?.isAlive) void Promise.resolve(serve()).then(answer);
        else respond(() => reject(REFUSED));
      };
      this.#carry(from.machine, far, false, arrive);
      if (this.#random.chance(this.odds.doubled)) this.#carry(from.machine, far, false, arrive);
    });
  }

  #carry(from: Machine, to: Machine, isReply: boolean, deliver: () => void): void {
    const random = this.#random;
    if (!isConnected(from, to) || random.chance(this.odds.lost)) return;
    for (const blockage of this.blockages)
      if (blockage.from === from && blockage.to === to && !(isReply && blockage.sparesReplies)) return;
    this.#clock.after(random.between(1, random.chance(this.odds.late) ? LATE_MS : 3), deliver);
  }
}

function isConnected(a: Machine, b: Machine): boolean {
  return a === b ? a.state !== "off" : a.state === "up" && b.state === "up";
}
