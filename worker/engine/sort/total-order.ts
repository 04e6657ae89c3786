/** `sort.total`: each reducer takes one range of the keys. */
import { Block, commonLength, NO_BLOCK } from "../encoding/block.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import { RecordView } from "../encoding/record.ts";
import type { KeyRules, Span } from "./key-rules.ts";

/** The bytes that give a key its place among the parts: those by which it sorts, as far as its group shares them. */
export class KeyPlace implements Span {
  block: Block = NO_BLOCK;
  start = 0;
  end = 0;
  readonly #rules: KeyRules;
  readonly #sortKey = new ByteWriter();
  readonly #record = new RecordView();

  constructor(rules: KeyRules) {
    this.#rules = rules;
  }

  find(key: Block, keyEnd: number): void {
    const { writeSortKey, locateGroup, groupBy } = this.#rules;
    this.#sortKey.length = 0;
    writeSortKey?.(this.#sortKey, key, keyEnd);
    this.block = writeSortKey ? this.#sortKey.block : key;
    this.end = writeSortKey ? this.#sortKey.length : keyEnd;
    if (groupBy === undefined) return;
    this.#record.block = this.block;
    locateGroup?.(this.#record, this);
  }
}

/** `cuts` are in order. Each is the least place in the part after it. */
export function byRanges(rules: KeyRules, cuts: readonly Buffer[]): KeyRules["partition"] {
  const place = new KeyPlace(rules);
  const blocks = cuts.map((cut) => new Block(cut));
  const first = blocks[0] ?? NO_BLOCK;
  const last = blocks.at(-1) ?? NO_BLOCK;
  const shared = commonLength(first, 0, last, 0, Math.min(first.bytes.length, last.bytes.length));
  const cutsBelow = countBelow(cuts, shared);
  return (key, keyEnd) => {
    place.find(key, keyEnd);
    const { block, end } = place;
    // No step of the search can be predicted, and the first byte in which the cuts differ saves most of them.
    const isNarrowed = end > shared && commonLength(block, 0, first, 0, shared) === shared;
    let low = isNarrowed ? cutsBelow[block.bytes[shared]!]! : 0;
    let high = isNarrowed ? cutsBelow[block.bytes[shared]! + 1]! : blocks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(place, blocks[middle]!)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** For each byte and for 256, how many of the cuts have a lower one at `at`, or none. */
function countBelow(cuts: readonly Buffer[], at: number): Int32Array {
  const counts = new Int32Array(257);
  for (const cut of cuts) counts[(cut[at] ?? -1) + 1]!++;
  for (let byte = 1; byte < counts.length; byte++) counts[byte]! += counts[byte - 1]!;
  return counts;
}

function isBefore({ block, end }: KeyPlace, cut: Block): boolean {
  const shorter = Math.min(end, cut.bytes.length);
  const common = commonLength(block, 0, cut, 0, shorter);
  return common === shorter ? end < cut.bytes.length : block.bytes[common]! < cut.bytes[common]!;
}
