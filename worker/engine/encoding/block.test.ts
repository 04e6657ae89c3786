import fc from "fast-check";
import { expect, it } from "vitest";
import { Block, copyBytes } from "./block.ts";
import { ByteWriter } from "./byte-writer.ts";

it("copies exactly the bytes of a range, those that look like a NaN too", () => {
  const bytes = fc.array(fc.constantFrom(0, 1, 0x7f, 0x80, 0xf0, 0xf7, 0xff), {
    maxLength: 400,
    size: "max",
  });
  const property = fc.property(bytes, fc.nat(9), fc.nat(9), (content, start, at) => {
    const from = new Block(Buffer.from([...Buffer.alloc(start, 2), ...content, 2]));
    const to = new Block(Buffer.alloc(at + content.length + 1, 3));
    copyBytes(from, start, start + content.length, to, at);
    expect(to.bytes.equals(Buffer.from([...Buffer.alloc(at, 3), ...content, 3]))).toBe(true);
  });
  fc.assert(property, { numRuns: 2000 });
});

it("writes any number as String does", () => {
  const edge = fc.tuple(fc.nat(10), fc.constantFrom(-1, 0)).map(([power, step]) => 10 ** power + step);
  const property = fc.property(fc.array(fc.oneof(fc.nat(), fc.integer(), fc.double(), edge)), (numbers) => {
    const out = new ByteWriter(1);
    for (const number of numbers) out.decimal(number);
    expect(String(out.written())).toBe(numbers.join(""));
  });
  fc.assert(property, { examples: [[[-0, 2 ** 31 - 1, 2 ** 31]]] });
});
