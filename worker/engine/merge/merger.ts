import { compareKeys, type RecordStream, type RecordView } from "../encoding/record.ts";
import type { SegmentCursor } from "./segment-cursor.ts";

const EXHAUSTED = 2 ** 53;

/**
 * A k-way merge on a tree of losers, which costs one comparison for each level. Equal keys come out in the
 * order of their cursors, and that is what keeps a key's values in input order.
 */
export class Merger implements RecordStream {
  readonly #cursors: readonly SegmentCursor[];
  /** The start of each cursor's key, which settles many comparisons without touching the records. */
  readonly #prefixes: Float64Array;
  /** Node n's children are 2n and 2n + 1, and the cursors are the leaves. */
  readonly #losers: Int32Array;
  #winner = -1;

  constructor(cursors: readonly SegmentCursor[]) {
    this.#cursors = cursors;
    this.#prefixes = new Float64Array(cursors.length);
    this.#losers = new Int32Array(cursors.length);
  }

  next(): RecordView | undefined {
    if (this.#cursors.length === 0) return undefined;
    const winner = this.#winner < 0 ? this.#play(1) : this.#replay(this.#winner);
    this.#winner = winner;
    return this.#prefixes[winner] === EXHAUSTED ? undefined : this.#cursors[winner]!.record;
  }

  #play(node: number): number {
    if (node >= this.#cursors.length) {
      this.#advance(node - this.#cursors.length);
      return node - this.#cursors.length;
    }
    const left = this.#play(2 * node);
    const right = this.#play(2 * node + 1);
    const leftWins = this.#precedes(left, right);
    this.#losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  #replay(cursor: number): number {
    const losers = this.#losers;
    this.#advance(cursor);
    let winner = cursor;
    for (let node = (cursor + losers.length) >> 1; node > 0; node >>= 1) {
      const rival = losers[node]!;
      if (this.#precedes(rival, winner)) {
        losers[node] = winner;
        winner = rival;
      }
    }
    return winner;
  }

  #advance(cursor: number): void {
    const record = this.#cursors[cursor]!.next();
    this.#prefixes[cursor] = record === undefined ? EXHAUSTED : prefixOf(record);
  }

  #precedes(a: number, b: number): boolean {
    const prefixA = this.#prefixes[a]!;
    const prefixB = this.#prefixes[b]!;
    if (prefixA !== prefixB) return prefixA < prefixB;
    const order = prefixA === EXHAUSTED ? 0 : compareKeys(this.#cursors[a]!.record, this.#cursors[b]!.record);
    return order === 0 ? a < b : order < 0;
  }
}

/** A key's first seven bytes, padded with zeros. The first is a small tag, so a double holds them all. */
function prefixOf({ block, keyStart, keyEnd }: RecordView): number {
  if (keyEnd - keyStart >= 7) {
    return block.view.getInt32(keyStart) * 2 ** 24 + (block.view.getInt32(keyStart + 3) & 0xffffff);
  }
  let prefix = 0;
  for (let i = keyStart; i < keyStart + 7; i++) prefix = prefix * 256 + (i < keyEnd ? block.bytes[i]! : 0);
  return prefix;
}
