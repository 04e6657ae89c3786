import fc from "fast-check";
import { expect, it } from "vitest";
import { FlatRows } from "./flat-rows.ts";
import { parseJson } from "./parse-json.ts";

const rowOf = (names, tokens, gap = "") =>
  `{${names.map((name, i) => `${JSON.stringify(name)}:${gap}${tokens[i]}`).join(`,${gap}`)}}`;

function knowing(names) {
  const rows = new FlatRows();
  const text = rowOf(names, [1, 1, 1]);
  for (let i = 0; i < 100; i++) rows.learn(text, JSON.parse(text));
  return rows;
}

const name = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.constantFrom("__proto__", "a.b", "$&", "\\", "\n", "7"),
);
const token = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }).map((value) => JSON.stringify(value)),
  fc.string({ unit: fc.constantFrom(...'-+.0019eE"\\,}\t') }),
  fc.string({ unit: fc.constantFrom(...'a"\\,\té') }).map((text) => `"${text}"`),
  fc.bigInt(-(10n ** 18n), 10n ** 18n).map(String),
  fc.constantFrom('""', "-0", "1e400", "01", "1.", "truer", "null"),
);

it("gives what the long way gives, or nothing", () => {
  let taken = 0;
  const tokens = fc.array(fc.tuple(token, token, token), { size: "medium" });
  const names = fc.array(name, { maxLength: 3 });
  const property = fc.property(names, tokens, fc.constantFrom("", " "), (given, lines, gap) => {
    const rows = knowing(given);
    for (const text of lines.map((line) => rowOf(given, line, gap))) {
      const row = rows.parse(text);
      if (row === undefined) continue;
      taken += given.length;
      expect(Object.entries(row)).toEqual(Object.entries(parseJson(text)));
    }
  });
  fc.assert(property, { numRuns: 200 });
  expect(taken).toBeGreaterThan(200);
});

it("makes a new object of each row", () => {
  const rows = knowing(["a"]);
  expect(['{"a":"x"}', '{"a":2}', '{"b":2}'].map((text) => rows.parse(text))).toEqual([
    { a: "x" },
    { a: 2 },
    undefined,
  ]);
});

it("leaves a long row to the long way, whose fields do not keep it in memory", () => {
  expect(knowing(["a"]).parse(`{"a":"${"x".repeat(300)}"}`)).toBeUndefined();
});
