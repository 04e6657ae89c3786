import { expect, it } from "vitest";
import { usedFieldsOf } from "./used-fields.ts";

it.each([
  ["(row, ctx) => ctx.emit(row.user, row['bytes'])", ["user", "bytes"]],
  [
    "async function map(r) { const { a, 'b c': b = r.d } = r; return r?.e.f(r[2021]); }",
    ["a", "b c", "d", "e", "2021"],
  ],
  ["map({ a, b: { c } }, ctx = a) { this.seen.add(c); }", ["a", "b"]],
  ["(row, ctx) => ctx.emit(ctx.row, { row: import.meta.url, [row.a]: -row.b })", ["a", "b"]],
  ["() => 1", []],
])("%s uses only %j", (source, fields) => {
  expect([...usedFieldsOf(source)]).toEqual(fields);
});

it.each([
  "(row, ctx) => ctx.write(row)",
  "(row, ctx) => ctx.write({ row })",
  "(row, ctx) => ctx.write({ ...row })",
  "(row, ctx) => row[ctx.params.column]",
  "(row) => 'a' in row",
  "(row) => { for (const name in row) return name; }",
  "(row) => row.hasOwnProperty('a')",
  "(row) => (row?.valueOf)()",
  "(row) => row.valueOf``",
  "(row) => { const alias = row; return alias.a; }",
  "(row) => { const { a, ...rest } = row; }",
  "(row, ctx, all = row) => all",
  "(row) => class { field = row }",
  "(row) => lookup[row]",
  "({ a, ...rest }) => rest",
  "({ [name]: a }) => a",
  "(row = {}) => row",
  "(...all) => all[0]",
  "function () { return arguments[0]; }",
  "({ a }) => eval('a')",
  "function () { [native code] }",
  "(row) => r\\u006fw",
])("%s may use all", (source) => {
  expect(usedFieldsOf(source)).toBeUndefined();
});
