import { expect, it } from "vitest";
import { succeed } from "../../test/harness/command.ts";
import { runInMemory } from "./in-memory.ts";

const MODULE = `
  const FIRSTS = ["b", 10, null, "\\u{1F600}", 9, true, "\\uFFFD", [1, "a"], -1.5, ""];
  export function map(line, ctx) {
    const value = [line];
    FIRSTS.forEach((first, index) => ctx.emit([first, (index + line.length) % 3], value));
    value.push("too late");
    ctx.count("lines");
  }
  export const combine = (a, b) => [...a, ...b];
  export function reduce(key, values, ctx) {
    const seen = [];
    for (const value of values) seen.push([ctx.key[1], value]);
    ctx.emit(key, { seen, again: [...values], tag: ctx.params.tag });
  }`;

it("gives what a real job gives", async () => {
  const lines = ["x", "yy", "z", "www"];
  const settings = { params: { tag: 7 }, sort: { groupBy: 1, order: ["asc", "desc"] } };
  const job = await succeed(
    { module: MODULE, ...settings },
    { files: { in: lines.join("\n"), "module.mjs": MODULE } },
  );
  const { output, counters } = await runInMemory(await import(job.folder.at("module.mjs")), lines, settings);
  expect(output).toHaveLength(10);
  expect(output.map((pair) => pair.map((part) => JSON.stringify(part)).join("\t"))).toEqual(job.out.lines());
  expect(counters).toEqual({ user: { lines: job.counters.lines } });
});

it("names inputs, sorts without code, and lets only the last stage write", async () => {
  const map = (row, ctx) => ctx.write(row, { folder: ctx.input.name });
  const { rows } = await runInMemory({ map }, { left: [{ a: 1n }], right: [2] }, { mapOnly: true });
  expect(rows).toEqual([
    { row: { a: 1n }, folder: "left" },
    { row: 2, folder: "right" },
  ]);
  await expect(runInMemory({ map }, ["a"])).rejects.toThrow(/only the last stage/);
  expect((await runInMemory({}, ["b", 2n, "a", 1])).output).toEqual([[1], [2n], ["a"], ["b"]]);
});

it.each([
  [{ map: (_, ctx) => ctx.emit(Number.NaN) }, {}, /NaN/],
  [{ map: (_, ctx) => ctx.emit("a", () => {}) }, {}, /function/],
  [{ map: (_, ctx) => ctx.emit("a", 1), combine: () => {} }, {}, /returned nothing/],
  [{}, { sort: { groupBy: 1 } }, /must be an array/],
])("refuses what a job refuses: %#", async (module, options, message) => {
  await expect(runInMemory(module, ["a", "b"], options)).rejects.toThrow(message);
});

it("folds lists in a balanced way, and numbers from left to right", async () => {
  const lines = Array.from({ length: 1024 }, (_, i) => String(i));
  let copied = 0;
  const combine = (a, b) => {
    copied += a.length + b.length;
    return a.concat(b);
  };
  const lists = await runInMemory({ map: (line, ctx) => ctx.emit("all", [line]), combine }, lines);
  expect(lists.output).toEqual([["all", lines]]);
  expect(copied).toBeLessThan(2 * lines.length * Math.log2(lines.length));

  const sum = { map: (line, ctx) => ctx.emit("sum", line / 7), combine: (a, b) => a + b };
  const { output } = await runInMemory(sum, lines);
  expect(output).toEqual([["sum", lines.map((line) => line / 7).reduce(sum.combine)]]);
});

it("gives the partition of a file's path, and adds it to rows if asked", async () => {
  const module = { map: (record, ctx) => ctx.write([record, ctx.input.partition]) };
  const input = { sales: { "city=a%2Fb/f": [{ n: 1 }, "line"], f: [{ n: 2 }] } };
  const rowsUnder = async (options) =>
    (await runInMemory(module, input, { mapOnly: true, ...options })).rows.map(({ row }) => row);
  const city = "a/b";
  expect(await rowsUnder({ partitions: true })).toEqual([
    [{ n: 1, city }, { city }],
    ["line", { city }],
    [{ n: 2 }, {}],
  ]);
  expect((await rowsUnder({}))[0]).toEqual([{ n: 1 }, { city }]);
});
