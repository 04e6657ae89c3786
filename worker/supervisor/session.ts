import { LIMITS, MIB } from "../../api/limits.ts";
import {
  type Heartbeat,
  type MapOutput,
  type Orders,
  OUTCOMES_PER_HEARTBEAT,
  type Running,
} from "../../platform/protocol/heartbeat.ts";
import type { AttemptRef, Outcome } from "../../platform/protocol/task.ts";

/** The rest of a request is for what else a heartbeat says. */
const OUTCOME_BYTES = LIMITS.requestBytes - MIB;
/** Older logs are in the journal by now, and a worker may run a million tasks. */
const LOGS_KEPT = 200;

export type Identity = Pick<Heartbeat, "slot" | "podUid" | "node" | "url">;

/** What the worker has to do about a reply. */
export interface Steps {
  /** All that the worker holds is from another plan, and of no use. */
  reset: boolean;
  kill: boolean;
  start: AttemptRef | undefined;
  /** News for the running reducer, or all that is known for one that starts. */
  catalog: MapOutput[];
}

/** A worker's side of the heartbeat, with no I/O: what it says, and what it makes of the answer. */
export class Session {
  readonly #identity: Identity;
  #epoch = 0;
  #seq = 0;
  #planId: string | undefined;
  #running: Running | undefined;
  #outcomes: Outcome[] = [];
  #outcomesSeen = 0;
  /** Kept across attempts, so that the AppMaster tells each worker of each map once. */
  readonly #catalog = new Map<number, MapOutput>();
  #catalogLength = 0;

  constructor(identity: Identity) {
    this.#identity = identity;
  }

  /** Returns false for an AppMaster that is older than one the worker has already met. */
  follow(epoch: number): boolean {
    if (epoch > this.#epoch) {
      this.#epoch = epoch;
      this.#outcomesSeen = 0;
      this.#catalogLength = 0;
    }
    return epoch === this.#epoch;
  }

  heartbeat(): Heartbeat {
    const from = this.#outcomesSeen;
    const items = whatFits(this.#outcomes.slice(from, from + OUTCOMES_PER_HEARTBEAT));
    // Not spread: on Node 20, a spread with more fields after it is the slowest step of a heartbeat.
    const { slot, podUid, node, url } = this.#identity;
    return {
      slot,
      podUid,
      node,
      url,
      epoch: this.#epoch,
      seq: ++this.#seq,
      planId: this.#planId,
      running: this.#running,
      outcomes: { from, items, more: from + items.length < this.#outcomes.length },
      catalogLength: this.#catalogLength,
    };
  }

  update(change: Partial<Omit<Running, "attempt">>): void {
    if (this.#running) this.#running = { ...this.#running, ...change };
  }

  finish(outcome: Outcome): void {
    this.#running = undefined;
    this.#outcomes.push(outcome);
    const old = this.#outcomes[Math.min(this.#outcomes.length - LOGS_KEPT, this.#outcomesSeen) - 1];
    if (old?.log) old.log = undefined;
    // An answer to an earlier heartbeat would start this attempt again.
    this.#seq++;
  }

  /** Undefined for an answer to any heartbeat but the latest. */
  obey(orders: Orders): Steps | undefined {
    if (orders.epoch !== this.#epoch || orders.seq !== this.#seq) return undefined;
    this.#seq++;
    const reset = this.#planId !== undefined && this.#planId !== orders.planId;
    if (reset) {
      this.#outcomes = [];
      this.#catalog.clear();
    }
    this.#planId = orders.planId;
    this.#outcomesSeen = orders.outcomesSeen;
    for (const output of orders.catalog.items) this.#catalog.set(output.map, output);
    this.#catalogLength = orders.catalog.from + orders.catalog.items.length;

    const { attempt } = orders;
    if (!reset && attempt?.id === this.#running?.attempt.id) {
      return { reset, kill: false, start: undefined, catalog: orders.catalog.items };
    }
    const kill = this.#running !== undefined;
    const shuffle = attempt?.role === "reduce" ? { unreachable: [], damaged: [] } : undefined;
    this.#running = attempt && { attempt, fraction: 0, shuffle };
    return { reset, kill, start: attempt, catalog: shuffle ? [...this.#catalog.values()] : [] };
  }
}

function whatFits(outcomes: Outcome[]): Outcome[] {
  let sizeBytes = 0;
  return outcomes.filter((outcome, i) => {
    sizeBytes += Buffer.byteLength(JSON.stringify(outcome));
    return i === 0 || sizeBytes <= OUTCOME_BYTES;
  });
}
