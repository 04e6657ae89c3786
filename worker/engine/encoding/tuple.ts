/**
 * A tuple is a number, or a short array or plain object of numbers, such as `{ count, sum }`. It takes fixed room, so totals
 * of it can wait in a table as doubles, and folding it from left to right never copies more than that.
 */

import { ByteWriter } from "./byte-writer.ts";
import { isPlainObject } from "./data.ts";
import { encodeValue, numberValueSize } from "./encode-value.ts";
import { rowMaker } from "./row-maker.ts";

export const MAX_TUPLE_WIDTH = 16;

/** The form that tuples of one kind share. */
export interface TupleForm {
  /** How many numbers it has. */
  width: number;
  /** What an encoded one takes, besides its numbers. */
  frameBytes: number;
  /** Returns false, having perhaps written some numbers, if the value has another form. */
  pack(value: unknown, to: Float64Array, at: number): boolean;
  unpack(from: Float64Array, at: number): unknown;
}

const NUMBER: TupleForm = {
  width: 1,
  frameBytes: 0,
  pack: (value, to, at) => {
    if (typeof value !== "number") return false;
    to[at] = value;
    return true;
  },
  unpack: (from, at) => from[at],
};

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

function arrayForm(width: number, frameBytes: number): TupleForm {
  return {
    width,
    frameBytes,
    pack: (value, to, at) => {
      if (!isPlainArray(value) || value.length !== width) return false;
      for (let i = 0; i < width; i++) if (!NUMBER.pack(value[i], to, at + i)) return false;
      return true;
    },
    unpack: (from, at) => {
      const numbers: number[] = [];
      for (let i = 0; i < width; i++) numbers.push(from[at + i]!);
      return numbers;
    },
  };
}

function objectForm(names: readonly string[], frameBytes: number): TupleForm {
  const width = names.length;
  const make = rowMaker(names.map((name, place) => [name, place]));
  const cells = new Float64Array(width);
  return {
    width,
    frameBytes,
    pack: (value, to, at) => {
      if (!isPlainObject(value)) return false;
      let count = 0;
      for (const name in value)
        if (name !== names[count] || !NUMBER.pack(value[name], to, at + count++)) return false;
      return count === width;
    },
    unpack: (from, at) => {
      for (let i = 0; i < width; i++) cells[i] = from[at + i]!;
      return make(cells);
    },
  };
}

function isPlainArray(value: unknown): value is unknown[] {
  return Array.isArray(value) && !("toJSON" in value);
}
