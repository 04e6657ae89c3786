import fc from "fast-check";
import { expect, it } from "vitest";
import { Block, copyBytes } from "./block.ts";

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
