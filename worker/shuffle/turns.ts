import { setImmediate } from "node:timers/promises";

const TURN_MS = 1;
/** A turn gives way to new requests for at most so many rounds. */
const MAX_ROUNDS = 64;

/**
 * Replies read their files synchronously, which is fastest. They take turns, one in each round of the event loop,
 * so that heartbeats and new connections wait for one turn and not for all replies.
 */
export class Turns {
  #last: Promise<void> = Promise.resolve();
  #endsAtMs = 0;
  #hasArrival = false;

  /** For the reply whose turn it is. */
  get isOver(): boolean {
    return performance.now() >= this.#endsAtMs;
  }

  async next(): Promise<void> {
    this.#last = this.#last.then(() => this.#quietRound());
    await this.#last;
    this.#endsAtMs = performance.now() + TURN_MS;
  }

  noteArrival(): void {
    this.#hasArrival = true;
  }

  /** Node accepts one connection in each round. If each had a turn too, the last of a thousand would time out. */
  async #quietRound(): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      this.#hasArrival = false;
      await setImmediate();
      if (!this.#hasArrival) return;
    }
  }
}
