import fc from "fast-check";
import { expect, it } from "vitest";
import { Block } from "../engine/encoding/block.ts";
import { toJson } from "../engine/encoding/json.ts";
import { Utf8Text } from "../engine/encoding/utf8-text.ts";
import { kernels } from "./kernels.ts";

const given = Block.fixed(16_384);
const result = Block.fixed(16_384);

const awkward = fc.constantFrom(
  '"',
  "\\",
  "/",
  "\n",
  "\t",
  "\b",
  "\f",
  "\r",
  "\0",
  "\x1f",
  "\x7f",
  "plain-text-",
);
const character = fc.oneof(awkward, fc.string({ unit: "binary", minLength: 1, maxLength: 1 }));

it("escapes as JSON.stringify does, whatever follows the text", () => {
  const property = fc.property(
    fc.string({ unit: character, size: "medium" }),
    fc.constantFrom(1, 1, 1, 700),
    (unit, times) => {
      const bytes = Buffer.from(`${unit.repeat(times)}"\n`);
      expect(toJson(new Utf8Text(new Block(bytes), 0, bytes.length - 2))).toBe(
        JSON.stringify(unit.repeat(times)),
      );
    },
  );
  fc.assert(property, { numRuns: 200 });
});

it("reads escapes as JSON.parse does, and gives up on half of a surrogate pair", () => {
  const escapeOf = (unit) => `\\u${unit.toString(16).padStart(4, "0")}`;
  const piece = fc.oneof(
    { arbitrary: character.map((text) => JSON.stringify(text).slice(1, -1)), weight: 12 },
    {
      arbitrary: fc.constantFrom(0, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff).map(escapeOf),
      weight: 6,
    },
    {
      arbitrary: fc.constantFrom("\\/", "\\u00E9", "\\uD83D\\ude00", "\\ud800\\udc00", "\\udbff\\udfff"),
      weight: 6,
    },
    { arbitrary: fc.constantFrom("\\ud83d", "\\ude00"), weight: 1 },
  );
  const property = fc.property(fc.string({ unit: piece, maxLength: 30, size: "max" }), (content) => {
    const length = given.bytes.write(`${content}\\ude00`) - 6;
    const end = kernels.unescapeJson(given.address, given.address + length, result.address);
    const text = JSON.parse(`"${content}"`);
    const found = end === 0 ? undefined : result.bytes.toString("hex", 0, end - result.address);
    expect(found).toBe(text.isWellFormed() ? Buffer.from(text).toString("hex") : undefined);
  });
  fc.assert(property, { numRuns: 500 });
});
