import fc from "fast-check";
import { expect, it } from "vitest";
import { wholeNumber } from "../whole-number.ts";
import { timestamps } from "./read/times.ts";
import { ticksOf } from "./write/times.ts";

it("prints a time as Date does, and reads it back in any zone", () => {
  const instant = fc.date({ min: new Date(-8e15), max: new Date(8e15), noInvalidDate: true });
  const near = fc.date({ min: new Date("1680-01-01"), max: new Date("2260-01-01"), noInvalidDate: true });
  const property = fc.property(fc.oneof(instant, near), fc.nat(999), (date, micros) => {
    const ticks = BigInt(date.getTime()) * 1000n + BigInt(micros);
    const digits = String(micros).padStart(3, "0");
    const text = date.toISOString().replace("Z", `${digits}Z`);
    const inIndia = new Date(date.getTime() + 19_800_000).toISOString().replace("Z", `${digits}+05:30`);
    for (const stored of [ticks, wholeNumber(ticks)]) expect(timestamps(6, true)(stored)).toBe(text);
    for (const given of [text, inIndia]) expect(BigInt(ticksOf(given, 6, true))).toBe(ticks);
  });
  fc.assert(property, { numRuns: 500 });
});

it("takes a time as the reader prints it just as it takes one with a space, valid or not", () => {
  const two = (max) => fc.nat(max).map((number) => String(number).padStart(2, "0"));
  const year = fc.constantFrom("0000", "1677", "1969", "2024", "2255", "9999");
  const parts = fc.tuple(year, two(13), two(32), two(25), two(60), two(60), fc.stringMatching(/^\d{9}$/));
  const property = fc.property(
    parts,
    fc.constantFrom(3, 6, 9),
    fc.boolean(),
    ([y, month, day, hour, minute, second, fraction], digits, isUtc) => {
      const text = `${y}-${month}-${day}T${hour}:${minute}:${second}.${fraction.slice(0, digits)}${isUtc ? "Z" : ""}`;
      expect(ticksOf(text, digits, isUtc)).toBe(ticksOf(text.replace("T", " "), digits, isUtc));
    },
  );
  fc.assert(property, { numRuns: 500 });
});
