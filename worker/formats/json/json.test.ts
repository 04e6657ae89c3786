import fc from "fast-check";
import { expect, it } from "vitest";
import { readFormat } from "../../../test/harness/read-format.ts";
import { toJson } from "../../engine/encoding/json.ts";
import { sourceOf } from "../chunks.ts";
import { readJson } from "./reader.ts";

const JSON_INPUT = { format: "json" };

async function open(text, chunkBytes) {
  const bytes = Buffer.from(text);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return readJson({ input: JSON_INPUT, open: async () => sourceOf(chunks()) });
}

async function read(text, chunkBytes, take = (reader) => reader.record()) {
  const reader = await open(text, chunkBytes);
  const records = [];
  while (await reader.fill()) while (reader.next()) records.push(take(reader));
  return records;
}

const tricky = fc.string({ unit: fc.constantFrom(...'a"\\[]{},\n é😀') });
const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), tricky, fc.dictionary(tricky, fc.array(tricky)));

it("gives the elements of arrays, and other values as they come, wherever reads end", async () => {
  const layout = fc.record({ indent: fc.nat(2), gap: fc.constantFrom(" ", "\n", "\r\n\t", "\n\ufeff") });
  const property = fc.asyncProperty(
    fc.array(fc.oneof(value, fc.array(value, { maxLength: 4 })), { maxLength: 4 }),
    layout,
    fc.integer({ min: 1, max: 20 }),
    async (values, { indent, gap }, chunkBytes) => {
      const texts = values.map((each) => JSON.stringify(each, null, indent));
      const records = await read(gap + texts.join(gap), chunkBytes, (reader) => reader.verbatim());
      expect(records.map((text) => JSON.parse(text))).toEqual(texts.flatMap((text) => JSON.parse(text)));
    },
  );
  await fc.assert(property, { numRuns: 100 });
});

it("needs nothing between values", async () => {
  expect(await read('{"a":"}{"}{}"x"1[2,[3]][]null{}NaN', 3)).toEqual([
    { a: "}{" },
    {},
    "x",
    1,
    2,
    [3],
    null,
    {},
    Number.NaN,
  ]);
});

it("knows each record's offset and line", async () => {
  const places = await read('[\n{"a":\n1},\n\n 2]', 2, ({ offset, lineNumber }) => [offset, lineNumber]);
  expect(places).toEqual([
    [2, 2],
    [14, 5],
  ]);
});

it("keeps long numbers, and in a copy all digits and the order of fields", async () => {
  const row = '{"b":1.0,"7":12345678901234567890}';
  expect(await readFormat(`[${row}]`, JSON_INPUT)).toEqual([{ b: 1, 7: 12345678901234567890n }]);
  expect(toJson(await readFormat(`[${row}]`, { ...JSON_INPUT, isCopy: true }))).toBe(`[${row}]`);
});

it.each([
  ["utf-16", Buffer.from('\ufeff["é"]', "utf16le"), "é"],
  ["windows-1252", Buffer.from('["\x80"]', "latin1"), "€"],
  // The second byte of this character is that of a backslash.
  ["shift_jis", Buffer.from('["\x95\x5c"]', "latin1"), "表"],
])("reads %s", async (encoding, content, text) => {
  expect(await readFormat(content, { ...JSON_INPUT, encoding })).toEqual([text]);
});

it("fails wherever an array is cut", async () => {
  const text = '[{"a": "x\\"]"}, 12, "b", [true]]';
  for (let end = 1; end < text.length; end++)
    await expect(read(text.slice(0, end), 5)).rejects.toThrow("the JSON file ends inside");
});

it.each([
  ["[1 2]", '"2" where "," or "]" should be'],
  ["[1,]", '"]" where a value should be'],
  ["{},{}", '"," where a value should be'],
  ['[{"a":"x},\n{"a":"y"}]', "open at a line's end"],
  ["[{a:1}]", "set map.maxBadRecords"],
  [Buffer.from("\ufeff[1]", "utf16le"), "encoding to utf-16"],
  [Buffer.from("[1]", "utf16le"), "encoding to utf-16"],
])("names the fault in %s", async (content, message) => {
  await expect(readFormat(content, JSON_INPUT)).rejects.toThrow(message);
});
