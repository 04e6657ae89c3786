/**
 * Values of JSON, straight from their bytes. A kernel checks all of a value and lists the parts that are used, and only those
 * are made. `JSON.parse` needs a string first, makes every part, and enters each short string in V8's table of unique ones.
 */

import { KIB } from "../../api/limits.ts";
import { addressOf, Block, NO_BLOCK, STAGE_BYTES, type Stretch } from "../engine/encoding/block.ts";
import { exactNumber, inOrder, JsonLiteral } from "../engine/encoding/exact.ts";
import { NO_FIELDS, type Shape } from "../engine/encoding/shapes.ts";
import { decodeText } from "../engine/encoding/text.ts";
import { LONG_TEXT_BYTES, Utf8Text } from "../engine/encoding/utf8-text.ts";
import { kernels } from "../kernels/kernels.ts";
import { BUFFER, fixedWords } from "../kernels/memory.ts";
import { CellRow } from "./cell-row.ts";
import type { UsedFields } from "./record-reader.ts";

/** These follow `kernels/assembly/json.ts`, which describes the tape and the lists of fields. */
const ENTRY_WORDS = 4;
const NULL = 0;
const TRUE = 2;
const NUMBER = 3;
const NUMERAL = 4;
const STRING = 5;
const ESCAPED_STRING = 6;
const ARRAY = 7;
const OBJECT = 8;
const ALL = 0;
const FIELD_BYTES = 12;

const MAX_VALUE_BYTES = STAGE_BYTES;
/** A value that the kernel gave up on is read twice, so it is not shown the next few. */
const PAUSED_VALUES = 16;

const tape = fixedWords(ENTRY_WORDS * (MAX_VALUE_BYTES + 1));
const unescaped = Block.fixed(MAX_VALUE_BYTES + 16);
const TAPE = tape.byteOffset;
const numbers = new Float64Array(BUFFER, TAPE, tape.length / 2);

export class JsonTape {
  readonly #used: UsedFields | undefined;
  readonly #isCopy: boolean;
  readonly #keepsBytes: boolean;
  /** The row that `cells` fills, and its shape. */
  #cellRow = new CellRow([]);
  #cellShape = NO_FIELDS;
  #block = NO_BLOCK;
  #bytes = NO_BLOCK.bytes;
  #unescapedEnd = 0;
  #origin = 0;
  #at = 0;
  #isMade = false;
  #pause = 0;

  /** For a copy, values are exact. With `keepsBytes`, a long string is a `Utf8Text`. */
  constructor(used: UsedFields | undefined, isCopy = false, keepsBytes = false) {
    this.#keepsBytes = keepsBytes;
    this.#used = used;
    this.#isCopy = isCopy;
  }

  /** What `parseJson` would give, but for unused fields. Undefined for bytes that are not JSON in UTF-8, and for some that are. */
  read(record: Stretch): unknown {
    if (!this.#scan(record)) return undefined;
    const value = this.#value();
    return this.#endValue() ? value : undefined;
  }

  /** The fields of an object, for a copy. Only a cell that is nested is made. Undefined where `read` has to decide. */
  cells(record: Stretch): CellRow | undefined {
    if (!this.#scan(record) || tape[0] !== OBJECT) return undefined;
    const row = this.#cellRow;
    const members = tape[1]!;
    let shape: Shape | undefined = NO_FIELDS;
    this.#at = ENTRY_WORDS;
    for (let place = 0; place < members && shape && this.#isMade; place++) {
      shape = this.#withName(shape);
      // Only a row of the expected width can be of the expected shape.
      if (shape && members === row.cells.length) this.#cell(row, place, record.block);
      else if (shape) this.#value();
    }
    if (!this.#endValue() || !shape) return undefined;
    if (shape === this.#cellShape) return row;
    // The next row is likely to have these fields too.
    if (new Set(shape.names).size === members) {
      this.#cellShape = shape;
      this.#cellRow = new CellRow(shape.names.map((name) => ({ name })));
    }
    return undefined;
  }

  #cell(row: CellRow, place: number, block: Block): void {
    const at = this.#at;
    if (tape[at] === STRING) {
      row.setText(place, block, this.#origin + tape[at + 2]! + 1, this.#origin + tape[at + 3]! - 1);
      this.#at += ENTRY_WORDS;
    } else {
      row.cells[place] = this.#value();
    }
  }

  #scan({ block, start, end }: Stretch): boolean {
    if (end - start > MAX_VALUE_BYTES || this.#pause-- > 0) return false;
    const address = addressOf(block, start, end);
    this.#block = block;
    this.#bytes = block.bytes;
    this.#unescapedEnd = 0;
    this.#origin = start;
    this.#at = 0;
    this.#isMade =
      kernels.scanJson(address, address + end - start, wanted(this.#used), TAPE, Number(this.#isCopy)) === 1;
    return this.#endValue();
  }

  #endValue(): boolean {
    this.#pause = this.#isMade ? 0 : PAUSED_VALUES;
    return this.#isMade;
  }

  #value(): unknown {
    const at = this.#at;
    const kind = tape[at];
    this.#at += ENTRY_WORDS;
    switch (kind) {
      case STRING:
        return (this.#keepsBytes && this.#longText(at)) || this.#text(at, 1);
      case NUMBER:
        return numbers[(at >> 1) + 1];
      case OBJECT:
        return this.#object(tape[at + 1]!);
      case ARRAY:
        return this.#array(tape[at + 1]!);
      case ESCAPED_STRING:
        return (this.#keepsBytes && this.#longText(at)) || JSON.parse(this.#text(at, 0));
      case NUMERAL:
        return this.#isCopy ? exactNumber(this.#text(at, 0)) : new JsonLiteral(this.#text(at, 0)).value;
      default:
        return kind === NULL ? null : kind === TRUE;
    }
  }

  /** Undefined for a short one, and for one that is no UTF-8 once its escapes are read. */
  #longText(at: number): Utf8Text | undefined {
    const start = this.#origin + tape[at + 2]! + 1;
    const end = this.#origin + tape[at + 3]! - 1;
    if (end - start < LONG_TEXT_BYTES) return undefined;
    if (tape[at] === STRING) return new Utf8Text(this.#block, start, end);
    const address = addressOf(this.#block, start, end);
    const textStart = this.#unescapedEnd;
    const endAddress = kernels.unescapeJson(address, address + end - start, unescaped.address + textStart);
    if (endAddress === 0) return undefined;
    this.#unescapedEnd = endAddress - unescaped.address;
    return new Utf8Text(unescaped, textStart, this.#unescapedEnd);
  }

  /** Without so many bytes at either end. */
  #text(at: number, margin: number): string {
    return decodeText(
      this.#bytes,
      this.#origin + tape[at + 2]! + margin,
      this.#origin + tape[at + 3]! - margin,
    );
  }

  #array(length: number): unknown[] {
    const elements: unknown[] = [];
    while (elements.length < length && this.#isMade) elements.push(this.#value());
    return elements;
  }

  #object(members: number): object | undefined {
    const cells: unknown[] = new Array(members);
    let shape = NO_FIELDS;
    for (let i = 0; i < members && this.#isMade; i++) {
      const longer = this.#withName(shape);
      if (!longer) return undefined;
      shape = longer;
      cells[i] = this.#value();
    }
    const fields = shape.objectOf(cells);
    return this.#isCopy ? inOrder(fields, shape.names) : fields;
  }

  /** Takes a name off the tape. */
  #withName(shape: Shape): Shape | undefined {
    const at = this.#at;
    const longer = shape.with(
      this.#bytes,
      this.#origin + tape[at + 2]! + 1,
      this.#origin + tape[at + 3]! - 1,
    );
    this.#at += ENTRY_WORDS;
    // An object that is used as a map has no shape, and `JSON.parse` makes it sooner.
    this.#isMade = longer !== undefined;
    return longer;
  }
}

const lists = Block.fixed(64 * KIB);
let listed: { used: UsedFields | undefined; address: number } = { used: undefined, address: ALL };
let listsEnd = 0;

/** The kernel's memory holds the fields that were asked for last. */
function wanted(used: UsedFields | undefined): number {
  if (used !== listed.used) {
    listsEnd = 0;
    listed = { used, address: list(used) };
  }
  return listed.address;
}

/** An object whose list finds no room is read whole. */
function list(used: UsedFields | undefined): number {
  if (!used) return ALL;
  const start = listsEnd;
  const namesStart = start + FIELD_BYTES * (used.size + 1);
  const end = [...used.keys()].reduce((sum, name) => sum + Buffer.byteLength(name), namesStart);
  if (end > lists.bytes.length) return ALL;
  listsEnd = end;
  let field = start;
  let nameAt = namesStart;
  for (const [name, inner] of used) {
    const length = lists.bytes.write(name, nameAt);
    for (const word of [lists.address + nameAt, length, list(inner)])
      field = lists.bytes.writeInt32LE(word, field);
    nameAt += length;
  }
  lists.bytes.writeInt32LE(0, field);
  return lists.address + start;
}
