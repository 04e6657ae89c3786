import fc from "fast-check";
import { expect, it } from "vitest";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { encodeKey } from "../engine/encoding/key.ts";
import { keyFieldRules } from "./key-field-rules.ts";

function encoded(key) {
  const out = new ByteWriter();
  encodeKey(out, key);
  return [out.block, out.length];
}

function compare(sortBy, a, b) {
  const [first, second] = [a, b].map((key) => {
    const out = new ByteWriter();
    keyFieldRules({ sortBy, keyFieldSeparator: "|" }).writeSortKey(out, ...encoded(key));
    return out.written();
  });
  return Buffer.compare(first, second);
}

it.each([
  ["-k1,1", "a|z", 97],
  ["-k1,1", "hello", 99162322],
  ["-k1,1", "é|x", -1978],
  ["-k1,1", "日本語", 1439989690],
  ["-k1.2,1.2 -k9", "bad", 97],
  ["-k1,1 -k3,3", "hel|x|lo", 99162322],
  ["", "é", 0xe9],
])("hashes by %j the key %s as Hadoop does", (partitionBy, key, hash) => {
  expect(keyFieldRules({ partitionBy, keyFieldSeparator: "|" }).hash(...encoded(key))).toBe(hash);
});

it.each([
  ["-n", "-0", "0", 0],
  ["-n", "1", "1.0", 0],
  ["-n", "1e3", "2", -1],
  ["-n", "+5", "1", -1],
  ["-n", "010", "10", -1],
  ["-n", "abc", "b", -1],
  ["-k2,2", "a|x|1", "b|x|2", 0],
  ["-k2", "a|x|1", "b|x|2", -1],
  ["-k2,2", "z", "a||", -1],
  ["-r -k2,2", "z", "a|b", 1],
  ["-r -k1,1n", "1", "2", -1],
  ["-k1.2,1.4", "xa|b9", "ya|c0", -1],
])("orders by %s the keys %s and %s", (sortBy, a, b, order) => {
  expect(compare(sortBy, a, b)).toBe(order);
});

it("orders numbers of any length by value, and text by its bytes, in either direction", () => {
  const decimal = (n) =>
    `${n < 0n ? "-" : ""}${(n < 0n ? -n : n) / 100n}.${String((n < 0n ? -n : n) % 100n).padStart(2, "0")}`;
  const number = fc.oneof(fc.bigInt(), fc.bigInt({ min: -150n, max: 150n }));
  const text = fc.string({ unit: fc.constantFrom("a", "\0", "\x01", "é"), minLength: 1, maxLength: 3 });
  const property = fc.property(text, number, text, number, (a, m, b, n) => {
    const expected = Buffer.compare(Buffer.from(b), Buffer.from(a)) || Math.sign(Number(m - n));
    expect(compare("-k1,1r -k2,2n", `${a}|${decimal(m)}`, `${b}|${decimal(n)}`)).toBe(expected);
  });
  fc.assert(property, { numRuns: 2000 });
});
