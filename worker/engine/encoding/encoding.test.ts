import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { anyKey, compareKeys } from "../../../test/harness/model.ts";
import { ByteWriter } from "./byte-writer.ts";
import { decodeValue } from "./decode-value.ts";
import { encodeValue } from "./encode-value.ts";
import { decodeKey, encodeKey } from "./key.ts";

function encoded(encode, data) {
  const out = new ByteWriter(1);
  encode(out, data);
  return out;
}

describe("keys", () => {
  it("sort as their bytes do", () => {
    const property = fc.property(anyKey, anyKey, (a, b) => {
      const order = Buffer.compare(encoded(encodeKey, a).written(), encoded(encodeKey, b).written());
      expect(order).toBe(compareKeys(a, b));
    });
    fc.assert(property, { numRuns: 5000 });
  });

  it("come back equal, and the very same where encodeKey says so", () => {
    const property = fc.property(anyKey, (key) => {
      const out = new ByteWriter();
      const isExact = encodeKey(out, key);
      const back = decodeKey(out.block, 0, out.length);
      expect(compareKeys(back, key)).toBe(0);
      if (isExact) expect(back).toEqual(key);
    });
    fc.assert(property, { numRuns: 2000 });
  });

  it("take -0 for 0", () => {
    expect(encoded(encodeKey, -0).written()).toEqual(encoded(encodeKey, 0).written());
  });

  it.each([
    [Number.NaN, "NaN cannot be a key"],
    [[1, Number.NaN], "NaN cannot be a key"],
    [undefined, "undefined cannot be a key"],
    [{ id: 1 }, "an object cannot be a key"],
    [new Date(0), "a Date cannot be a key"],
  ])("refuse %o", (key, message) => {
    expect(() => encoded(encodeKey, key)).toThrow(message);
  });
});

describe("values", () => {
  const roundTrip = (value) => {
    const out = encoded(encodeValue, value);
    return decodeValue(out.block, 0, out.length);
  };

  it("come back the same", () => {
    const leaf = fc.oneof(fc.jsonValue({ stringUnit: "binary" }), fc.bigInt(), fc.double(), anyKey);
    const value = fc.oneof(leaf, fc.array(leaf), fc.dictionary(fc.string(), leaf));
    fc.assert(
      fc.property(value, (given) => void expect(roundTrip(given)).toEqual(given)),
      { numRuns: 1000 },
    );
  });

  it("keep a field named __proto__ as data", () => {
    const value = JSON.parse('{"__proto__":{"admin":true}}');
    expect(JSON.stringify(roundTrip(value))).toBe('{"__proto__":{"admin":true}}');
  });

  it.each([
    [new Map(), "a Map cannot be a value"],
    [Promise.resolve(), "Await it first"],
    [{ f: () => 1 }, "a function cannot be a value"],
  ])("refuse what JSON would lose: %o", (value, message) => {
    expect(() => roundTrip(value)).toThrow(message);
  });

  it("refuse data that contains itself", () => {
    const loop = [];
    loop.push(loop);
    expect(() => roundTrip(loop)).toThrow("contains itself");
  });
});
