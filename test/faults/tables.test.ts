/** What becomes of typed rows on their way out: copies, parts that must agree, values that change, and `cat`. */
import { describe, expect, it } from "vitest";
import { mapreduce, runJob, succeed } from "../harness/command.ts";
import { readFormat, writeFormat } from "../harness/read-format.ts";

const NO_REDUCERS = { reduce: { tasks: 0 } };
const entry = (format, more = {}) => [{ path: "in", format, ...more }];
const to = (format, more = {}) => ({ path: "out", format, ...more });
const rowsIn = async (path, ...flags) => (await mapreduce(["cat", path, "-o", "jsonl", ...flags])).stdout;

function parquetOf(types, rows) {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return writeFormat({ format: "parquet", parquet: { columns } }, (writer) =>
    rows.map((row) => writer.write(row)),
  );
}

describe.concurrent("a copy", () => {
  const LINE = '{"price":12345678901234567.89,"2021":1.0,"big":[1e400,-0]}\n';

  it("keeps digits and order through a sort and a step", async () => {
    const spec = { input: entry("jsonl"), output: to("jsonl"), steps: [{ name: "a" }, { name: "b" }] };
    const module = "export const a = {}; export const b = {};";
    const { out } = await succeed({ ...spec, module }, { files: { in: LINE } });
    expect(out.text("part-00000")).toBe(LINE);
  });

  it("into records gives a later module plain values", async () => {
    const { out } = await succeed(
      { input: entry("jsonl"), output: to("records"), ...NO_REDUCERS },
      { files: { in: LINE } },
    );
    expect(await readFormat(out.bytes("part-00000"), { format: "records" })).toEqual([JSON.parse(LINE)]);
    expect(await rowsIn(out.path)).toBe(LINE);
  });

  it("gives a column that older files lack its type in every part, and refuses one that no file has", async () => {
    const files = {
      "in/1": await parquetOf({ a: "int32" }, [{ a: 1 }]),
      "in/2": await parquetOf({ a: "int32", b: "date" }, [{ a: 2, b: "2026-03-02" }]),
    };
    const spec = (columns) => ({
      input: entry("parquet", { parquet: { columns } }),
      output: to("parquet", { suffix: ".parquet" }),
      map: { splitSize: "1Ki" },
      reduce: { tasks: 4 },
    });
    const { out } = await succeed(spec(["b", "a"]), { files });
    expect(Object.keys(out.parts()).map((name) => name.slice(10))).toEqual([".parquet", ".parquet"]);
    expect((await rowsIn(out.path)).split("\n").sort()).toEqual([
      "",
      '{"b":"2026-03-02","a":2}',
      '{"b":null,"a":1}',
    ]);
    const { code, stderr } = await runJob(spec(["a", "B"]), { files });
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`names "B", but its files' columns are "a", "b"`),
    ]);
  });
});

it("reads only the columns that a step's map can use, unless a bad record would be saved", async () => {
  const files = { in: await parquetOf({ a: "string", broken: "bytes" }, [["x", Buffer.of(0xff)]]) };
  const spec = {
    input: entry("parquet", { parquet: { binaryAsString: true } }),
    steps: [{ name: "a" }],
    ...NO_REDUCERS,
  };
  const run = (value, map) =>
    runJob(
      { ...spec, map, module: `export const a = { map(row, ctx) { ctx.emit(${value}); } };` },
      { files },
    );
  const [narrow, whole, saved] = await Promise.all([
    run("row.a"),
    run("Object.values(row)[0]"),
    run("row.a", { maxBadRecords: 1 }),
  ]);
  expect(narrow.out.text("part-00000")).toBe("x\n");
  expect(whole.stderr).toContain("its text is not UTF-8");
  expect(saved.counters["Bad records skipped"]).toBe(1);
});

it("warns of a stray quote that swallows rows, unless the spec names the quote", async () => {
  const files = { in: 'id\ttitle\n1\t"Open Gate\n2\tPlain\n3\tSingle 12"\n' };
  const run = (quote) =>
    succeed({ input: entry("csv", { csv: { delimiter: "\t", quote } }), ...NO_REDUCERS }, { files });
  const [unset, named] = await Promise.all([run(undefined), run('"')]);
  expect(unset.stderr).toContain("as after a stray quote");
  expect(named.stderr).not.toMatch(/warning/i);
});

describe.concurrent("Parquet parts", () => {
  const job = (write) => ({
    input: entry("text", { linesPerSplit: 1 }),
    output: to("parquet"),
    module: `export const map = (line, ctx) => ctx.write(${write});`,
    ...NO_REDUCERS,
  });
  const files = { in: "1\n2\n" };
  const ID = '{ id: line === "1" ? 1 : 2n ** 60n }';

  it("that disagree on a type are not committed", async () => {
    const { code, stderr, out } = await runJob(job(`${ID}, { folder: "n=" + line }`), { files });
    expect([code, out.names()]).toEqual([1, ["_history"]]);
    expect(stderr).toContain('"id" is double in n=1/part-00000 and int64 in n=2/part-00001');
    expect(stderr).not.toContain("may be unfinished");
  });

  it("may differ between tables, and get a warning if only their columns do", async () => {
    expect((await succeed(job(`${ID}, { folder: line }`), { files })).stderr).not.toMatch(/warning/i);
    expect((await succeed(job("{ [line]: 1 }"), { files })).stderr).toContain('lacks the column "2"');
  });
});

describe.concurrent("a value that its format cannot hold", () => {
  const module = `export const map = (_, ctx) => ctx.write({ mean: 0 / 0, most: 1 / 0, cut: "😀".slice(0, 1) });`;

  it.each([
    ["jsonl", 2, undefined],
    ["csv", undefined, 1],
    ["parquet", undefined, 1],
    ["records", undefined, 1],
  ])("is counted in %s", async (format, numbers, strings) => {
    const { stderr, counters } = await succeed(
      { output: to(format), module, ...NO_REDUCERS },
      { files: { in: "a\n" } },
    );
    expect(counters["NaN and infinities written as null"]).toBe(numbers);
    expect(counters["Strings with half a surrogate pair"]).toBe(strings);
    expect(stderr).toContain(numbers ? "JSON has no NaN" : "which UTF-8 cannot store");
  });

  it("is not counted where only a sort key lacks it, but is where cat does", async () => {
    const files = { in: await parquetOf({ a: "double" }, [{ a: Number.NaN }]) };
    const { stderr, out } = await succeed({ input: entry("parquet"), output: to("parquet") }, { files });
    expect(stderr).not.toMatch(/warning/i);
    expect(await mapreduce(["cat", out.path, "-o", "jsonl"])).toMatchObject({
      stdout: '{"a":null}\n',
      stderr: expect.stringContaining("1 of the numbers"),
    });
  });
});

it.concurrent("gives a combining command each row as its line, where no map comes before it", async () => {
  const spec = { input: entry("jsonl"), map: { combineCommand: ["uniq"] } };
  const { out } = await succeed(spec, { files: { in: '{"a":1.0}\n{"a":1.0}\n' } });
  expect(out.text("part-00000").trimEnd()).toBe('{"a":1.0}');
});

describe.concurrent("a command that prints JSON", () => {
  const files = { in: '{"id":2,"2021":"b"}\n\n{"id":1.0,"2021":"a\\tb"}\n' };
  const CAT = { command: ["cat"] };
  const JSONL = { output: "jsonl" };
  const SORTED = "id,2021\n1.0,a\tb\n2,b\n";

  it.each([
    ["as the last map", { map: CAT, streaming: { map: JSONL }, ...NO_REDUCERS }, "id,2021\n2,b\n1.0,a\tb\n"],
    ["before a sort", { map: CAT, streaming: { map: JSONL } }, SORTED],
    ["before another", { map: CAT, reduce: CAT, streaming: { map: JSONL, reduce: JSONL } }, SORTED],
  ])("makes rows %s", async (_, spec, expected) => {
    const { out } = await succeed({ output: to("csv"), ...spec }, { files });
    expect(out.text("part-00000")).toBe(expected);
  });

  it("gets a warning without that setting, and an error for a line that is not JSON", async () => {
    const spec = { output: to("parquet"), map: CAT, ...NO_REDUCERS };
    expect((await succeed(spec, { files })).stderr).toContain("each went whole into the first column");
    const { stderr } = await runJob({ ...spec, streaming: { map: JSONL } }, { files: { in: "oops\n" } });
    expect(stderr).toContain("the command printed oops, which is not JSON");
  });
});

describe.concurrent("cat -o jsonl", () => {
  const module = 'export const map = (line, ctx) => ctx.write({ line, n: "1" }, { folder: "a/b" });';
  const files = { in: "x;y\n" };
  const ROW = '{"line":"x;y","n":"1"}\n';

  it.each([
    [
      to("csv", {
        csv: { delimiter: ";", header: false, columns: ["line", "n"] },
        compression: "gzip",
        suffix: ".csv",
      }),
      ROW,
    ],
    [to("jsonl"), ROW],
    [to("parquet"), ROW],
    [to("text"), `${JSON.stringify(ROW.trim())}\n`],
  ])("reads %j as its commit says", async (output, expected) => {
    const { out } = await succeed({ output, module, ...NO_REDUCERS }, { files });
    expect(await rowsIn(out.path)).toBe(expected);
  });

  it("knows other files by their bytes or their names, or asks", async () => {
    const { folder } = await succeed(
      {},
      { files: { in: "a\n1\n", "b.csv": "a\n1\n", c: await parquetOf({ a: "string" }, [["1"]]) } },
    );
    const all = [
      rowsIn(folder.at("b.csv")),
      rowsIn(folder.at("c")),
      rowsIn(folder.at("in"), "--format", "csv"),
    ];
    expect(await Promise.all(all)).toEqual(Array(3).fill('{"a":"1"}\n'));
    expect((await mapreduce(["cat", folder.at("in"), "-o", "jsonl"])).stderr).toContain(
      "Name it with --format",
    );
  });
});

it.concurrent("has cat print each row of a CSV part whose arrays gave it no header", async () => {
  const input = entry("csv", { csv: { header: false } });
  const output = to("csv", { csv: { delimiter: ";" } });
  const { out } = await succeed({ input, output }, { files: { in: "a,1\nb,2\n" } });
  expect(await rowsIn(out.path)).toBe('["a","1"]\n["b","2"]\n');
});
