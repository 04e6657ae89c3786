import { describe, expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { succeedInPython } from "../../harness/python.ts";

describe.concurrent("a Python module", () => {
  it("emits copies, and times and decimals as the Parquet reader's strings", async () => {
    const module = `
      import collections, datetime as dt, decimal, enum

      class Colour(str, enum.Enum):
          RED = "red"

      def map(line, ctx):
          row = {"n": [1]}
          ctx.write(row)
          row["n"].append(2)
          noon = dt.datetime(2024, 1, 31, 12)
          india = dt.timezone(dt.timedelta(hours=5.5))
          ctx.write([noon, noon.replace(tzinfo=india), noon.date(), decimal.Decimal("1E+2"), decimal.Decimal("0.10")])
          ctx.write([Colour.RED, collections.Counter("aa"), bytearray(b"x"), 2**64, -(2**53) + 1, 3.0], folder="more")`;
    const spec = { output: { path: "out", format: "jsonl" }, reduce: { tasks: 0 } };
    const { out } = await succeedInPython(module, spec, { files: { in: "a\n" } });
    expect(out.text("part-00000").trim().split("\n")).toEqual([
      '{"n":[1]}',
      '["2024-01-31T12:00:00.000000","2024-01-31T06:30:00.000000Z","2024-01-31","100","0.10"]',
    ]);
    expect(out.sub("more").lines()).toEqual([
      '["red",{"a":2},"eA==",18446744073709551616,-9007199254740991,3]',
    ]);
  });

  it("keeps int and float apart in values, also through a step without code, and gets other whole numbers as int", async () => {
    const module = `
      class first:
          def map(self, row, ctx):
              ctx.emit(1.0, [row["whole"], -2, -2.0, {"x": 2.0}])
              ctx.emit(True, 3.0)

      class same:
          pass

      class last:
          def reduce(self, key, values, ctx):
              ctx.emit(repr(key), repr(list(values)))`;
    const spec = {
      input: [{ path: "in", format: "jsonl" }],
      steps: [{ name: "first" }, { name: "same" }, { name: "last" }],
    };
    const { out } = await succeedInPython(module, spec, { files: { in: '{"whole":5.0}\n' } });
    expect(out.lines()).toEqual(["True\t[3.0]", "1\t[[5, -2, -2.0, {'x': 2.0}]]"]);
  });

  it("reads Parquet, CSV and whole files, and knows where each record is from", async () => {
    const { folder } = await succeed(
      {
        input: [{ path: "rows.csv", format: "csv" }],
        output: { path: "table", format: "parquet" },
        reduce: { tasks: 0 },
      },
      { files: { "rows.csv": "a,b\n1,é\n", "days/day=7/x": "abc" } },
    );
    const input = [
      { name: "table", path: "table", format: "parquet" },
      { name: "csv", path: "rows.csv", format: "csv" },
      { name: "file", path: "days", format: "file", partitions: false },
    ];
    const module = `
      def map(record, ctx):
          where = ctx.input
          ctx.emit(where.name, f"{record} {where.offset} {where.partition}")`;
    const { out } = await succeedInPython(module, { input }, { folder });
    expect(out.lines()).toEqual([
      "csv\t{'a': '1', 'b': 'é'} 4 {}",
      "file\tb'abc' 0 {'day': '7'}",
      "table\t{'a': '1', 'b': 'é'} 4 {}",
    ]);
  });

  it("takes a group that is far larger than its memory", async () => {
    const module = `
      def map(line, ctx):
          for _ in range(3000):
              ctx.emit("key", "x" * 100_000)

      def reduce(key, values, ctx):
          total = sum(len(value) for value in values)
          with open("/proc/self/status") as status:
              peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
          ctx.emit(total, peak < 60 * 1024)`;
    const { out } = await succeedInPython(module, {}, { files: { in: "a\n" } });
    expect(out.lines()).toEqual(["300000000\ttrue"]);
  });

  it("joins lists with combine without copying the total for each value", async () => {
    const module = `
      copied = 0

      def map(line, ctx):
          for number in range(50_000):
              ctx.emit("key", [str(number)])

      def combine(a, b):
          global copied
          copied += len(a) + len(b)
          assert copied < 50_000 * 20
          return a + b

      def reduce(key, values, ctx):
          ctx.emit(key, next(values) == [str(number) for number in range(50_000)])`;
    const { out } = await succeedInPython(module, {}, { files: { in: "a\n" } });
    expect(out.lines()).toEqual(["key\ttrue"]);
  });

  it("partitions and folds the records of commands", async () => {
    const module = `
      def partition(key, reducers):
          return len(key) % reducers

      def combine(a, b):
          return a + b`;
    const spec = { map: { command: ["cat"] }, reduce: { tasks: 2, command: ["cat"] } };
    const { out } = await succeedInPython(module, spec, { files: { in: "a\tx\nbb\ty\na\tz\n" } });
    expect(Object.values(out.parts())).toEqual(["bb\ty\n", "a\txz\n"]);
  });

  it("starts afresh in each attempt, with a fixed hash seed, and imports its side files", async () => {
    const module = `
      import os, helper

      calls = []

      def map(line, ctx):
          calls.append(line)
          ctx.emit(line, [len(calls), helper.WORD, os.environ["PYTHONHASHSEED"]])`;
    const spec = { files: [{ path: "lib/helper.py" }], map: { splitSize: 2 } };
    const files = { "in/1": "a\n", "in/2": "b\n", "lib/helper.py": 'WORD = "side"' };
    const { out } = await succeedInPython(module, spec, { files, args: ["--workers", "1"] });
    expect(out.lines()).toEqual(['a\t[1,"side","0"]', 'b\t[1,"side","0"]']);
  });
});

it("lets a decorated async map overlap, counts a falsy exception, and spawns processes", async () => {
  const module = `
    import asyncio, functools, multiprocessing

    class Errors(Exception):
        def __len__(self):
            return 0

    def double(text):
        return 2 * text

    def setup(ctx):
        global both
        both = asyncio.Event()
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            ctx.emit(pool.apply(double, "x"))

    def logged(function):
        return functools.wraps(function)(lambda *arguments: function(*arguments))

    @logged
    async def map(line, ctx):
        ctx.emit(line)
        if line == "bad":
            both.set()
            raise Errors()
        await asyncio.wait_for(both.wait(), 30)`;
  const spec = { map: { concurrency: 2, maxBadRecords: 1, maxAttempts: 1 }, reduce: { tasks: 0 } };
  const { out } = await succeedInPython(module, spec, { files: { in: "good\nbad\n" } });
  expect(out.lines()).toEqual(["xx", "good"]);
});
