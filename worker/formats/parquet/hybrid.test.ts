import fc from "fast-check";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { expect, it } from "vitest";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { decodeHybrid, encodeHybrid } from "./hybrid.ts";

it("packs what it and the library unpack, and refuses a page that is cut short", () => {
  const runs = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 40 }))), {
    minLength: 1,
    size: "medium",
  });
  const property = fc.property(fc.integer({ min: 1, max: 24 }), runs, (bits, given) => {
    const numbers = given.flatMap(([number, times]) => Array(times).fill(number % 2 ** bits));
    const out = new ByteWriter();
    encodeHybrid(out, bits, numbers);
    const bytes = out.written();
    const theirs = Array(numbers.length);
    readRleBitPackedHybrid(
      { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 },
      bits,
      theirs,
      bytes.length,
    );
    expect(theirs).toEqual(numbers);
    expect([...decodeHybrid(bytes, bits, numbers.length)]).toEqual(numbers);
    expect(() => decodeHybrid(bytes, bits, numbers.length + 8)).toThrow("lacks a value");
  });
  fc.assert(property, { numRuns: 200 });
});

it("unpacks numbers of 32 bits", () => {
  const bytes = Buffer.concat([
    Buffer.of(3),
    Buffer.from(Int32Array.of(1, -1, 2 ** 30, 0, 0, 0, 0, 0).buffer),
  ]);
  expect([...decodeHybrid(bytes, 32, 3)]).toEqual([1, -1, 2 ** 30]);
});
