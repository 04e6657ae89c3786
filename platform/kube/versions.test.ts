import { expect, it } from "vitest";
import { compareVersions } from "./versions.ts";

it("orders versions that a double would take for the same", () => {
  const versions = ["0", "9", "10", "1767000000000000001", "1767000000000000002"];
  expect(versions.toReversed().sort(compareVersions)).toEqual(versions);
});
