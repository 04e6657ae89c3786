/**
 * Keys as bytes whose order is the keys' order, so that nothing past `emit` needs to decode one. A key is a tag
 * and its content. Inside an array, text and bytes end in a zero, and their own zeros and ones are escaped.
 */

import type { Key } from "../../../api/module.ts";
import type { Block } from "./block.ts";
import { ByteWriter } from "./byte-writer.ts";
import { checkDepth, describeType, InvalidDataError } from "./data.ts";
import { numberSize, readNumber, writeBigint, writeNumber } from "./number-key.ts";
import { decodeText } from "./text.ts";

export const END = 0;
const ESCAPE = 1;

const NULL_KEY = 1;
const FALSE_KEY = 2;
const TRUE_KEY = 3;
export const NUMBER_KEY = 4;
export const STRING_KEY = 5;
export const BYTES_KEY = 6;
export const ARRAY_KEY = 7;

/**
 * Returns whether `decodeKey` gives back the same types. It does not for 42n, whose bytes must be those of 42;
 * such a key also travels, as it was, in front of its value.
 */
export function encodeKey(out: ByteWriter, key: unknown): boolean {
  if (typeof key === "string") {
    out.byte(STRING_KEY);
    out.utf8(key);
    return true;
  }
  if (key instanceof Uint8Array) {
    out.byte(BYTES_KEY);
    out.bytes(key);
    return true;
  }
  return encodeElement(out, key, 0);
}

const scratch = new ByteWriter();

/** Checks a key that is not going to be encoded, so that the same keys are refused wherever they are emitted. */
export function checkKey(key: unknown): void {
  if (typeof key === "string" || Number.isFinite(key)) return;
  scratch.length = 0;
  encodeKey(scratch, key);
}

/** Encodes a key so that no other key's bytes start with its own. */
function encodeElement(out: ByteWriter, key: unknown, depth: number): boolean {
  if (typeof key === "number" || typeof key === "bigint") {
    out.byte(NUMBER_KEY);
    return typeof key === "number" ? writeNumber(out, key) : writeBigint(out, key);
  }
  if (Array.isArray(key)) return encodeArray(out, key, depth);
  if (typeof key === "string" || key instanceof Uint8Array) {
    const start = out.length + 1;
    encodeKey(out, key);
    terminate(out, start);
  } else if (key === null) {
    out.byte(NULL_KEY);
  } else if (typeof key === "boolean") {
    out.byte(key ? TRUE_KEY : FALSE_KEY);
  } else {
    const allowed = "null, a boolean, a number, a bigint, a string, bytes, or an array of these";
    throw new InvalidDataError(`${describeType(key)} cannot be a key. A key is ${allowed}.`);
  }
  return true;
}

function encodeArray(out: ByteWriter, key: readonly unknown[], depth: number): boolean {
  checkDepth(depth);
  out.byte(ARRAY_KEY);
  let exact = true;
  for (const element of key) exact = encodeElement(out, element, depth + 1) && exact;
  out.byte(END);
  return exact;
}

/** Escapes what was written since `start`, in place and from the back, and ends it. */
export function terminate(out: ByteWriter, start: number): void {
  let shift = 0;
  for (let i = start; i < out.length; i++) if (out.block.bytes[i]! <= ESCAPE) shift++;
  out.reserve(shift);
  const { bytes } = out.block;
  let i = out.length;
  out.length += shift;
  while (shift > 0) {
    const byte = bytes[--i]!;
    bytes[i + shift] = byte <= ESCAPE ? byte + 1 : byte;
    if (byte <= ESCAPE) bytes[i + --shift] = ESCAPE;
  }
  out.byte(END);
}

/** Where the element of an array that starts here ends. `flip` is 0xff if its bits were inverted, and otherwise 0. */
export function elementEnd(block: Block, start: number, flip: number): number {
  const { bytes } = block;
  const tag = bytes[start]! ^ flip;
  let at = start + 1;
  if (tag === NUMBER_KEY) return at + 9 + (bytes[at + 8]! ^ flip);
  if (tag < NUMBER_KEY) return at;
  while ((bytes[at]! ^ flip) !== END) at = tag === ARRAY_KEY ? elementEnd(block, at, flip) : at + 1;
  return at + 1;
}

export function decodeKey(block: Block, start: number, end: number): Key {
  const tag = block.bytes[start];
  if (tag === STRING_KEY) return decodeText(block.bytes, start + 1, end);
  if (tag === BYTES_KEY) return Buffer.from(block.bytes.subarray(start + 1, end));
  return new ElementReader(block, start).read();
}

class ElementReader {
  readonly #block: Block;
  #at: number;

  constructor(block: Block, at: number) {
    this.#block = block;
    this.#at = at;
  }

  read(): Key {
    const tag = this.#block.bytes[this.#at++];
    if (tag === STRING_KEY) return this.#text();
    if (tag === BYTES_KEY) return Buffer.from(this.#unescape());
    if (tag === ARRAY_KEY) return this.#array();
    if (tag !== NUMBER_KEY) return tag === NULL_KEY ? null : tag === TRUE_KEY;
    const start = this.#at;
    this.#at += numberSize(this.#block, start);
    return readNumber(this.#block, start);
  }

  #array(): Key[] {
    const elements: Key[] = [];
    while (this.#block.bytes[this.#at] !== END) elements.push(this.read());
    this.#at++;
    return elements;
  }

  #text(): string {
    const { bytes } = this.#block;
    const start = this.#at;
    let end = start;
    while (bytes[end]! > ESCAPE) end++;
    if (bytes[end] === ESCAPE) return this.#unescape().toString();
    this.#at = end + 1;
    return decodeText(bytes, start, end);
  }

  #unescape(): Buffer {
    const { bytes } = this.#block;
    const escaped = bytes.subarray(this.#at, bytes.indexOf(END, this.#at));
    this.#at += escaped.length + 1;
    if (!escaped.includes(ESCAPE)) return escaped;
    const plain = Buffer.allocUnsafe(escaped.length);
    let length = 0;
    for (let i = 0; i < escaped.length; i++)
      plain[length++] = escaped[i] === ESCAPE ? escaped[++i]! - 1 : escaped[i]!;
    return plain.subarray(0, length);
  }
}
