import { MIB } from "../../../api/limits.ts";
import { kernels } from "../../kernels/kernels.ts";
import { BUFFER, fixedRoom, fixedWords } from "../../kernels/memory.ts";
import type { Counts } from "../counts.ts";
import { Block, copyBytes, WHOLE_MEMORY } from "../encoding/block.ts";
import { ByteWriter, SHORT_STRING_CHARS, writeAscii } from "../encoding/byte-writer.ts";
import { STRING_KEY } from "../encoding/key.ts";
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

const bytes = new Uint8Array(BUFFER);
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
  /** Whether it has passed on nothing but totals, and so no key twice. */
  hasTotalsOnly = true;
  readonly #fold: Fold;
  readonly #passOn: PassOn;
  readonly #counts: Counts;
  readonly #pair = new ByteWriter(Block.scratch(2 * MAX_TABLE_KEY_BYTES));
  readonly #form: TupleForm;
  readonly #heads: number;
  readonly #entries: number;
  #entriesEnd: number;
  #nextHead = 0;
  #waiting = 0;

  constructor(memory: Block, form: TupleForm, fold: Fold, passOn: PassOn, counts: Counts) {
    this.#heads = kernels.startTable(memory.address, memory.bytes.length, form.width);
    this.#nextHead = this.#heads;
    this.#entries = memory.address;
    this.#entriesEnd = memory.address;
    this.#form = form;
    this.#fold = fold;
    this.#passOn = passOn;
    this.#counts = counts;
  }

  /** Copies a value, for `add` to take. Returns its encoded size, or 0 if it has another form. */
  stage(value: unknown): number {
    return this.#form.pack(value, doubles, this.#placeOfValue(this.#waiting));
  }

  /** Adds the value that was staged last. The key lies at the start of `key`. */
  add(partition: number, key: Block, keyLength: number): void {
    const keyAt = this.#startHead(partition, keyLength);
    copyBytes(key, 0, keyLength, WHOLE_MEMORY, keyAt);
    this.#endHead(keyLength);
  }

  /** The same for the usual key, which need not be encoded first. Returns false for one that is long, or not ASCII. */
  addText(partition: number, key: string): boolean {
    const { length } = key;
    if (length > SHORT_STRING_CHARS) return false;
    const keyAt = this.#startHead(partition, 1 + length);
    bytes[keyAt] = STRING_KEY;
    if (!writeAscii(bytes, keyAt + 1, key)) return false;
    this.#endHead(1 + length);
    return true;
  }

  /** Returns where the key goes. */
  #startHead(partition: number, keyLength: number): number {
    const word = this.#nextHead >> 2;
    const lastWord = word + (paddedLength(keyLength) >> 2);
    words[lastWord] = 0;
    words[lastWord + 1] = 0;
    words[word] = partition;
    words[word + 1] = keyLength;
    return this.#nextHead + KEY_AT;
  }

  #endHead(keyLength: number): void {
    this.#nextHead += KEY_AT + paddedLength(keyLength);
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
    this.#nextHead = this.#heads;
    this.#entriesEnd = kernels.findEntries(count, VALUES, found.byteOffset);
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
        if (form.pack(total, doubles, place) === 0) this.#empty({ place, total });
      }
    }
    if (passed > 0) this.hasTotalsOnly = false;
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
  return head + KEY_AT + paddedLength(words[(head + KEY_LENGTH_AT) >> 2]!);
}

function paddedLength(keyLength: number): number {
  return (keyLength + 7) & ~7;
}
