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
