import { readSync } from "node:fs";
import type { Writable } from "node:stream";
import type { FileSegment } from "../engine/merge/segment.ts";
import type { Turns } from "./turns.ts";
import { HEADER_BYTES, writeHeader } from "./wire.ts";

/** What is in the buffer is sent after this long, so that a slow disk does not look like a silent host. */
const FLUSH_MS = 1000;

/** Packs segments into one buffer that is used again and again, which is twice as fast as a file stream. */
export class SegmentReply {
  readonly #body: Writable;
  readonly #buffer: Buffer;
  readonly #turns: Turns;
  #length = 0;
  #flushedAtMs = performance.now();

  /** It must be this reply's turn. */
  constructor(body: Writable, buffer: Buffer, turns: Turns) {
    this.#body = body;
    this.#buffer = buffer;
    this.#turns = turns;
  }

  async add(segment: FileSegment | undefined): Promise<void> {
    const buffer = this.#buffer;
    if (this.#length + HEADER_BYTES > buffer.length) await this.#makeRoom();
    writeHeader(buffer, this.#length, segment);
    this.#length += HEADER_BYTES;
    for (let sent = 0; segment && sent < segment.sizeBytes; ) {
      if (this.#length === buffer.length) await this.#makeRoom();
      const wanted = Math.min(segment.sizeBytes - sent, buffer.length - this.#length);
      const count = readSync(segment.fd, buffer, this.#length, wanted, segment.offset + sent);
      if (count === 0) throw new Error("a map output was cut short");
      this.#length += count;
      sent += count;
    }
    if (performance.now() - this.#flushedAtMs >= FLUSH_MS) await this.#makeRoom();
    else if (this.#turns.isOver) await this.#turns.next();
  }

  async end(): Promise<void> {
    await this.#flush();
    this.#body.end();
  }

  async #makeRoom(): Promise<void> {
    await this.#flush();
    await this.#turns.next();
  }

  async #flush(): Promise<void> {
    const body = this.#body;
    await new Promise<void>((resolve, reject) => {
      const onClose = (): void => reject(new Error("the reducer hung up"));
      body.once("close", onClose).write(this.#buffer.subarray(0, this.#length), (error) => {
        body.off("close", onClose);
        if (error) reject(error);
        else resolve();
      });
    });
    this.#length = 0;
    this.#flushedAtMs = performance.now();
  }
}
