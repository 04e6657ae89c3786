import { describe, expect, it } from "vitest";
import { succeedInPython } from "../harness/python.ts";

describe.concurrent("a Python module", () => {
  it("counts words, folds them before they cross, and prints to the log", async () => {
    const module = `
      def setup(ctx):
          print("hello from", ctx.role)

      def map(line, ctx):
          ctx.count("lines")
          for word in line.split():
              ctx.emit(word, 1)

      def combine(a, b):
          return a + b`;
    const files = { in: "the sea the ship\nthe é\n" };
    const { out, counters, stderr } = await succeedInPython(module, {}, { files });
    expect(out.lines()).toEqual(["sea\t1", "ship\t1", "the\t3", "é\t1"]);
    expect(counters).toMatchObject({ lines: 2, "Map output records": 6, "Reduce input records": 4 });
    expect(stderr).toMatch(/\[map-0\S*\] hello from map/);
  });

  it("runs steps that are classes, with a loop, a broadcast, counters and a secondary sort", async () => {
    const module = `
      class points:
          def map(self, row, ctx):
              ctx.emit((row["user"], row["time"]), (row["time"], 2.0))

          def reduce(self, key, values, ctx):
              ctx.emit(key, [(ctx.key[1], type(value).__name__, value[1]) for value in values])

      class same:
          pass

      class grow:
          def setup(self, ctx):
              self.step = sum(row["by"] for row in ctx.read("steps"))

          def map(self, pair, ctx):
              assert type(pair["key"]) is tuple and type(pair["value"][0][2]) is float, pair
              ctx.emit(pair["key"], [[time + self.step, *rest] for time, *rest in pair["value"]])
              ctx.count("rounds", ctx.counters["grow"].get("rounds", 0) + ctx.params["start"])`;
    const spec = {
      input: [
        { name: "clicks", path: "clicks", format: "jsonl" },
        { name: "steps", path: "steps", format: "jsonl" },
      ],
      params: { start: 1 },
      steps: [
        { name: "points", from: ["clicks"], sort: { groupBy: 1, order: ["asc", "desc"] } },
        { name: "same" },
        { name: "grow", broadcast: ["steps"], repeat: { maxRounds: 3 } },
      ],
    };
    const files = { clicks: '{"user":"a","time":1}\n{"user":"a","time":5}\n', steps: '{"by":4}\n{"by":6}\n' };
    const { out, counters } = await succeedInPython(module, spec, { files });
    expect(out.lines()).toEqual(['["a"]\t[[35,"list",2],[31,"list",2]]']);
    expect(counters.rounds).toBe(1 + 2 + 3);
  });
});
