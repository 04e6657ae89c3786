import { expect, it } from "vitest";
import { parse } from "yaml";
import { parseYaml } from "./yaml.ts";

const read = (text) => parseYaml(Buffer.from(text));

it("takes any number of uses of a small anchor, merged or not", () => {
  const [list] = read(`- &a { b: 1 }\n${"- *a\n- { <<: *a }\n".repeat(500)}`);
  expect(list).toEqual(new Array(1001).fill({ b: 1 }));
});

it.each([
  "[&a 1, *a, &a 2, *a]",
  "[&a [&a 1, *a], *a]",
  "[&a 1, &b [*a], &a 2, *b, *a]",
  "[&k key, { *k : 1 }, &n null, *n]",
  "[&a { x: 1, y: 1 }, &b { <<: *a, z: 2 }, { y: 3, <<: [*b, *a] }]",
])("reads %s as the library does", (text) => {
  expect(read(text)).toEqual([parse(text, { merge: true })]);
});

const laughs = (wrap) =>
  Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} ${wrap(`[${`*l${n}, `.repeat(9)}]`)}\n`).join(
    "",
  );

it.each([
  ["lists of lists", `l0: &l0 lol\n${laughs((list) => list)}`, "stand for more than 1024 KiB"],
  ["empty lists", `l0: &l0 []\n${laughs((list) => list)}`, "stand for more than"],
  ["merges of merges", `l0: &l0 {}\n${laughs((list) => `{ <<: ${list} }`)}`, "stand for more than"],
  ["a long text", `- &a ${"x".repeat(20_000)}\n${"- *a\n".repeat(60)}`, "stand for more than"],
  ["a value inside itself", "&a [*a]", "*a must come after"],
  ["another document's anchor", "&a 1\n---\n*a", "*a must come after"],
])("refuses %s", (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});
