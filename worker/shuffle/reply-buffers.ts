import type { Clock } from "../../platform/clock.ts";

export interface BufferLimits {
  count: number;
  sizeBytes: number;
  /** How long a request waits for a buffer. */
  waitMs: number;
}

/** A few buffers, which requests get in the order of their coming. That bounds how many are answered at once. */
export class ReplyBuffers {
  readonly #clock: Clock;
  readonly #limits: BufferLimits;
  readonly #free: Buffer[] = [];
  readonly #waiting = new Set<(buffer: Buffer) => void>();
  #made = 0;

  constructor(clock: Clock, limits: BufferLimits) {
    this.#clock = clock;
    this.#limits = limits;
  }

  /** Returns false, and does not call `use`, if no buffer came free in time. */
  async lend(use: (buffer: Buffer) => Promise<void>): Promise<boolean> {
    const buffer = this.#free.pop() ?? this.#make() ?? (await this.#wait());
    if (!buffer) return false;
    try {
      await use(buffer);
      return true;
    } finally {
      const [next] = this.#waiting;
      if (next) next(buffer);
      else this.#free.push(buffer);
    }
  }

  #make(): Buffer | undefined {
    if (this.#made === this.#limits.count) return undefined;
    this.#made++;
    return Buffer.allocUnsafeSlow(this.#limits.sizeBytes);
  }

  #wait(): Promise<Buffer | undefined> {
    return new Promise((resolve) => {
      const end = (buffer?: Buffer): void => {
        this.#waiting.delete(end);
        deadline.cancel();
        resolve(buffer);
      };
      const deadline = this.#clock.after(this.#limits.waitMs, end);
      this.#waiting.add(end);
    });
  }
}
