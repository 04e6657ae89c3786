import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { AttemptError, JobError, messageOf } from "../../api/job-error.ts";
import type { Source } from "../storage.ts";

/** Between tries that bring no byte. */
const WAITS_MS = [0, 100, 400, 1600, 6400];

const SILENCE_MS = 60_000;

/** The rest of a file. It has no body if nothing is left. */
export interface Download {
  body: Readable | undefined;
  fileBytes: number;
}

/** Must throw a JobError if the file is no longer the version that is being read. */
export type Connect = (position: number) => Promise<Download>;

/** A file that is read over a network. When the connection breaks, a new one takes up where it stopped. */
export class ResumingSource implements Source {
  readonly #path: string;
  readonly #connect: Connect;
  /** Of the first byte that has not arrived. */
  #position: number;
  #fileBytes = Number.POSITIVE_INFINITY;
  #body: Readable | undefined;
  #chunks: AsyncIterator<Buffer> | undefined;
  #atHand: Buffer = Buffer.alloc(0);

  private constructor(path: string, position: number, connect: Connect) {
    this.#path = path;
    this.#position = position;
    this.#connect = connect;
  }

  static async open(path: string, position: number, connect: Connect): Promise<ResumingSource> {
    const source = new ResumingSource(path, position, connect);
    await source.#refill();
    return source;
  }

  async read(target: Uint8Array): Promise<number> {
    if (this.#atHand.length === 0) await this.#refill();
    const count = this.#atHand.copy(target);
    this.#atHand = this.#atHand.subarray(count);
    return count;
  }

  async close(): Promise<void> {
    this.#body?.destroy();
    this.#chunks = undefined;
  }

  async #refill([waitMs, ...later]: readonly number[] = WAITS_MS): Promise<void> {
    try {
      await this.#receive();
    } catch (error) {
      await this.close();
      if (error instanceof JobError) throw error;
      if (waitMs === undefined) {
        throw new AttemptError(
          `Reading ${this.#path} keeps failing at byte ${this.#position}: ${messageOf(error)}`,
        );
      }
      await sleep(waitMs);
      await this.#refill(later);
    }
  }

  async #receive(): Promise<void> {
    if (this.#position >= this.#fileBytes) return;
    if (!this.#chunks) {
      ({ body: this.#body, fileBytes: this.#fileBytes } = await this.#connect(this.#position));
      this.#chunks = this.#body?.[Symbol.asyncIterator]();
      if (!this.#chunks) return;
    }
    const silence = (): unknown => this.#body?.destroy(new Error(`silent for ${SILENCE_MS / 1000} s`));
    const timer = setTimeout(silence, SILENCE_MS);
    const next = await this.#chunks.next().finally(() => clearTimeout(timer));
    if (next.done) throw new Error("the connection closed before the end of the file");
    this.#atHand = next.value;
    this.#position += next.value.length;
    // A body that is read to its end leaves its connection fit for the next file.
    if (this.#position >= this.#fileBytes) await this.#chunks.next().catch(() => {});
  }
}
