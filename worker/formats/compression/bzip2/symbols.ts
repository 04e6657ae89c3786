/** Undoes a block's last two steps: the Huffman codes, and the move-to-front with its runs of zeros. */
import { type Bits, expectValid } from "./bits.ts";

const MAX_CODE_BITS = 20;
const SYMBOLS_PER_SELECTOR = 50;
/** Symbols 0 and 1 are the digits 1 and 2 of a run's length. */
const LAST_RUN_SYMBOL = 1;

/** Writes the block's bytes, still in Burrows-Wheeler order, into `column`, and returns their number. */
export function readColumn(bits: Bits, column: Int32Array): number {
  const front = readUsedBytes(bits);
  const endSymbol = front.length + 1;
  const selected = readCodes(bits, endSymbol + 1);
  let length = 0;
  let weight = 1;
  for (let count = 0; ; count++) {
    const code = selected[(count / SYMBOLS_PER_SELECTOR) | 0];
    expectValid(code, "a block's length");
    const symbol = code.read(bits);
    if (symbol === endSymbol) return length;
    const isRun = symbol <= LAST_RUN_SYMBOL;
    const end = length + (isRun ? weight * (symbol + 1) : 1);
    expectValid(end <= column.length, "a block's length");
    const byte = isRun ? front[0]! : moveToFront(front, symbol - 1);
    while (length < end) column[length++] = byte;
    weight = isRun ? 2 * weight : 1;
  }
}

function readUsedBytes(bits: Bits): Uint8Array {
  const setIn = (word: number): number[] => [...Array(16).keys()].filter((bit) => word & (0x8000 >> bit));
  const used = setIn(bits.read(16)).flatMap((high) => setIn(bits.read(16)).map((low) => 16 * high + low));
  expectValid(used.length > 0, "a block's alphabet");
  return Uint8Array.from(used);
}

/** The code of each group of symbols. */
function readCodes(bits: Bits, symbols: number): HuffmanCode[] {
  const order = Uint8Array.from(Array(bits.read(3)).keys());
  const selectors = Array.from({ length: bits.read(15) }, () => {
    let rank = 0;
    while (bits.read(1)) rank++;
    expectValid(rank < order.length, "a selector");
    return moveToFront(order, rank);
  });
  const codes = Array.from(order, () => new HuffmanCode(readLengths(bits, symbols)));
  return selectors.map((selector) => codes[selector]!);
}

function readLengths(bits: Bits, symbols: number): number[] {
  let length = bits.read(5);
  return Array.from({ length: symbols }, () => {
    while (bits.read(1)) length += bits.read(1) ? -1 : 1;
    expectValid(length >= 1 && length <= MAX_CODE_BITS, "a code's length");
    return length;
  });
}

function moveToFront(list: Uint8Array, rank: number): number {
  const value = list[rank]!;
  for (let i = rank; i > 0; i--) list[i] = list[i - 1]!;
  list[0] = value;
  return value;
}

/** A canonical code: shorter codes come first, and those of one length count up in their symbols' order. */
class HuffmanCode {
  readonly #symbols: number[];
  readonly #countOfLength = new Int32Array(MAX_CODE_BITS + 1);

  constructor(lengths: readonly number[]) {
    this.#symbols = [...lengths.keys()].sort((a, b) => lengths[a]! - lengths[b]!);
    for (const length of lengths) this.#countOfLength[length]!++;
  }

  read(bits: Bits): number {
    for (let length = 1, rank = 0, shorter = 0; length <= MAX_CODE_BITS; length++) {
      const count = this.#countOfLength[length]!;
      rank = 2 * rank + bits.read(1);
      if (rank < count) return this.#symbols[shorter + rank]!;
      rank -= count;
      shorter += count;
    }
    throw new Error("a code is not valid");
  }
}
