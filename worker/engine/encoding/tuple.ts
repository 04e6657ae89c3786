/**
 * A tuple is a number, or a short array or plain object of numbers, such as `{ count, sum }`. It takes fixed room, so totals
 * of it can wait in a table as doubles, and folding it from left to right never copies more than that.
 */

import { ByteWriter } from "./byte-writer.ts";
import { isPlainObject } from "./data.ts";
import { encodeValue, numberValueSize } from "./encode-value.ts";
import { compileRow, type Row } from "./row-maker.ts";

export const MAX_TUPLE_WIDTH = 16;

/** The form that tuples of one kind share. */
export interface TupleForm {
  /** How many numbers it has. */
  width: number;
  /** Returns the value's encoded size. Or else 0, having perhaps written some numbers, if it has another form. */
  pack(value: unknown, to: Float64Array, at: number): number;
  unpack(from: Float64Array, at: number): unknown;
}

const NUMBER: TupleForm = { width: 1, pack: packNumber, unpack: numberAt };

function packNumber(value: unknown, to: Float64Array, at: number): number {
  if (typeof value !== "number") return 0;
  to[at] = value;
  return numberValueSize(value);
}

/** Once V8 has seen a field get a double, it gives that field memory of its own in every such object. */
function numberAt(from: Float64Array, at: number): number {
  const number = from[at]!;
  return Object.is(number | 0, number) ? number | 0 : number;
}

export function isTuple(value: unknown): boolean {
  if (typeof value === "number") return true;
  const members = isPlainObject(value) ? Object.values(value) : value;
  if (!isPlainArray(members) || members.length === 0 || members.length > MAX_TUPLE_WIDTH) return false;
  for (const member of members) if (typeof member !== "number") return false;
  return true;
}

export function tupleFormOf(value: unknown): TupleForm | undefined {
  if (typeof value === "number") return NUMBER;
  if (!isTuple(value)) return undefined;
  const numbers = Object.values(value as object);
  const out = new ByteWriter();
  encodeValue(out, value);
  const frameBytes = numbers.reduce((left, number) => left - numberValueSize(number), out.length);
  return Array.isArray(value)
    ? arrayForm(value.length, frameBytes)
    : objectForm(Object.keys(value as object), frameBytes);
}

/** `frameBytes` is what an encoded one takes, besides its numbers. */
function arrayForm(width: number, frameBytes: number): TupleForm {
  return {
    width,
    pack: (value, to, at) => {
      if (!isPlainArray(value) || value.length !== width) return 0;
      let sizeBytes = frameBytes;
      for (let i = 0; i < width; i++) {
        const numberBytes = packNumber(value[i], to, at + i);
        if (numberBytes === 0) return 0;
        sizeBytes += numberBytes;
      }
      return sizeBytes;
    },
    unpack: (from, at) => {
      const numbers: number[] = [];
      for (let i = 0; i < width; i++) numbers.push(numberAt(from, at + i));
      return numbers;
    },
  };
}

function objectForm(names: readonly string[], frameBytes: number): TupleForm {
  const width = names.length;
  const make: (read: typeof numberAt, from: Float64Array, at: number) => Row = compileRow(
    ["numberAt", "from", "at"],
    names.map((name, place) => [name, place]),
    (place) => `numberAt(from, at + ${place})`,
  );
  return {
    width,
    pack: (value, to, at) => {
      if (typeof value !== "object" || value === null) return 0;
      let sizeBytes = frameBytes;
      let count = 0;
      for (const name in value) {
        const numberBytes = name === names[count] ? packNumber((value as Row)[name], to, at + count++) : 0;
        if (numberBytes === 0) return 0;
        sizeBytes += numberBytes;
      }
      return count === width && isPlainObject(value) ? sizeBytes : 0;
    },
    unpack: (from, at) => make(numberAt, from, at),
  };
}

function isPlainArray(value: unknown): value is unknown[] {
  return Array.isArray(value) && !("toJSON" in value);
}
