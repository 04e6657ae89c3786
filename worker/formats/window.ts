import { PermanentError } from "../../api/job-error.ts";
import { KIB, LIMITS, MIB } from "../../api/limits.ts";
import { Block } from "../engine/encoding/block.ts";
import type { ByteSource } from "./chunks.ts";

const FIRST_BYTES = 256 * KIB;

/** The bytes of a source that are at hand, from `at` to `limit`. It grows only for a record that needs it. */
export class Window {
  block: Block = Block.allocate(FIRST_BYTES);
  at = 0;
  limit = 0;
  isAtEnd = false;
  readonly #source: ByteSource;
  /** Where `block` starts in the source. */
  #base: number;

  constructor(source: ByteSource, position = 0) {
    this.#source = source;
    this.#base = position;
  }

  get position(): number {
    return this.#base + this.at;
  }

  get available(): number {
    return this.limit - this.at;
  }

  /** The bytes at hand. They are valid until more is read. */
  get ahead(): Buffer {
    return this.block.bytes.subarray(this.at, this.limit);
  }

  /** Reads on, and at least doubles what is at hand. So a long record is not scanned again and again. */
  async extend(): Promise<void> {
    await this.ensure(Math.max(Math.min(2 * this.available, LIMITS.recordBytes), this.available + 1));
  }

  /** Returns false if the source ends before so many bytes are at hand. */
  async ensure(count: number): Promise<boolean> {
    if (count > LIMITS.recordBytes) {
      throw new PermanentError(
        `a record is larger than ${LIMITS.recordBytes / MIB} MiB. Is the format the right one?`,
      );
    }
    if (this.available < count && !this.isAtEnd) this.#makeRoom(count);
    while (this.available < count && !this.isAtEnd) {
      const read = await this.#source.read(this.block.bytes.subarray(this.limit));
      this.limit += read;
      this.isAtEnd = read === 0;
    }
    return this.available >= count;
  }

  /** Moves to the next place where this marker stands. Returns false if none is found before `end`. */
  async seek(marker: Buffer, end: number): Promise<boolean> {
    while (this.position < end && (await this.ensure(marker.length))) {
      const found = this.block.bytes.subarray(0, this.limit).indexOf(marker, this.at);
      this.at = found < 0 ? this.limit - marker.length + 1 : found;
      if (found >= 0) return this.position < end;
    }
    return false;
  }

  /** The next bytes, which must be at hand. They are valid until more is read. */
  take(count: number): Buffer {
    this.at += count;
    return this.block.bytes.subarray(this.at - count, this.at);
  }

  #makeRoom(count: number): void {
    const kept = this.block.bytes.subarray(this.at, this.limit);
    if (count > this.block.bytes.length) this.block = Block.allocate(count);
    kept.copy(this.block.bytes);
    this.#base += this.at;
    this.at = 0;
    this.limit = kept.length;
  }
}
