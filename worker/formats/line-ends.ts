import { addressOf, type Block, STAGE_BYTES } from "../engine/encoding/block.ts";
import { kernels } from "../kernels/kernels.ts";
import { fixedWords } from "../kernels/memory.ts";

const LISTED_ENDS = 512;
const listed = fixedWords(LISTED_ENDS);
const outcome = fixedWords(1);

/** Finds each LF and CR of a block in turn. A kernel lists many at a time, and reads each byte once. */
export class LineEnds {
  /** A copy of the kernel's list, since several readers may take turns. */
  readonly #places = new Int32Array(LISTED_ENDS);
  #next = 0;
  #count = 0;
  #listedTo = 0;

  /** The first at or after `from`, which never goes back. If there is none before `limit`, it is `limit`. */
  find(block: Block, from: number, limit: number): number {
    for (;;) {
      for (; this.#next < this.#count; this.#next++) {
        const place = this.#places[this.#next]!;
        if (place >= from) return place;
      }
      if (this.#listedTo >= limit) return limit;
      this.#list(block, limit);
    }
  }

  /** What lies before this need not be listed. */
  skipTo(place: number): void {
    this.#listedTo = Math.max(this.#listedTo, place);
  }

  /** So many bytes have left the front of the block. */
  drop(droppedBytes: number): void {
    for (let i = this.#next; i < this.#count; i++) this.#places[i]! -= droppedBytes;
    this.#listedTo = Math.max(this.#listedTo - droppedBytes, 0);
  }

  #list(block: Block, limit: number): void {
    const from = this.#listedTo;
    const length = Math.min(limit - from, STAGE_BYTES);
    const start = addressOf(block, from, from + length);
    const list = listed.byteOffset;
    const end = kernels.listLineEnds(
      start,
      start + length,
      start - from,
      list,
      list + listed.byteLength,
      outcome.byteOffset,
    );
    this.#places.set(listed);
    this.#next = 0;
    this.#count = (end - list) >> 2;
    this.#listedTo = outcome[0]!;
  }
}
