import { expect, it } from "vitest";
import { compareColumns, tableOf } from "./agreement.ts";

const part = (name, types) => ({ name, columns: Object.entries(types) });

it("takes the same columns in any order", () => {
  expect(
    compareColumns([part("p0", { a: "int64", b: "string" }), part("p1", { b: "string", a: "int64" })]),
  ).toEqual([]);
});

it("refuses a column of two types, even if a part between them lacks it", () => {
  const parts = [part("p0", { id: "double" }), part("p1", { b: "string" }), part("p2", { id: "int64" })];
  expect(() => compareColumns(parts)).toThrow('"id" is double in p0 and int64 in p2');
});

it("warns of a column that only some parts have", () => {
  expect(compareColumns([part("p0", { a: "double", b: "string" }), part("p1", { a: "double" })])).toEqual([
    expect.stringContaining('p1 lacks the column "b"'),
  ]);
});

it("takes name=value folders for pieces of one table, and others for tables", () => {
  const names = ["part-0", "day=1/part-0", "users/day=1/part-0", "users/part-1", "orders/part-0"];
  expect(names.map(tableOf)).toEqual(["", "", "users", "users", "orders"]);
});
