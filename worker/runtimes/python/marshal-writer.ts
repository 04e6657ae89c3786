import { KIB } from "../../../api/limits.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { asData, asPlainObject } from "../../engine/encoding/data.ts";
import { Utf8Text } from "../../engine/encoding/utf8-text.ts";
import { WholeFloat } from "../../engine/encoding/whole-float.ts";
import { BadRecordError } from "../../formats/record-reader.ts";
import * as codes from "./marshal-codes.ts";

/** Python's own limit is 2,000. */
const MAX_DEPTH = 1000;
const LONE_SURROGATE = /(\p{Cs})/u;

/** A key, whose arrays become tuples. */
export class AsKey {
  readonly key: unknown;

  constructor(key: unknown) {
    this.key = key;
  }

  /** For when its record is saved as a bad one. */
  toJSON(): unknown {
    return this.key;
  }
}

/** Writes what Python's `marshal.loads` reads. */
export class MarshalWriter {
  readonly out: ByteWriter = new ByteWriter(64 * KIB);

  /** A missing value is `None`, as in a list of JSON. */
  value(value: unknown, sequence: number = codes.LIST, depth = 0): void {
    if (typeof value === "string") this.#text(value);
    else if (typeof value === "number") this.#number(value);
    else if (value === null || value === undefined) this.out.byte(codes.NONE);
    else if (value instanceof Utf8Text) this.#utf8Text(value);
    else if (value instanceof WholeFloat) this.#double(value.value);
    else if (value instanceof AsKey) this.key(value.key);
    else this.#other(asData(value), sequence, depth);
  }

  key(key: unknown): void {
    this.value(key, codes.TUPLE);
  }

  /** The value of a record, which may have none. */
  valueOrAbsent(value: unknown): void {
    if (value === undefined) this.out.byte(codes.ELLIPSIS);
    else this.value(value);
  }

  /** Starts a list or a tuple. If its length is not known yet, what this returns is for `setLength`. */
  open(sequence: number, length = 0): number {
    return this.#head(sequence, length);
  }

  setLength(at: number, length: number): void {
    this.out.block.view.setInt32(at, length, true);
  }

  #head(code: number, number: number): number {
    const { out } = this;
    out.reserve(5);
    out.block.bytes[out.length] = code;
    out.block.view.setInt32(out.length + 1, number, true);
    out.length += 5;
    return out.length - 4;
  }

  #other(value: unknown, sequence: number, depth: number): void {
    if (depth > MAX_DEPTH)
      throw new BadRecordError(`the record is nested more than ${MAX_DEPTH} deep, which Python cannot take`);
    if (typeof value === "boolean") {
      this.out.byte(value ? codes.TRUE : codes.FALSE);
    } else if (typeof value === "bigint") {
      this.#long(value);
    } else if (value instanceof Uint8Array) {
      this.#head(codes.BYTES, value.length);
      this.out.bytes(value);
    } else if (Array.isArray(value)) {
      this.#head(sequence, value.length);
      for (const element of value) this.value(element, sequence, depth + 1);
    } else if (typeof value === "string" || typeof value === "number" || value === null) {
      this.value(value);
    } else {
      this.#dict(asPlainObject(value), depth);
    }
  }

  #dict(fields: Record<string, unknown>, depth: number): void {
    this.out.byte(codes.DICT);
    for (const name of Object.keys(fields)) {
      this.#text(name);
      this.value(fields[name], codes.LIST, depth + 1);
    }
    this.out.byte(codes.END);
  }

  #number(value: number): void {
    if (Object.is(value | 0, value)) this.#head(codes.INT32, value);
    else if (Number.isSafeInteger(value) && value !== 0) this.#long(BigInt(value));
    else this.#double(value);
  }

  #double(value: number): void {
    const { out } = this;
    out.byte(codes.DOUBLE);
    out.reserve(8);
    out.block.view.setFloat64(out.length, value, true);
    out.length += 8;
  }

  #long(value: bigint): void {
    const lengthAt = this.#head(codes.LONG, 0);
    let digits = 0;
    for (let rest = value < 0 ? -value : value; rest > 0; rest >>= codes.DIGIT_BITS, digits++) {
      const digit = Number(BigInt.asUintN(Number(codes.DIGIT_BITS), rest));
      this.out.byte(digit & 0xff);
      this.out.byte(digit >> 8);
    }
    this.setLength(lengthAt, value < 0 ? -digits : digits);
  }

  #text(text: string): void {
    const lengthAt = this.#head(codes.TEXT, 0);
    if (text.isWellFormed()) this.out.utf8(text);
    else this.#illFormed(text);
    this.setLength(lengthAt, this.out.length - lengthAt - 4);
  }

  #utf8Text({ block, start, end }: Utf8Text): void {
    this.#head(codes.TEXT, end - start);
    this.out.range(block, start, end);
  }

  #illFormed(text: string): void {
    for (const [place, part] of text.split(LONE_SURROGATE).entries()) {
      const unit = part.charCodeAt(0);
      if (place % 2 === 0) this.out.utf8(part);
      else this.out.bytes(Buffer.of(0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)));
    }
  }
}
