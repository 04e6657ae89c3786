import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MIB } from "../../api/limits.ts";

export const SWEEP_BYTES = 4 * MIB;

/**
 * Node allocates a buffer for each chunk that arrives. V8 would let tens of megabytes of dead ones pile up, and then
 * collect the whole heap. Collecting the young heap often is far cheaper, and the same memory serves again.
 */
export class ChunkSweeper {
  #collect: ((options: { type: "minor" }) => void) | undefined;
  #deadBytes = 0;

  add(sizeBytes: number): void {
    this.#deadBytes += sizeBytes;
    if (this.#deadBytes < SWEEP_BYTES) return;
    this.#deadBytes = 0;
    if (!this.#collect) setFlagsFromString("--expose-gc");
    this.#collect ??= runInNewContext("gc");
    this.#collect?.({ type: "minor" });
  }
}
