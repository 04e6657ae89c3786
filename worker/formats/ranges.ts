import { AttemptError } from "../../api/job-error.ts";
import { KIB } from "../../api/limits.ts";
import type { ByteSource } from "./chunks.ts";
import type { StoredPiece } from "./record-reader.ts";

/** Reading past so much costs less than a new request to an object store. */
const GAP_BYTES = 256 * KIB;

/** Reads a file at any place. Ranges that follow one another share one request. */
export class Ranges {
  readonly #stored: StoredPiece;
  #source: ByteSource | undefined;
  #position = 0;

  constructor(stored: StoredPiece) {
    this.#stored = stored;
  }

  /** The bytes have their memory to themselves. */
  async read(start: number, length: number): Promise<Buffer<ArrayBuffer>> {
    const gap = start - this.#position;
    if (!this.#source || gap < 0 || gap > GAP_BYTES) this.#source = await this.#stored.open(start);
    else await take(this.#source, gap);
    this.#position = start + length;
    return take(this.#source, length);
  }
}

async function take(source: ByteSource, length: number): Promise<Buffer<ArrayBuffer>> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let at = 0; at < length; ) {
    const count = await source.read(bytes.subarray(at));
    if (count === 0) throw new AttemptError("the file is shorter than it was when the job was planned");
    at += count;
  }
  return bytes;
}
