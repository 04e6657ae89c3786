import type { Block } from "./block.ts";
import { ExactObject, inOrder, JsonLiteral } from "./exact.ts";
import { type CellSource, layoutWith } from "./layouts.ts";
import { NO_FIELDS, objectOf } from "./shapes.ts";
import { tableOf } from "./signature.ts";
import { decodeText } from "./text.ts";
import {
  ARRAY,
  BIGINT,
  BYTES,
  BYTES_VALUE,
  DOUBLE,
  END,
  JSON_LITERAL,
  LAID_OUT,
  NATURAL,
  NULL,
  OBJECT,
  ORIGINAL_KEY,
  STRING,
  TEXT_VALUE,
  TRUE,
  TYPED_ROW,
  WHOLE_FLOAT,
} from "./value-tags.ts";
import { readVarint, varintSize } from "./varint.ts";
import { WholeFloat, wholeFloats } from "./whole-float.ts";

/** Where the value proper starts. It is `start` unless an original key comes first. */
export function skipOriginalKey(block: Block, start: number, end: number): number {
  return start < end && block.bytes[start] === ORIGINAL_KEY
    ? start + 5 + block.view.getInt32(start + 1)
    : start;
}

/** `isExact` is for a copy. Without it, all values are plain ones, as code expects. */
export function decodeValue(block: Block, start: number, end: number, isExact = false): unknown {
  if (start === end) return undefined;
  const tag = block.bytes[start];
  if (tag === NATURAL) return readVarint(block.bytes, start + 1);
  if (tag === TEXT_VALUE) return decodeText(block.bytes, start + 1, end);
  if (tag === BYTES_VALUE) return Buffer.from(block.bytes.subarray(start + 1, end));
  return new DataReader(block, start, isExact).read();
}

class DataReader implements CellSource {
  readonly #block: Block;
  readonly #isExact: boolean;
  #at: number;

  constructor(block: Block, at: number, isExact: boolean) {
    this.#block = block;
    this.#isExact = isExact;
    this.#at = at;
  }

  read(): unknown {
    const tag = this.#block.bytes[this.#at++];
    switch (tag) {
      case NATURAL:
        return this.#varint();
      case DOUBLE:
        return this.#block.view.getFloat64(this.#take(8));
      case STRING:
        return this.#string();
      case BIGINT:
        return BigInt(this.#string());
      case BYTES:
        return Buffer.from(this.#block.bytes.subarray(this.#take(this.#varint()), this.#at));
      case ARRAY:
        return this.#array();
      case OBJECT:
        return this.#object();
      case WHOLE_FLOAT:
        return this.#wholeFloat();
      case LAID_OUT:
        return this.#laidOut();
      case JSON_LITERAL:
        return this.#literal();
      case TYPED_ROW:
        return this.#typedRow();
      default:
        return tag === NULL ? null : tag === TRUE;
    }
  }

  /** Moves on by so many bytes, and returns where they start. */
  #take(length: number): number {
    this.#at += length;
    return this.#at - length;
  }

  #varint(): number {
    const value = readVarint(this.#block.bytes, this.#at);
    this.#at += varintSize(value);
    return value;
  }

  #string(): string {
    return decodeText(this.#block.bytes, this.#take(this.#varint()), this.#at);
  }

  #atEnd(): boolean {
    const atEnd = this.#block.bytes[this.#at] === END;
    if (atEnd) this.#at++;
    return atEnd;
  }

  #array(): unknown[] {
    const elements: unknown[] = [];
    while (!this.#atEnd()) elements.push(this.read());
    return elements;
  }

  #literal(): unknown {
    const literal = new JsonLiteral(this.#string());
    return this.#isExact ? literal : literal.value;
  }

  #wholeFloat(): unknown {
    const value = this.#block.view.getFloat64(this.#take(8));
    return wholeFloats.areDecoded ? new WholeFloat(value) : value;
  }

  #laidOut(): object {
    const layout = layoutWith(this.#block.view.getFloat64(this.#take(8)));
    const fields = layout.make(this);
    return this.#isExact && layout.isTyped ? new ExactObject(fields, layout.columns) : fields;
  }

  #typedRow(): object {
    const start = this.#take(this.#varint());
    const { columns, blank } = tableOf(this.#block.bytes, start, this.#at);
    const fields = { ...blank };
    for (const { name } of columns) fields[name] = this.read();
    return this.#isExact ? new ExactObject(fields, columns) : fields;
  }

  #object(): object {
    const cells: unknown[] = [];
    let shape = NO_FIELDS;
    while (!this.#atEnd()) {
      cells.push(this.read());
      const nameAt = this.#at;
      const longer = shape.with(this.#block.bytes, this.#take(this.#varint()), this.#at);
      if (!longer) {
        this.#at = nameAt;
        return this.#restOfObject([...shape.names, this.#string()], cells);
      }
      shape = longer;
    }
    return this.#ordered(shape.objectOf(cells), shape.names);
  }

  #restOfObject(names: string[], cells: unknown[]): object {
    while (!this.#atEnd()) {
      cells.push(this.read());
      names.push(this.#string());
    }
    return this.#ordered(objectOf(names, cells), names);
  }

  #ordered(fields: Record<string, unknown>, names: readonly string[]): object {
    return this.#isExact ? inOrder(fields, names) : fields;
  }
}
