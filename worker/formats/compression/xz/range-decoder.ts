/** LZMA's arithmetic coding, in which each bit has a probability that adapts to the bits that were seen in its place. */

const PROBABILITY_BITS = 11;
const CERTAIN = 1 << PROBABILITY_BITS;
const ADAPTATION_SHIFT = 5;

export function evenOdds(count: number): Uint16Array {
  return new Uint16Array(count).fill(CERTAIN / 2);
}

export class RangeDecoder {
  readonly #packed: Buffer;
  #at = 5;
  /** Both are unsigned, but are kept as signed numbers of 32 bits, which V8 does not box. */
  #range = -1;
  #code = 0;

  constructor(packed: Buffer) {
    if (packed.length < 5 || packed[0] !== 0) throw new Error("a chunk does not decode");
    this.#packed = packed;
    this.#code = packed.readInt32BE(1);
  }

  /** Whether it stands where an encoder would have stopped. */
  get isAtEnd(): boolean {
    return this.#at === this.#packed.length && this.#code === 0;
  }

  bit(odds: Uint16Array, place: number): number {
    const ofZero = odds[place]!;
    const bound = Math.imul(this.#range >>> PROBABILITY_BITS, ofZero);
    let bit = 0;
    if (this.#code >>> 0 < bound >>> 0) {
      this.#range = bound;
      odds[place] = ofZero + ((CERTAIN - ofZero) >> ADAPTATION_SHIFT);
    } else {
      this.#range = (this.#range - bound) | 0;
      this.#code = (this.#code - bound) | 0;
      odds[place] = ofZero - (ofZero >> ADAPTATION_SHIFT);
      bit = 1;
    }
    if (this.#range >>> 24 === 0) this.#shift();
    return bit;
  }

  /** A number, highest bit first. The odds of each bit depend on those before it. */
  tree(odds: Uint16Array, base: number, bits: number): number {
    let node = 1;
    for (let i = 0; i < bits; i++) node = (node << 1) | this.bit(odds, base + node);
    return node - (1 << bits);
  }

  /** The same, lowest bit first. */
  reversedTree(odds: Uint16Array, base: number, bits: number): number {
    let node = 1;
    let number = 0;
    for (let i = 0; i < bits; i++) {
      const bit = this.bit(odds, base + node);
      node = (node << 1) | bit;
      number |= bit << i;
    }
    return number;
  }

  /** Bits whose odds are always even. */
  direct(bits: number): number {
    let number = 0;
    for (let i = 0; i < bits; i++) {
      this.#range >>>= 1;
      const isOne = this.#code >>> 0 >= this.#range;
      if (isOne) this.#code = (this.#code - this.#range) | 0;
      number = (number << 1) | (isOne ? 1 : 0);
      if (this.#range >>> 24 === 0) this.#shift();
    }
    return number;
  }

  #shift(): void {
    this.#range <<= 8;
    this.#code = (this.#code << 8) | (this.#packed[this.#at++] ?? 0);
  }
}
