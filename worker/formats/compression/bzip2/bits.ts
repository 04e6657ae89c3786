/** Reads bits, the highest of each byte first. */
export class Bits {
  #bytes: Uint8Array;
  #at = 0;
  #held = 0;
  #heldCount = 0;

  constructor(bytes: Uint8Array = new Uint8Array()) {
    this.#bytes = bytes;
  }

  get unreadBytes(): number {
    return this.#bytes.length - this.#at;
  }

  append(chunks: readonly Uint8Array[]): void {
    this.#bytes = Buffer.concat([this.#bytes.subarray(this.#at), ...chunks]);
    this.#at = 0;
  }

  /** At most 24. */
  read(count: number): number {
    while (this.#heldCount < count) {
      if (this.#at === this.#bytes.length) throw new Error("it ends early");
      this.#held = (this.#held << 8) | this.#bytes[this.#at++]!;
      this.#heldCount += 8;
    }
    this.#heldCount -= count;
    return (this.#held >>> this.#heldCount) & ((1 << count) - 1);
  }

  readInt32(): number {
    return (this.read(16) << 16) | this.read(16);
  }

  /** Returns whether there were any. */
  skipZeros(): boolean {
    const from = this.#at;
    while (this.#bytes[this.#at] === 0) this.#at++;
    return this.#at > from;
  }

  skipToByte(): void {
    this.#heldCount = 0;
  }
}

export function expectValid(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`${what} is not valid`);
}
