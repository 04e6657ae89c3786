import { type Clock, sleep } from "../clock.ts";
import { type Backoff, backoffMs } from "../retry.ts";

const BACKOFF: Backoff = { firstMs: 50, longestMs: 1000 };

export interface PollHandlers<Reply> {
  send(): Promise<Reply>;
  onReply(reply: Reply): void;
  onError(error: unknown, failuresInRow: number): void;
}

/**
 * Keeps one request waiting at a server that answers when it has news. When this side has news, `poke` sends
 * a new request at once, and the answer to the older one is dropped.
 */
export class LongPoll<Reply> {
  readonly #clock: Clock;
  readonly #handlers: PollHandlers<Reply>;
  #generation = 0;
  #failures = 0;
  #isStopped = false;

  constructor(clock: Clock, handlers: PollHandlers<Reply>) {
    this.#clock = clock;
    this.#handlers = handlers;
  }

  poke(): void {
    void this.#run(++this.#generation);
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #run(generation: number): Promise<void> {
    const isCurrent = (): boolean => generation === this.#generation && !this.#isStopped;
    while (isCurrent()) {
      let reply: Reply;
      try {
        reply = await this.#handlers.send();
      } catch (error) {
        if (!isCurrent()) return;
        this.#handlers.onError(error, ++this.#failures);
        await sleep(this.#clock, backoffMs(BACKOFF, this.#failures));
        continue;
      }
      if (!isCurrent()) return;
      this.#failures = 0;
      this.#handlers.onReply(reply);
    }
  }
}
