import type { Counts } from "../counts.ts";
import type { Block } from "../encoding/block.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import type { TupleForm } from "../encoding/tuple.ts";
import { numberValueSize } from "../encoding/value.ts";
import type { Fold } from "../merge/balanced-fold.ts";
import { encodeFolded } from "../merge/folded-records.ts";
import { CombineTable, packedWords, packKey } from "./combine-table.ts";

export const MAX_TABLE_KEY_BYTES = 252;
const BATCH_RECORDS = 128;

export type PassOn = (partition: number, pair: ByteWriter, keyEnd: number) => void;

/**
 * Folds tuples of one form before they are sorted. It holds their numbers, so no module can change one after emitting it. A key has
 * all of its values either in the table or passed on, so their order is kept. Records wait in a small batch, since the
 * table is larger than the CPU's caches, and lookups one by one would each wait for memory.
 */
export class TableCombiner {
  /** Once it is closed, it takes no more records. */
  isOpen = true;
  readonly #table: CombineTable;
  readonly #fold: Fold;
  readonly #passOn: PassOn;
  readonly #counts: Counts;
  readonly #pair = new ByteWriter();
  readonly #keys = new Int32Array(BATCH_RECORDS * packedWords(MAX_TABLE_KEY_BYTES));
  readonly #hashes = new Int32Array(BATCH_RECORDS);
  readonly #partitions = new Int32Array(BATCH_RECORDS);
  readonly #form: TupleForm;
  readonly #values: Float64Array;
  #keysEnd = 0;
  #waiting = 0;

  constructor(memory: Block, form: TupleForm, fold: Fold, passOn: PassOn, counts: Counts) {
    this.#table = new CombineTable(memory, form.width);
    this.#form = form;
    this.#values = new Float64Array(BATCH_RECORDS * form.width);
    this.#fold = fold;
    this.#passOn = passOn;
    this.#counts = counts;
  }

  /** Copies a value, for `add` to take. Returns its encoded size, or 0 if it has another form. */
  stage(value: unknown): number {
    const form = this.#form;
    const at = this.#waiting * form.width;
    if (!form.pack(value, this.#values, at)) return 0;
    let sizeBytes = form.frameBytes;
    for (let i = 0; i < form.width; i++) sizeBytes += numberValueSize(this.#values[at + i]!);
    return sizeBytes;
  }

  /** Adds the value that was staged last. The key lies at the start of `key`, which must reach to the end of its last word. */
  add(partition: number, key: Block, keyLength: number): void {
    const i = this.#waiting++;
    this.#hashes[i] = packKey(key, keyLength, this.#keys, this.#keysEnd);
    this.#partitions[i] = partition;
    this.#keysEnd += packedWords(keyLength);
    if (this.#waiting === BATCH_RECORDS) this.#flush();
  }

  /** Passes the totals on, ahead of any later value of their keys. */
  close(): void {
    this.#flush();
    if (this.isOpen) this.#empty();
  }

  #flush(): void {
    const keys = this.#keys;
    const count = this.#waiting;
    this.#waiting = 0;
    this.#keysEnd = 0;
    this.#table.warm(this.#hashes, count);
    for (let i = 0, at = 0; i < count; i++, at += packedWords(keys[at]!)) {
      const partition = this.#partitions[i]!;
      const entry = this.isOpen ? this.#table.entryOf(keys, at, this.#hashes[i]!, partition) : 0;
      const value = this.#form.unpack(this.#values, i * this.#form.width);
      if (entry === 0) this.#pass(partition, keys, at, value);
      else this.#foldInto(entry, value);
    }
  }

  #foldInto(entry: number, value: unknown): void {
    const table = this.#table;
    const total = table.isNew ? value : this.#fold(this.#totalOf(entry), value);
    this.#counts.COMBINE_INPUT_RECORDS++;
    if (!this.#form.pack(total, table.totals, table.totalAt(entry))) this.#empty({ entry, total });
  }

  #totalOf(entry: number): unknown {
    return this.#form.unpack(this.#table.totals, this.#table.totalAt(entry));
  }

  #empty(changed?: { entry: number; total: unknown }): void {
    const table = this.#table;
    this.isOpen = false;
    table.forEach((entry, partition, at) => {
      this.#pass(partition, table.words, at, entry === changed?.entry ? changed.total : this.#totalOf(entry));
      this.#counts.COMBINE_OUTPUT_RECORDS++;
    });
  }

  #pass(partition: number, keys: Int32Array, at: number, value: unknown): void {
    const pair = this.#pair;
    const keyLength = keys[at]!;
    pair.length = 0;
    for (let i = 1; i < packedWords(keyLength); i++) pair.int32(keys[at + i]!);
    pair.length = keyLength;
    encodeFolded(pair, value);
    this.#passOn(partition, pair, keyLength);
  }
}
