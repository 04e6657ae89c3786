import fc from "fast-check";
import { expect, it } from "vitest";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { decodeValue } from "../engine/encoding/decode-value.ts";
import { encodeValue } from "../engine/encoding/encode-value.ts";
import { toJson } from "../engine/encoding/json.ts";
import { parseExactJson, parseJson } from "./parse-json.ts";

const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,24})?([eE][+-]?\d{1,3})?$/);
const name = fc.oneof(fc.nat(3000).map(String), fc.constantFrom("__proto__", "NaN", '"1":'), fc.string());
const { text } = fc.letrec((tie) => ({
  text: fc.oneof(
    { maxDepth: 3 },
    number,
    name.map((value) => JSON.stringify(value)),
    fc.constantFrom("null", "true"),
    fc.array(tie("text"), { maxLength: 3 }).map((texts) => `[${texts}]`),
    fc
      .uniqueArray(fc.tuple(name, tie("text")), { maxLength: 4, selector: ([key]) => key })
      .map((fields) => `{${fields.map(([key, value]) => `${JSON.stringify(key)}:${value}`)}}`),
  ),
}));

it("gives a copy the same text back, also through the shuffle, where code gets what it would from the text", () => {
  const property = fc.property(text, (given) => {
    const out = new ByteWriter();
    encodeValue(out, parseExactJson(given));
    expect(toJson(decodeValue(out.block, 0, out.length, true))).toBe(given);
    expect(decodeValue(out.block, 0, out.length)).toEqual(parseJson(given));
  });
  fc.assert(property, { numRuns: 500 });
});

it.each([parseJson, parseExactJson])("%o takes Python's words for numbers, but not in a string", (parse) => {
  expect(parse('{"a": NaN, "b": [-Infinity, Infinity], "NaN": "NaN"}')).toEqual({
    a: Number.NaN,
    b: [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY],
    NaN: "NaN",
  });
  for (const bad of ["{NaN: 1}", "[-NaN]", "[1NaN]", "[NaN1]", "[NaN, 01]", "{1.0: 2}", "[nan]", "[1.0.0]"])
    expect(() => parse(bad), bad).toThrow(SyntaxError);
});

it("reads a string of millions of escapes beside a number that it has to keep", () => {
  const row = parseExactJson(`{"text":"${"\\n".repeat(6_000_000)}\\\\","id":9007199254740993}`);
  expect([row.text.length, row.id]).toEqual([6_000_001, 9007199254740993n]);
});
