import { expect, it } from "vitest";
import { NEARLY_SAME_NUMBERS } from "./agreement.ts";

it.each([
  ["1\t0.30000000000000004\n2\t1.2E3\n", true],
  ["1\t0.3001\n2\t1200\n", false],
  ["1\t0.3\n3\t1200\n", false],
  ["1\t0.3\n2\tNaN\n", false],
  ["1\t0.3\n", false],
])("%j agrees: %s", (other, agrees) => {
  expect(NEARLY_SAME_NUMBERS.holds("1\t0.3\n2\t1200\n", other)).toBe(agrees);
});
