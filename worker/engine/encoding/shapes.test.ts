import { expect, it } from "vitest";
import { ByteWriter } from "./byte-writer.ts";
import { decodeValue } from "./decode-value.ts";
import { encodeValue } from "./encode-value.ts";
import { makeRoomForShapes, NO_FIELDS } from "./shapes.ts";

it("decodes objects alike before and after their shape is compiled, and past the tree's limits", () => {
  makeRoomForShapes();
  const odd = ["__proto__", "constructor", '": 1 }; throw 1; //', "\u2028", "é", "", "7", "x".repeat(200)];
  const wide = Array.from({ length: 200 }, (_, i) => `f${i}`);
  for (const names of [odd.slice(0, -1), odd, odd.toReversed(), ["é"], ["è"], wide]) {
    const given = Object.fromEntries(names.map((name, i) => [name, { [name]: i }]));
    const out = new ByteWriter();
    encodeValue(out, given);
    for (let use = 0; use < 20; use++)
      expect(JSON.stringify(decodeValue(out.block, 0, out.length))).toBe(JSON.stringify(given));
  }
});

it("has room again for the attempt after one that filled the tree", () => {
  const shapeOf = (name) => NO_FIELDS.with(Buffer.from(name), 0, name.length);
  for (let i = 0; i < 5000; i++) shapeOf(`id-${i}`);
  expect(shapeOf("late")).toBeUndefined();
  makeRoomForShapes();
  expect(shapeOf("late")?.names).toEqual(["late"]);
});
