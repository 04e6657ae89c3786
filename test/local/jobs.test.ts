import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mapreduce, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { hadoopPartition, mapReduce } from "../harness/model.ts";
import { countWords, prose, WORD_COUNT } from "../harness/words.ts";

const linesOf = (text) => text.replace(/^\ufeff/, "").match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+$/g) ?? [];

describe.concurrent("mapreduce run", () => {
  it("runs the example, and ends with the counters and the output's path", async () => {
    const out = Folder.temporary().sub("counts");
    const run = await mapreduce(["run", "examples/wordcount/job.yaml", "--output", out.path]);
    const text = new Folder("examples/wordcount/input").text("harbour.txt");
    expect(out.lines().sort()).toEqual(countWords([text.toLowerCase().replace(/\P{L}/gu, " ")]));
    expect(out.names()).toEqual(["_SUCCESS", "_commits", "_history", "part-00000", "part-00001"]);
    expect(run.stderr).toContain("map 100% reduce 100%");
    expect(run.stdout).toContain(`Reduce output records=${out.lines().length}`);
    expect(run.stdout).toMatch(new RegExp(`Output: ${out.path}\n$`));
    expect([run.code, run.scratch.names(), run.processes()]).toEqual([0, [], []]);
  });

  it("agrees with the model, whatever the files, the splits and the reducers", async () => {
    const unit = fc.constantFrom("a", "b", "é", " ", " ", "\n", "\r\n", "\r");
    const text = fc.tuple(fc.constantFrom("", "\ufeff"), fc.string({ unit, maxLength: 300, size: "max" }));
    const texts = fc.array(
      text.map((pieces) => pieces.join("")),
      { minLength: 1, maxLength: 5 },
    );
    const module = `
      export const map = (line, ctx) => line.split(" ").forEach((word) => ctx.emit(word, line));
      export const reduce = (word, lines, ctx) => ctx.emit(word, [...lines].join("|"));`;
    const sizes = [fc.integer({ min: 20, max: 400 }), fc.integer({ min: 1, max: 4 })];
    const property = fc.asyncProperty(texts, ...sizes, async (contents, splitSize, tasks) => {
      const files = Object.fromEntries(contents.map((content, i) => [`in/${i}`, content]));
      const { out } = await succeed(
        { module, map: { splitSize, sortBuffer: "1Ki" }, reduce: { tasks } },
        { files },
      );
      const parts = mapReduce(
        contents.flatMap(linesOf).map((line) => line.replace(/[\r\n]/g, "")),
        (line) => line.split(" ").map((word) => [word, line]),
        (word, lines) => [`${word}\t${lines.join("|")}\n`],
        (word) => hadoopPartition(word, tasks),
        tasks,
      );
      expect(Object.values(out.parts())).toEqual(parts.map((lines) => lines.join("")));
    });
    await fc.assert(property, { numRuns: 6, endOnFailure: true });
  });

  it("gives the same bytes with a 1 MiB sort buffer, with each key's values in input order", async () => {
    const files = { "in/1": prose(1, 90_000), "in/2": prose(2, 10_000) };
    const module = `
      import { basename } from "node:path";
      export function map(line, ctx) {
        const place = Number(basename(ctx.input.path)) * 1e9 + ctx.input.offset * 10;
        line.split(" ").forEach((word, i) => ctx.emit(word, place + i));
      }
      export function reduce(word, places, ctx) {
        let [count, last] = [0, -1];
        for (const place of places) {
          if (place <= last) throw new Error("out of order");
          [count, last] = [count + 1, place];
        }
        ctx.emit(word, count);
      }`;
    const roomy = await succeed({ module, reduce: { tasks: 2 } }, { files });
    const tight = await succeed({ module, reduce: { tasks: 2 }, map: { sortBuffer: "1Mi" } }, { files });
    expect(tight.out.lines().sort()).toEqual(countWords(Object.values(files)));
    expect(tight.out.parts()).toEqual(roomy.out.parts());
    expect(roomy.counters["Spilled Records"]).toBe(800_000);
    // More than twice each: to a spill, through a pass of the merge, and to the output.
    expect(tight.counters["Spilled Records"]).toBeGreaterThan(2 * 800_000);
  });

  it("sorts its input when it has no code, and leaves bytes as they are", async () => {
    const files = {
      "in/a": Buffer.from("pear\ncaf\xe9\n\napple\tred\n", "latin1"),
      "in/b": "pear",
      "in/empty": "",
    };
    const { out } = await succeed({}, { files });
    expect(out.parts("latin1")).toEqual({ "part-00000": "\napple\tred\ncaf\xe9\npear\npear\n" });
  });

  it("writes one part for each split of a map-only job, in input order", async () => {
    const module = `export async function map(line, ctx) {
      await new Promise((resolve) => setTimeout(resolve, line === "z" ? 20 : 0));
      ctx.write({ line, from: ctx.input.name });
    }`;
    const input = [{ path: "second", name: "left" }, { path: "first", name: "right" }, { path: "first" }];
    const spec = { input, module, map: { splitSize: 4 }, reduce: { tasks: 0 } };
    const { out } = await succeed(spec, { files: { first: "b\n", second: "z\na\n" } });
    expect(out.parts()).toEqual({
      "part-00000": '{"line":"z","from":"left"}\n{"line":"a","from":"left"}\n',
      "part-00001": '{"line":"b","from":"right"}\n{"line":"b"}\n',
    });
  });

  it("runs a TypeScript module's hooks afresh for each task, with params, env and counters", async () => {
    const module = `
      import type { Context, MapContext } from "mapreduce-operator";
      enum Side { Even, Odd }
      let seen: number = 0;
      export const setup = (ctx: Context) => ctx.count(ctx.role, 1, "setups");
      export function map(line: string, ctx: MapContext<{ factor: number }>): void {
        seen++;
        ctx.emit(Number(line), Number(line) * ctx.params.factor);
      }
      export const partition = (key: number): Side => key % 2;
      export function cleanup(ctx: Context): void {
        if (ctx.role === "map") ctx.emit(0, \`\${process.env.WORD} \${seen}\`);
      }`;
    const spec = {
      module: { path: "job.ts" },
      params: { factor: 1.5 },
      env: [{ name: "WORD", value: "saw" }],
      map: { splitSize: 5, maxPods: 1 },
      reduce: { tasks: 2 },
    };
    const files = { "job.ts": module, "in/a": "10\n9\n", "in/b": "2\n" };
    const { out, counters } = await succeed(spec, { files });
    expect(Object.values(out.parts())).toEqual(["0\tsaw 2\n0\tsaw 1\n2\t3\n10\t15\n", "9\t13.5\n"]);
    expect(counters).toMatchObject({ map: 2, reduce: 2, "Map input records": 3, "Map output records": 5 });
  });

  it("orders keys of every type, and warns of strings beside numbers", async () => {
    const module = `export function map(_, ctx) {
      for (const key of [["a", 2], "10", 10n ** 20n, 9, Buffer.from("raw"), true, null, ["a"], -0.5]) ctx.emit(key);
    }`;
    const { out, stderr } = await succeed({ module }, { files: { in: "x" } });
    const expected = ["null", "true", "-0.5", "9", "100000000000000000000", "10", "raw", '["a"]', '["a",2]'];
    expect(out.lines()).toEqual(expected);
    expect(stderr).toContain("both string and number keys");
  });

  it("counts as Hadoop does", async () => {
    const { counters } = await succeed(
      { module: WORD_COUNT, reduce: { tasks: 3 } },
      { files: { in: "a b a\nb c\n" } },
    );
    expect(counters).toMatchObject({
      "Launched map tasks": 1,
      "Map input records": 2,
      "Map output records": 5,
      "Reduce input groups": 3,
      "Reduce input records": 3,
      "Reduce output records": 3,
      "Shuffled Maps": 3,
      "Bytes Read": 10,
      "Bytes Written": 12,
    });
  });

  it("commits empty parts for an empty input, and says so", async () => {
    const { out, stderr } = await succeed({ module: WORD_COUNT }, { files: { "in/empty": "" } });
    expect([out.parts(), out.has("_SUCCESS")]).toEqual([{ "part-00000": "" }, true]);
    expect(stderr).toContain("The input is empty");
  });
});
