import fc from "fast-check";
import { expect, it } from "vitest";
import { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { boundsIn, Dictionary } from "./dictionary.ts";
import { writePlain } from "./plain.ts";

const text = fc.string({
  unit: fc.constantFrom("a", "\0", "é", "\uff21", "😀", "sixteen-bytes-on"),
  maxLength: 3,
});

function plainOf(type, values) {
  const out = new ByteWriter();
  for (const value of values) writePlain(out, { type }, value);
  return out.written();
}

it.each([
  ["BYTE_ARRAY", 0, text],
  ["INT32", 4, fc.integer({ min: -3, max: 20 })],
  ["DOUBLE", 8, fc.constantFrom(0, -0, 1.5, Number.NaN, 2 ** 60)],
])("numbers the values of %s in the order in which they first come", (type, width, value) => {
  const property = fc.property(fc.array(fc.array(value, { size: "medium" })), (pages) => {
    const dictionary = new Dictionary(width);
    const seen = [];
    for (const values of pages) {
      const places = values.map((each) => {
        const place = seen.findIndex((other) => Object.is(other, each));
        return place < 0 ? seen.push(each) - 1 : place;
      });
      expect([...dictionary.enter(plainOf(type, values), values.length)]).toEqual(places);
    }
    expect(dictionary.count).toBe(seen.length);
    expect(dictionary.plain.equals(plainOf(type, seen))).toBe(true);
  });
  fc.assert(property);
});

it.each([
  ["many values", Array.from({ length: 20_000 }, (_, i) => String(i))],
  ["long values", ["x".repeat(600_000), "y".repeat(600_000)]],
  ["a huge value", ["x".repeat(3_000_000)]],
])("keeps the entries that it had before a page of %s", (_, values) => {
  const dictionary = new Dictionary(0);
  dictionary.enter(plainOf("BYTE_ARRAY", ["first"]), 1);
  expect(dictionary.enter(plainOf("BYTE_ARRAY", values), values.length)).toBeUndefined();
  expect([dictionary.count, dictionary.plain]).toEqual([1, plainOf("BYTE_ARRAY", ["first"])]);
});

it("bounds strings by their bytes, and tells when it cannot", () => {
  const property = fc.property(fc.array(text, { minLength: 1 }), (values) => {
    const sorted = values.map((value) => Buffer.from(value)).sort(Buffer.compare);
    expect(boundsIn(plainOf("BYTE_ARRAY", values))).toEqual([sorted[0], sorted.at(-1)]);
  });
  fc.assert(property, { numRuns: 300 });
  expect(boundsIn(plainOf("BYTE_ARRAY", ["a", "x".repeat(3_000_000)]))).toBeUndefined();
});
