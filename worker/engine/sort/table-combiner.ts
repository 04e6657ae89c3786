import { MIB } from "../../../api/limits.ts";
import { kernels } from "../../kernels/kernels.ts";
import { BUFFER, fixedRoom, fixedWords } from "../../kernels/memory.ts";
import type { Counts } from "../counts.ts";
import { addressOf, Block, WHOLE_MEMORY } from "../encoding/block.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import { numberValueSize } from "../encoding/encode-value.ts";
import { MAX_TUPLE_WIDTH, type TupleForm } from "../encoding/tuple.ts";
import type { Fold } from "../merge/balanced-fold.ts";

/** These follow `kernels/assembly/combine-table.ts`, which describes the table. */
export const MAX_TABLE_BYTES = 32 * MIB;
export const MAX_TABLE_KEY_BYTES = 256;
const BATCH_RECORDS = 256;
const NO_ROOM = 0;
const IS_NEW = -1;
const KEY_LENGTH_AT = 4;
const KEY_AT = 8;

const words = new Int32Array(BUFFER);
const doubles = new Float64Array(BUFFER);
const VALUES = fixedRoom(8 * BATCH_RECORDS * MAX_TUPLE_WIDTH);
const found = fixedWords(BATCH_RECORDS);

/** `pair` holds the key, and has room for the value. */
export type PassOn = (partition: number, pair: ByteWriter, value: unknown) => void;

/**
 * Folds tuples of one form before they are sorted. It holds their numbers, so no module can change one after emitting it. It
 * keeps totals for the first keys that a map emits, which in skewed data include the frequent ones. A key's total is passed
 * on ahead of any of its values that the table did not take, so their order is kept.
 */
export class TableCombiner {
  /** Once it is closed, it takes no more records. */
  isOpen = true;
  readonly #fold: Fold;
  readonly #passOn: PassOn;
  readonly #counts: Counts;
  readonly #pair = new ByteWriter(Block.scratch(2 * MAX_TABLE_KEY_BYTES));
  readonly #form: TupleForm;
  readonly #heads: number;
  readonly #entries: number;
  #entriesEnd: number;
  #waiting = 0;

  constructor(memory: Block, form: TupleForm, fold: Fold, passOn: PassOn, counts: Counts) {
    this.#heads = kernels.startTable(memory.address, memory.bytes.length, form.width);
    this.#entries = memory.address;
    this.#entriesEnd = memory.address;
    this.#form = form;
    this.#fold = fold;
    this.#passOn = passOn;
    this.#counts = counts;
  }

  /** Copies a value, for `add` to take. Returns its encoded size, or 0 if it has another form. */
  stage(value: unknown): number {
    const form = this.#form;
    const at = this.#placeOfValue(this.#waiting);
    if (!form.pack(value, doubles, at)) return 0;
    let sizeBytes = form.frameBytes;
    for (let i = 0; i < form.width; i++) sizeBytes += numberValueSize(doubles[at + i]!);
    return sizeBytes;
  }

  /** Adds the value that was staged last. The key lies at the start of `key`. */
  add(partition: number, key: Block, keyLength: number): void {
    kernels.stageKey(addressOf(key, 0, keyLength), keyLength, partition);
    if (++this.#waiting === BATCH_RECORDS) this.#flush();
  }

  /** Passes the totals on, ahead of any later value of their keys. */
  close(): void {
    this.#flush();
    if (this.isOpen) this.#empty();
  }

  #flush(): void {
    const form = this.#form;
    const count = this.#waiting;
    this.#waiting = 0;
    this.#entriesEnd = kernels.findEntries(VALUES, found.byteOffset);
    let passed = 0;
    for (let i = 0, head = this.#heads; i < count; i++, head = headEnd(head)) {
      const place = found[i]!;
      if (place === IS_NEW) continue;
      const value = form.unpack(doubles, this.#placeOfValue(i));
      if (place === NO_ROOM || !this.isOpen) {
        this.#pass(head, value);
        passed++;
      } else {
        const total = this.#fold(form.unpack(doubles, place), value);
        if (!form.pack(total, doubles, place)) this.#empty({ place, total });
      }
    }
    this.#counts.COMBINE_INPUT_RECORDS += count - passed;
  }

  #placeOfValue(number: number): number {
    return (VALUES >> 3) + number * this.#form.width;
  }

  /** `changed` is a total that no longer has the table's form. */
  #empty(changed?: { place: number; total: unknown }): void {
    const totalBytes = 8 * this.#form.width;
    this.isOpen = false;
    for (let entry = this.#entries; entry < this.#entriesEnd; entry = headEnd(entry + totalBytes)) {
      const place = entry >> 3;
      this.#pass(
        entry + totalBytes,
        place === changed?.place ? changed.total : this.#form.unpack(doubles, place),
      );
      this.#counts.COMBINE_OUTPUT_RECORDS++;
    }
  }

  #pass(head: number, value: unknown): void {
    const pair = this.#pair;
    const keyLength = words[(head + KEY_LENGTH_AT) >> 2]!;
    pair.clear();
    pair.range(WHOLE_MEMORY, head + KEY_AT, head + KEY_AT + keyLength);
    this.#passOn(words[head >> 2]!, pair, value);
  }
}

function headEnd(head: number): number {
  return head + KEY_AT + ((words[(head + KEY_LENGTH_AT) >> 2]! + 7) & ~7);
}
