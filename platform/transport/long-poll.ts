import { setTimeout as sleep } from "node:timers/promises";

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 1000;

/**
 * Keeps one request waiting at a server that answers when it has news. When this side has news, `poke` sends
 * a new request at once, and the answer to the older one is dropped.
 */
export class LongPoll<Reply> {
  readonly #send: () => Promise<Reply>;
  readonly #onReply: (reply: Reply) => void | Promise<void>;
  readonly #onError: (error: unknown, failuresInRow: number) => void;
  #turn = 0;
  #failures = 0;
  #stopped = false;

  constructor(handlers: {
    send(): Promise<Reply>;
    onReply(reply: Reply): void | Promise<void>;
    onError(error: unknown, failuresInRow: number): void;
  }) {
    this.#send = handlers.send;
    this.#onReply = handlers.onReply;
    this.#onError = handlers.onError;
  }

  poke(): void {
    void this.#run(++this.#turn);
  }

  stop(): void {
    this.#stopped = true;
  }

  async #run(turn: number): Promise<void> {
    const isCurrent = (): boolean => turn === this.#turn && !this.#stopped;
    while (isCurrent()) {
      const answer = await this.#send().then(
        (reply) => ({ reply }),
        (error: unknown) => ({ error }),
      );
      if (!isCurrent()) return;
      if ("reply" in answer) {
        this.#failures = 0;
        await this.#onReply(answer.reply);
      } else {
        this.#onError(answer.error, ++this.#failures);
        await sleep(Math.min(FIRST_RETRY_MS * 2 ** (this.#failures - 1), LAST_RETRY_MS));
      }
    }
  }
}
