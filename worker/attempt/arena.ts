import { Block, NO_BLOCK } from "../engine/encoding/block.ts";

/**
 * The one large block of a worker: a map's sort buffer, or a reducer's fetched segments. Each attempt takes
 * it over from the last, so memory never waits for the garbage collector, and its pages are faulted in once.
 */
export class Arena {
  /** What a reducer may use. It changes how much goes to disk, and never the result. */
  readonly shuffleBytes: number;
  #block: Block = NO_BLOCK;

  constructor(shuffleBytes: number) {
    this.shuffleBytes = shuffleBytes;
  }

  take(sizeBytes: number): Block {
    if (sizeBytes > this.#block.bytes.length)
      this.#block = Block.allocate(Math.max(sizeBytes, this.shuffleBytes));
    return this.#block.slice(0, sizeBytes);
  }
}
