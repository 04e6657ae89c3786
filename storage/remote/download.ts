import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { JobError, messageOf } from "../../api/job-error.ts";
import { Outage } from "../outage/outage.ts";
import type { PlannedFile, Source } from "../storage.ts";

export const SILENCE_MS = 60_000;

/** An HTTP response's. It may have given its socket back. */
type Body = Readable & { socket?: Socket | null };

/** A reply with a file's bytes, from `start` to its end. That may be before what was asked for. */
export interface Reply {
  body: Body;
  start: number;
}

export const NOTHING_LEFT: Source = { read: async () => 0, close: async () => {} };

/** The rest of a file, over one connection. It gives exactly the planned bytes, or throws. */
export class Download implements Source {
  readonly #file: PlannedFile;
  readonly #body: Body;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #wantedFrom: number;
  /** The position of the first byte that has not arrived. */
  #received: number;
  #atHand: Buffer = Buffer.alloc(0);

  constructor(file: PlannedFile, position: number, { body, start }: Reply) {
    this.#file = file;
    // An error that comes before the first read is thrown by that read.
    this.#body = body.on("error", () => {});
    this.#chunks = body[Symbol.asyncIterator]();
    this.#wantedFrom = position;
    this.#received = start;
  }

  /** Drops the reply if `startOf` finds fault with it. */
  static checked(file: PlannedFile, position: number, body: Body, startOf: () => number): Download {
    try {
      return new Download(file, position, { body, start: startOf() });
    } catch (error) {
      body.destroy();
      throw error;
    }
  }

  async read(target: Uint8Array): Promise<number> {
    while (this.#atHand.length === 0 && this.#received < this.#file.sizeBytes) await this.#receive();
    const count = this.#atHand.copy(target);
    this.#atHand = this.#atHand.subarray(count);
    return count;
  }

  /** Waits for the connection to go, since a task's process that still has one is not used again. */
  async close(): Promise<void> {
    const { socket } = this.#body;
    const wasOpen = socket?.destroyed === false;
    // It leaves the connection open if the body was read to its end.
    this.#body.destroy();
    if (wasOpen && socket.destroyed) await new Promise((resolve) => socket.once("close", resolve));
  }

  async #receive(): Promise<void> {
    const { sizeBytes } = this.#file;
    const chunk = await this.#next();
    if (!chunk) throw this.#broken("the reply ended early");
    const unwanted = Math.max(this.#wantedFrom - this.#received, 0);
    this.#received += chunk.length;
    // A body that is read to its end also leaves its connection fit for the next file.
    const hasMore = this.#received === sizeBytes && (await this.#next().catch(() => undefined));
    if (this.#received > sizeBytes || hasMore) throw otherBytes(this.#file, "more bytes");
    this.#atHand = chunk.subarray(unwanted);
  }

  async #next(): Promise<Buffer | undefined> {
    const silence = (): unknown => this.#body.destroy(new Error(`silent for ${SILENCE_MS / 1000} s`));
    const timer = setTimeout(silence, SILENCE_MS);
    try {
      return (await this.#chunks.next()).value;
    } catch (error) {
      throw this.#broken(messageOf(error));
    } finally {
      clearTimeout(timer);
    }
  }

  #broken(cause: string): Outage {
    const { path, sizeBytes } = this.#file;
    return new Outage(
      `Cannot read ${path}: the connection broke at byte ${this.#received} of ${sizeBytes} (${cause}). Check the server and the network.`,
    );
  }
}

export function otherBytes({ path, sizeBytes }: PlannedFile, sent: string): JobError {
  const advice =
    "The server, or a proxy before it, may change files on their way, as by unpacking them. Store the file without a Content-Encoding, or reach the server directly.";
  return new JobError(
    "StorageFailed",
    `Cannot read ${path}: it is listed with ${sizeBytes} bytes, but the server sent ${sent}. ${advice}`,
  );
}
