import { isUtf8 } from "node:buffer";
import { assert } from "../../../platform/assert.ts";
import { Block } from "../../engine/encoding/block.ts";
import { NO_FIELDS, objectOf, type Shape } from "../../engine/encoding/shapes.ts";
import { decodeShortAscii } from "../../engine/encoding/text.ts";
import { LONG_TEXT_BYTES, Utf8Text } from "../../engine/encoding/utf8-text.ts";
import { WholeFloat } from "../../engine/encoding/whole-float.ts";
import { wholeNumber } from "../../formats/whole-number.ts";
import * as codes from "./marshal-codes.ts";

/** In Latin-1, the three bytes of half of a surrogate pair. */
const SURROGATE_BYTES = /(\xed[\xa0-\xbf][\x80-\xbf])/;

/** Reads what Python's `marshal.dumps` wrote of the built-in types. */
export class MarshalReader {
  readonly #block: Block;
  readonly #bytes: Buffer;
  readonly #view: DataView;
  readonly #keepsFloats: boolean;
  #keepsBytes = false;
  #at = 0;

  /** With `keepsFloats`, a float such as 2.0 stays apart from the int 2. */
  constructor(bytes: Buffer, keepsFloats = false) {
    this.#block = new Block(bytes);
    this.#bytes = bytes;
    this.#view = this.#block.view;
    this.#keepsFloats = keepsFloats;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#bytes.length;
  }

  /** Goes into a tuple, and returns its length. */
  enterTuple(): number {
    assert(this.#bytes[this.#at++] === codes.TUPLE, "a tuple follows");
    return this.#int32();
  }

  /** For the value of a record, in which a long text may be a `Utf8Text`. */
  readData(): unknown {
    this.#keepsBytes = true;
    const data = this.read();
    this.#keepsBytes = false;
    return data;
  }

  read(): unknown {
    const code = this.#bytes[this.#at++];
    switch (code) {
      case codes.TEXT:
        return (this.#keepsBytes && this.#longText()) || this.#text();
      case codes.INT32:
        return this.#int32();
      case codes.TUPLE:
      case codes.LIST:
        return this.#array();
      case codes.DICT:
        return this.#object();
      case codes.DOUBLE:
        return this.#double();
      case codes.LONG:
        return this.#long();
      case codes.BYTES:
        return Buffer.from(this.#bytes.subarray(this.#take(this.#int32()), this.#at));
      case codes.ELLIPSIS:
        return undefined;
      case codes.NONE:
        return null;
      default:
        assert(code === codes.TRUE || code === codes.FALSE, "Python sends only the built-in types");
        return code === codes.TRUE;
    }
  }

  /** Moves on by so many bytes, and returns where they start. */
  #take(length: number): number {
    this.#at += length;
    return this.#at - length;
  }

  #int32(): number {
    return this.#view.getInt32(this.#take(4), true);
  }

  #double(): number | WholeFloat {
    const value = this.#view.getFloat64(this.#take(8), true);
    return this.#keepsFloats && Number.isSafeInteger(value) ? new WholeFloat(value) : value;
  }

  #long(): number | bigint {
    const signedDigits = this.#int32();
    const start = this.#take(2 * Math.abs(signedDigits));
    let value = 0n;
    for (let at = this.#at - 2; at >= start; at -= 2)
      value = (value << codes.DIGIT_BITS) | BigInt(this.#view.getUint16(at, true));
    return wholeNumber(signedDigits < 0 ? -value : value);
  }

  #longText(): Utf8Text | undefined {
    const start = this.#at + 4;
    const end = start + this.#view.getInt32(this.#at, true);
    if (end - start < LONG_TEXT_BYTES || !isUtf8(this.#bytes.subarray(start, end))) return undefined;
    this.#at = end;
    return new Utf8Text(this.#block, start, end);
  }

  #text(): string {
    const bytes = this.#bytes;
    const start = this.#take(this.#int32());
    const ascii = decodeShortAscii(bytes, start, this.#at);
    if (ascii !== undefined) return ascii;
    const text = bytes.toString(undefined, start, this.#at);
    return text.includes("\ufffd") ? withSurrogates(bytes.subarray(start, this.#at)) : text;
  }

  #array(): unknown[] {
    const elements = new Array<unknown>(this.#int32());
    for (let i = 0; i < elements.length; i++) elements[i] = this.read();
    return elements;
  }

  #object(): object {
    const names: string[] = [];
    const cells: unknown[] = [];
    let shape: Shape | undefined = NO_FIELDS;
    while (this.#bytes[this.#at++] !== codes.END) {
      const start = this.#at + 4;
      const name = this.#text();
      shape = name.isWellFormed() ? shape?.with(this.#bytes, start, this.#at) : undefined;
      names.push(name);
      cells.push(this.read());
    }
    return shape ? shape.objectOf(cells) : objectOf(names, cells);
  }
}

function withSurrogates(bytes: Buffer): string {
  const parts = bytes.toString("latin1").split(SURROGATE_BYTES);
  const decoded = parts.map((part, place) => {
    if (place % 2 === 0) return Buffer.from(part, "latin1").toString();
    return String.fromCharCode(0xd000 | ((part.charCodeAt(1) & 0x3f) << 6) | (part.charCodeAt(2) & 0x3f));
  });
  return decoded.join("");
}
