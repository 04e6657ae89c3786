import { expect, it } from "vitest";
import { misfitAmong } from "./partitions.ts";

const folder = (name) => ({ name, kind: "folder", sizeBytes: 0 });
const file = (name, sizeBytes = 1) => ({ name, kind: "file", sizeBytes });

it.each([
  ["another field", folder("month=1"), "day=2/part-0", true],
  ["more fields", folder("day=2/hour=1"), "day=2/part-0", true],
  ["fewer fields", file("day=2/part-0"), "day=2/hour=1/part-0", true],
  ["fewer fields, from another program", file("day=2/data_0.parquet"), "day=2/hour=1/part-0", true],
  ["no field", file("part-0"), "day=2/part-0", true],
  ["another day", folder("day=1"), "day=2/part-0", false],
  ["an empty part at the top", file("part-0", 0), "day=2/part-0", false],
  ["a note at the top", file("README"), "day=2/part-0", false],
  ["folders that are no partitions", file("eu/part-0"), "eu/west/part-0", false],
])("a table with %s", (_, entry, newPart, isMisfit) => {
  expect(misfitAmong([entry], [newPart])).toBe(isMisfit ? entry.name : undefined);
});
