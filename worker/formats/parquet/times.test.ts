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
