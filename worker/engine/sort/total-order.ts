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
  return (key, keyEnd) => {
    place.find(key, keyEnd);
    let low = 0;
    let high = blocks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(place, blocks[middle]!)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

function isBefore({ block, end }: KeyPlace, cut: Block): boolean {
  const shorter = Math.min(end, cut.bytes.length);
  const common = commonLength(block, 0, cut, 0, shorter);
  return common === shorter ? end < cut.bytes.length : block.bytes[common]! < cut.bytes[common]!;
}
