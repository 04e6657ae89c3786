/** LZMA: each symbol is a literal byte, or a match that copies earlier bytes. */
import type { Dictionary } from "./dictionary.ts";
import { evenOdds, RangeDecoder } from "./range-decoder.ts";

/** The state sums up the kinds of the last few symbols. In the first seven, the latest was a literal. */
const STATES = 12;
const LITERAL_STATES = 7;
const AFTER_LITERAL = Uint8Array.of(0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5);
const POSITIONS = 16;
const LITERAL_ODDS = 0x300;
const MIN_MATCH = 2;
/** From this slot on, the middle bits of a distance have even odds. */
const FIRST_FAR_SLOT = 14;

export class LzmaDecoder {
  readonly #contextBits: number;
  readonly #literalPositionMask: number;
  readonly #positionMask: number;
  readonly #literals: Uint16Array;
  readonly #isMatch = evenOdds(STATES * POSITIONS);
  readonly #isRepeat = evenOdds(STATES);
  readonly #isOlderRepeat = evenOdds(3 * STATES);
  readonly #isLongRepeat = evenOdds(STATES * POSITIONS);
  readonly #slots = evenOdds(4 * 64);
  readonly #nearBits = evenOdds(128);
  readonly #lowBits = evenOdds(16);
  readonly #matchLengths = new Lengths();
  readonly #repeatLengths = new Lengths();
  /** The last four distances, the latest first, each less one. */
  readonly #distances = new Uint32Array(4);
  #state = 0;

  /** `properties` holds the three numbers that xz calls lc, lp and pb. */
  constructor(properties: number) {
    const literalPositionBits = Math.floor(properties / 9) % 5;
    const positionBits = Math.floor(properties / 45);
    this.#contextBits = properties % 9;
    if (positionBits > 4 || this.#contextBits + literalPositionBits > 4)
      throw new Error("a chunk's properties are wrong");
    this.#literalPositionMask = (1 << literalPositionBits) - 1;
    this.#positionMask = (1 << positionBits) - 1;
    this.#literals = evenOdds(LITERAL_ODDS << (this.#contextBits + literalPositionBits));
  }

  /** Adds `count` bytes to the dictionary, which must have room for them. */
  decode(packed: Buffer, dictionary: Dictionary, count: number): void {
    const coder = new RangeDecoder(packed);
    const { bytes, reachBytes } = dictionary;
    const end = dictionary.end + count;
    let at = dictionary.end;
    while (at < end) {
      const position = at & this.#positionMask;
      if (coder.bit(this.#isMatch, this.#state * POSITIONS + position) === 0) {
        bytes[at] = this.#literal(coder, bytes, at);
        at++;
        continue;
      }
      const isRepeat = coder.bit(this.#isRepeat, this.#state) === 1;
      const matchEnd = at + (isRepeat ? this.#repeat(coder, position) : this.#match(coder, position));
      const distance = this.#distances[0]! + 1;
      if (distance > at || distance > reachBytes || matchEnd > end) break;
      for (; at < matchEnd; at++) bytes[at] = bytes[at - distance]!;
    }
    if (at < end || !coder.isAtEnd) throw new Error("a chunk does not decode");
    dictionary.end = end;
  }

  #literal(coder: RangeDecoder, bytes: Buffer, at: number): number {
    const previous = at > 0 ? bytes[at - 1]! : 0;
    const context =
      ((at & this.#literalPositionMask) << this.#contextBits) + (previous >> (8 - this.#contextBits));
    const base = LITERAL_ODDS * context;
    let node = 1;
    if (this.#state >= LITERAL_STATES) {
      // After a match, the byte that would have continued it sets the odds, for as long as the bits agree.
      const expected = bytes[at - this.#distances[0]! - 1]!;
      for (let shift = 7; shift >= 0; shift--) {
        const expectedBit = (expected >> shift) & 1;
        const bit = coder.bit(this.#literals, base + ((1 + expectedBit) << 8) + node);
        node = (node << 1) | bit;
        if (bit !== expectedBit) break;
      }
    }
    while (node < 0x100) node = (node << 1) | coder.bit(this.#literals, base + node);
    this.#state = AFTER_LITERAL[this.#state]!;
    return node & 0xff;
  }

  /** A match at a new distance. Returns its length. */
  #match(coder: RangeDecoder, position: number): number {
    const length = this.#matchLengths.decode(coder, position);
    this.#state = this.#state < LITERAL_STATES ? 7 : 10;
    this.#putFirst(this.#distance(coder, length), 3);
    return length;
  }

  /** A match at one of the last four distances. Returns its length. */
  #repeat(coder: RangeDecoder, position: number): number {
    const state = this.#state;
    let age = 0;
    while (age < 3 && coder.bit(this.#isOlderRepeat, age * STATES + state) === 1) age++;
    if (age === 0 && coder.bit(this.#isLongRepeat, state * POSITIONS + position) === 0) {
      this.#state = state < LITERAL_STATES ? 9 : 11;
      return 1;
    }
    this.#putFirst(this.#distances[age]!, age);
    this.#state = state < LITERAL_STATES ? 8 : 11;
    return this.#repeatLengths.decode(coder, position);
  }

  /** The slot gives the two highest bits of a distance, and how many follow. */
  #distance(coder: RangeDecoder, length: number): number {
    const slot = coder.tree(this.#slots, 64 * Math.min(length - MIN_MATCH, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const high = (2 | (slot & 1)) << bits;
    if (slot < FIRST_FAR_SLOT) return high | coder.reversedTree(this.#nearBits, high - slot, bits);
    return high | (coder.direct(bits - 4) << 4) | coder.reversedTree(this.#lowBits, 0, 4);
  }

  #putFirst(distance: number, replacedAge: number): void {
    const distances = this.#distances;
    for (let age = replacedAge; age > 0; age--) distances[age] = distances[age - 1]!;
    distances[0] = distance;
  }
}

/** A length is one of 8 short ones, of 8 middle ones, or of 256 long ones. */
class Lengths {
  readonly #isLonger = evenOdds(2);
  readonly #short = evenOdds(8 * POSITIONS);
  readonly #middle = evenOdds(8 * POSITIONS);
  readonly #long = evenOdds(256);

  decode(coder: RangeDecoder, position: number): number {
    if (coder.bit(this.#isLonger, 0) === 0) return MIN_MATCH + coder.tree(this.#short, 8 * position, 3);
    if (coder.bit(this.#isLonger, 1) === 0) return MIN_MATCH + 8 + coder.tree(this.#middle, 8 * position, 3);
    return MIN_MATCH + 16 + coder.tree(this.#long, 0, 8);
  }
}
