/**
 * An attempt's signs of life, in memory that another thread reads. A sign costs one store, so there is one
 * for each record, and they get out while the task's own thread is deep in synchronous code.
 */
export class ProgressMeter {
  readonly #shared: Float64Array;

  constructor(memory: SharedArrayBuffer = ProgressMeter.allocate()) {
    this.#shared = new Float64Array(memory);
  }

  static allocate(): SharedArrayBuffer {
    return new SharedArrayBuffer(16);
  }

  get beats(): number {
    return this.#shared[0]!;
  }

  /** How much of the attempt is done, from 0 to 1. */
  get fraction(): number {
    return this.#shared[1]!;
  }

  beat(): void {
    this.#shared[0]!++;
  }

  reach(fraction: number): void {
    this.#shared[1] = Math.min(fraction, 1);
    this.beat();
  }
}
