import fc from "fast-check";
import { expect, it } from "vitest";
import { readFormat, writeFormat } from "../../test/harness/read-format.ts";
import { parseJson } from "./parse-json.ts";

const JSONL = { format: "jsonl" };

it("yields each value once at any split size", async () => {
  const id = fc.bigInt({ min: 2n ** 53n, max: 2n ** 70n });
  const values = fc.array(
    fc.oneof(fc.string({ unit: "grapheme" }), fc.integer(), fc.tuple(id, id.map(String))),
  );
  const property = fc.asyncProperty(values, fc.integer({ min: 1, max: 60 }), async (given, split) => {
    const content = await writeFormat(JSONL, (writer) => given.map((value) => writer.write(value)));
    expect(await readFormat(content, JSONL, split)).toEqual(given);
  });
  await fc.assert(property, { numRuns: 100 });
});

it("makes a bigint only of a whole number that a double would round", async () => {
  const line =
    '{"id":1234567890123456789,"s":"\\"1234567890123456789","f":0.1234567890123456789,"n":9007199254740991}';
  expect(await readFormat(`\ufeff${line}\r\n\r\n`, JSONL)).toEqual([
    { id: 1234567890123456789n, s: '"1234567890123456789', f: 0.12345678901234568, n: 2 ** 53 - 1 },
  ]);
});

it("keeps the digits of a whole number that is written with a point", async () => {
  expect(await readFormat("[1234567890123456789.0, 12.0]", JSONL)).toEqual([[1234567890123456789n, 12]]);
});

it.each([
  ['[\n  {"a": 1}\n]', "set the input's format to json"],
  [Buffer.from('"caf\xe9"', "latin1"), "Set the input's encoding"],
])("names the way out for %s", async (content, message) => {
  await expect(readFormat(content, JSONL)).rejects.toThrow(message);
});

it("finds a long number wherever it stands", () => {
  for (let gap = 0; gap < 40; gap++)
    expect(parseJson(`[1,${" ".repeat(gap)}9007199254740993]`)).toEqual([1, 9007199254740993n]);
  expect(parseJson("9007199254740993")).toBe(9007199254740993n);
});
