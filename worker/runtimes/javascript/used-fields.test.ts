import { expect, it } from "vitest";
import { usedFieldsOf } from "./used-fields.ts";

const pathsIn = (used) =>
  [...used].flatMap(([name, inner]) =>
    inner ? (inner.size > 0 ? pathsIn(inner) : [""]).map((path) => `${name}.${path}`) : [name],
  );

it.each([
  ["(row, ctx) => ctx.emit(row.user, row['bytes'])", ["user", "bytes"]],
  [
    "async function map(r) { const { a, 'b c': b = r.d } = r; return r?.e.f(r[2021]); }",
    ["a", "b c", "d", "e", "2021"],
  ],
  ["map({ a, b: { c } }, ctx = a) { this.seen.add(c); }", ["a", "b.c"]],
  ["(row, ctx) => ctx.emit(ctx.row, { row: import.meta.url, [row.a]: -row.b })", ["a", "b"]],
  ["() => 1", []],
  ["(row) => row.a.b.c + row.a?.d + row['e'][0]", ["a.b.c", "a.d", "e.0"]],
  ["(row) => { const { b, c: { d } } = row.a; const {} = row.e; }", ["a.b", "a.c.d", "e."]],
  ["(row) => f(row.a.b, row.a, row.a.c, row.d[name].e, row.f.g.trim())", ["a", "d", "f.g"]],
  ["({ a: { b, ...rest }, c: { d } = {}, e: { [name]: f } }) => 1", ["a", "c", "e"]],
  ["(row) => { const { [row.k]: b } = row.a; const c = row.c; }", ["a", "k", "c"]],
])("%s uses only %j", (source, fields) => {
  expect(pathsIn(usedFieldsOf(source))).toEqual(fields);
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
