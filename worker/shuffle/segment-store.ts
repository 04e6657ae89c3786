import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Block } from "../engine/encoding/block.ts";
import type { Segment } from "../engine/merge/segment.ts";
import type { SegmentHeader } from "./wire.ts";

/** Holds fetched segments: in memory while they fit, and after that in one file. */
export class SegmentStore {
  readonly #memory: Block;
  readonly #folder: string;
  #memoryBytes = 0;
  #fd: number | undefined;
  #fileBytes = 0;

  constructor(memory: Block, folder: string) {
    this.#memory = memory;
    this.#folder = folder;
  }

  /** Each segment gets its room at once, so that several can arrive at the same time. */
  reserve({ sizeBytes, checksum }: SegmentHeader): Segment {
    if (this.#memoryBytes + sizeBytes <= this.#memory.bytes.length) {
      this.#memoryBytes += sizeBytes;
      return { block: this.#memory, offset: this.#memoryBytes - sizeBytes, sizeBytes };
    }
    this.#fd ??= openSync(join(this.#folder, "fetched"), "w+");
    this.#fileBytes += sizeBytes;
    return { fd: this.#fd, offset: this.#fileBytes - sizeBytes, sizeBytes, checksum };
  }

  write(segment: Segment, at: number, bytes: Buffer): void {
    if ("block" in segment) {
      segment.block.bytes.set(bytes, segment.offset + at);
      return;
    }
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(segment.fd, bytes, done, bytes.length - done, segment.offset + at + done);
    }
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
  }
}
