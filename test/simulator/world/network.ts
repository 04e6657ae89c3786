import type { Random } from "../../harness/random.ts";
import type { Clock } from "./clock.ts";

export interface Machine {
  name: string;
  state: "up" | "cut" | "off";
}

/** Something that runs on a machine. Once it has ended, none of its timers fire. */
export class Process {
  readonly machine: Machine;
  isAlive = true;
  readonly #clock: Clock;

  constructor(clock: Clock, machine: Machine) {
    this.#clock = clock;
    this.machine = machine;
  }

  after(delayMs: number, run: () => void): void {
    this.#clock.after(delayMs, () => this.isAlive && run());
  }

  every(intervalMs: number, run: () => void): void {
    this.after(intervalMs, () => {
      run();
      this.every(intervalMs, run);
    });
  }
}

export interface Request<Reply> {
  from: Process;
  to: Process | undefined;
  timeoutMs: number;
  /** Runs at the server, perhaps twice. */
  serve(respond: (reply: Reply | undefined) => void): void;
  /** Runs at the client, exactly once. No reply is a refusal or a timeout. */
  onReply(reply: Reply | undefined): void;
}

const LATE_MS = 12_000;

/** Requests and replies, each of which can be lost, late or doubled. */
export class Network {
  /** The chance of each for one message. */
  odds = { lost: 0, late: 0, doubled: 0 };
  readonly #clock: Clock;
  readonly #random: Random;

  constructor(clock: Clock, random: Random) {
    this.#clock = clock;
    this.#random = random;
  }

  request<Reply>({ from, to, timeoutMs, serve, onReply }: Request<Reply>): void {
    let waiting: typeof onReply | undefined = onReply;
    const settle = (reply: Reply | undefined): void => {
      const answer = waiting;
      waiting = undefined;
      if (from.isAlive) answer?.(reply);
    };
    const far = to?.machine ?? from.machine;
    const respond = (reply: Reply | undefined): void => this.#carry(far, from.machine, () => settle(reply));
    const arrive = (): void => (to?.isAlive ? serve(respond) : respond(undefined));
    this.#clock.after(timeoutMs, () => settle(undefined));
    this.#carry(from.machine, far, arrive);
    if (this.#random.chance(this.odds.doubled)) this.#carry(from.machine, far, arrive);
  }

  #carry(from: Machine, to: Machine, deliver: () => void): void {
    const random = this.#random;
    if (!isConnected(from, to) || random.chance(this.odds.lost)) return;
    this.#clock.after(random.between(1, random.chance(this.odds.late) ? LATE_MS : 3), deliver);
  }
}

export function isConnected(a: Machine, b: Machine): boolean {
  return a === b ? a.state !== "off" : a.state === "up" && b.state === "up";
}

/** `LongPoll`, on the virtual clock. `send` reports whether a reply came, and only then is it acted on. */
export class Poll {
  readonly #process: Process;
  readonly #send: (settle: (act: () => boolean) => void) => void;
  #turn = 0;
  #failures = 0;

  constructor(process: Process, send: (settle: (act: () => boolean) => void) => void) {
    this.#process = process;
    this.#send = send;
  }

  poke(): void {
    const turn = ++this.#turn;
    const again = (): unknown => turn === this.#turn && this.#process.isAlive && this.poke();
    this.#send((act) => {
      if (turn !== this.#turn) return;
      this.#failures = act() ? 0 : this.#failures + 1;
      if (this.#failures === 0) again();
      else this.#process.after(Math.min(25 * 2 ** this.#failures, 1000), again);
    });
  }
}
