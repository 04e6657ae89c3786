import fc from "fast-check";
import { expect, it } from "vitest";
import { ByteWriter } from "./byte-writer.ts";

it("writes any number as String does", () => {
  const edge = fc.tuple(fc.nat(10), fc.constantFrom(-1, 0)).map(([power, step]) => 10 ** power + step);
  const property = fc.property(fc.array(fc.oneof(fc.nat(), fc.integer(), fc.double(), edge)), (numbers) => {
    const out = new ByteWriter(1);
    for (const number of numbers) out.decimal(number);
    expect(String(out.written())).toBe(numbers.join(""));
  });
  fc.assert(property, { examples: [[[-0, 2 ** 31 - 1, 2 ** 31]]] });
});
