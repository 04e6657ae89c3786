/** `JsonTape` gives up on new objects once its process has seen very many, so these tests read the tape themselves. */
import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  EDGE_CHARACTERS,
  INVALID_UTF8,
  joinedFrom,
  place,
  room,
  surroundings,
} from "../../test/harness/kernels.ts";
import { kernels } from "./kernels.ts";

/** These follow `assembly/json.ts`. */
const KINDS = ["null", "false", "true", "number", "numeral", "string", "escaped", "array", "object"];
const ENTRY_BYTES = 16;
const ALL = 0;
const MAX_DEPTH = 64;

const NAMES = ["a", "ab", "", "é", "__proto__", "0", "a name of 17 byte", "a name of 17 bytE"];
const ESCAPES = ['\\"', "\\\\", "\\/", "\\b", "\\f", "\\n", "\\r", "\\t", "\\u00e9", "\\uD83d", "\\uaFfA"];

const around = surroundings(...Buffer.from('"\\0e.]} l'), 0x80);
const space = fc.constantFrom("", "", "", " ", "\t\r\n ");
const digits = fc.string({
  unit: fc.constantFrom(..."0123456789"),
  minLength: 1,
  maxLength: 18,
  size: "max",
});
const number = fc
  .tuple(
    fc.constantFrom("", "-"),
    digits.map((whole) => BigInt(whole)),
    fc.oneof(
      fc.constant(""),
      digits.map((fraction) => `.${fraction}`),
    ),
    fc.constantFrom("", "", "", "", "e5", "E+12", "e-07", "e400"),
  )
  .map((parts) => parts.join(""));
const string = joinedFrom([...ESCAPES, ...EDGE_CHARACTERS, " ", "]", ":"], 4).map(
  (content) => `"${content}"`,
);
const scalar = fc.oneof(number, string, fc.constantFrom("null", "true", "false"));

function spaced(text) {
  return fc.tuple(space, text, space).map((parts) => parts.join(""));
}

function objectOf(value) {
  const name = spaced(fc.constantFrom(...NAMES).map((chosen) => `"${chosen}"`));
  const member = fc.tuple(name, value).map((parts) => parts.join(":"));
  return fc.array(member, { maxLength: 4 }).map((members) => `{${members}}`);
}

function valueOfDepth(depth) {
  if (depth === 0) return spaced(scalar);
  const inner = valueOfDepth(depth - 1);
  const array = fc.array(inner, { maxLength: 3 }).map((elements) => `[${elements}]`);
  return spaced(fc.oneof(scalar, array, objectOf(inner)));
}

function fieldsOfDepth(depth) {
  const inner =
    depth === 0 ? fc.constant(undefined) : fc.option(fieldsOfDepth(depth - 1), { nil: undefined });
  return fc
    .array(fc.tuple(fc.constantFrom(...NAMES), inner), { maxLength: 6 })
    .map((fields) => new Map(fields));
}

/** Writes the lists of wanted fields, and returns the address of the outermost. */
function listFields(fields) {
  const { bytes, address } = room(2);
  let end = 0;
  const append = (data) => {
    const start = end;
    end += data.copy(bytes, start);
    return address + start;
  };
  const list = (wanted) => {
    if (!wanted) return ALL;
    const words = [...wanted].flatMap(([name, inner]) => [
      append(Buffer.from(name)),
      Buffer.byteLength(name),
      list(inner),
    ]);
    return append(Buffer.from(Int32Array.of(...words, 0).buffer));
  };
  return list(fields);
}

function readTape(tape, text) {
  let next = 0;
  const read = () => {
    const entry = tape.subarray(ENTRY_BYTES * next++);
    const members = { length: entry.readInt32LE(4) };
    const source = () => text.toString("utf8", entry.readInt32LE(8), entry.readInt32LE(12));
    const readers = {
      null: () => null,
      false: () => false,
      true: () => true,
      number: () => entry.readDoubleLE(8),
      numeral: () => Number(source()),
      string: () => source().slice(1, -1),
      escaped: () => JSON.parse(source()),
      array: () => Array.from(members, read),
      object: () => Object.fromEntries(Array.from(members, () => [read(), read()])),
    };
    return readers[KINDS[entry.readInt32LE(0)]]();
  };
  return read();
}

/** Undefined if the kernel gives up. */
function scan(source, filling = { shift: 0, filler: Buffer.of(0) }, fields = undefined) {
  const text = Buffer.from(source);
  const { block, from, to } = place(text, filling);
  const before = Buffer.from(block.bytes);
  const tapeBytes = ENTRY_BYTES * (text.length + 1);
  const tape = room(1, tapeBytes + ENTRY_BYTES);
  tape.bytes.fill(0xff);
  const isTaken = kernels.scanJson(from, to, listFields(fields), tape.address) === 1;
  expect(block.bytes.equals(before), "the text and what follows it are as they were").toBe(true);
  expect(tape.bytes.readInt32LE(tapeBytes), "the tape needs no more than an entry a byte").toBe(-1);
  return isTaken ? readTape(tape.bytes, text) : undefined;
}

function parse(bytes) {
  try {
    return isUtf8(bytes) ? JSON.parse(String(bytes)) : undefined;
  } catch {
    return undefined;
  }
}

function project(value, fields) {
  if (!fields || typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const wanted = Object.entries(value).filter(([name]) => fields.has(name));
  return Object.fromEntries(wanted.map(([name, member]) => [name, project(member, fields.get(name))]));
}

it("lists what JSON.parse makes", () => {
  const property = fc.property(valueOfDepth(3), around, (text, filling) => {
    expect(scan(text, filling)).toEqual(JSON.parse(text));
  });
  fc.assert(property, { numRuns: 400 });
});

it("rounds each number as JSON.parse does", () => {
  const property = fc.property(fc.array(number, { minLength: 10, maxLength: 10 }), (numbers) => {
    expect(scan(`[${numbers}]`)).toEqual(numbers.map(Number));
  });
  fc.assert(property, { numRuns: 200, examples: [[["-0", "-0.0", "9.007199254740993", "999999999999999"]]] });
});

it("lists only the wanted fields", () => {
  const row = objectOf(fc.oneof(valueOfDepth(1), objectOf(valueOfDepth(1))));
  const property = fc.property(row, fieldsOfDepth(1), around, (text, fields, filling) => {
    expect(scan(text, filling, fields)).toEqual(project(JSON.parse(text), fields));
  });
  fc.assert(property, { numRuns: 300 });
});

it("takes damaged text only if JSON.parse does, whether or not the damaged part is wanted", () => {
  const stray = fc.constantFrom("", ...'",:[]{}\\-+.0eEux \0\x1f\f', ...INVALID_UTF8);
  const damage = fc.record({ where: fc.nat(), removed: fc.constantFrom(0, 1, 1, 1e6), stray });
  const damages = fc.array(damage, { minLength: 8, maxLength: 8 });
  const property = fc.property(objectOf(valueOfDepth(1)), damages, around, (text, chosen, filling) => {
    const bytes = Buffer.from(text);
    for (const { where, removed, stray } of chosen) {
      const at = where % bytes.length;
      const damaged = Buffer.concat([
        bytes.subarray(0, at),
        Buffer.from(stray),
        bytes.subarray(at + removed),
      ]);
      const whole = scan(damaged, filling);
      if (whole !== undefined) expect(whole).toEqual(parse(damaged));
      expect(scan(damaged, filling, new Map())).toEqual(project(whole, new Map()));
    }
  });
  fc.assert(property, { numRuns: 200 });
});

it.each([
  [
    "numbers",
    ["-", "+1", "01", "-01", "1.", ".5", "1.e5", "1e", "1e+", "1e+-1", "0x1", "1 2", "1/", "1:", "NaN"],
  ],
  ["words", ["", " ", "nul", "nulll", "tru", "True", "fals", "xalse", "\ufeff1", "\v1"]],
  [
    "strings",
    ['"', '"a', '"\\', '"\\"', '"\\x"', '"\\u12"', '"\\u123g"', '"\\u@123"', '"\t"', '"\x1f"', "'a'"],
  ],
  ["arrays", ["[", "[1", "[1,", "[1,]", "[,1]", "[1 2]", "[1}", "[]]", "[[[["]],
  ["objects", ["{", '{"a"', '{"a":', '{"a"}', '{"a":}', '{"a":1,}', '{"a",1}', '{"a":1]', "{a:1}", "{1:1}"]],
])("refuses %s that are not JSON, whatever follows them", (_, texts) => {
  const property = fc.property(around, (filling) => {
    expect(texts.filter((text) => scan(text, filling) !== undefined)).toEqual([]);
  });
  fc.assert(property, { numRuns: 20 });
});

it("leaves deep values and escaped names to JSON.parse", () => {
  const nested = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  for (const [open, close] of [
    ["[", "]"],
    ['{"a":', "}"],
  ]) {
    expect(scan(nested(open, close, MAX_DEPTH))).toEqual(JSON.parse(nested(open, close, MAX_DEPTH)));
    expect(scan(nested(open, close, MAX_DEPTH + 1))).toBeUndefined();
  }
  expect(scan('{"\\u0061":1}', undefined, new Map([["a", undefined]]))).toBeUndefined();
});
