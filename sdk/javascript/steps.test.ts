import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import * as kMeans from "../../examples/k-means/k-means.ts";
import * as pageRank from "../../examples/pagerank/pagerank.ts";
import * as tfIdf from "../../examples/tf-idf/tf-idf.ts";
import {
  DOCUMENTS,
  kMeansCentres,
  LINKS,
  POINTS,
  pageRanks,
  tfIdfRows,
} from "../../test/harness/step-examples.ts";
import { runInMemory } from "./in-memory.ts";

describe("the examples, with their manifests' steps", () => {
  const optionsOf = (name: string) => {
    const { steps, params } = parse(readFileSync(`examples/${name}/job.yaml`, "utf8")).spec;
    return { steps, params };
  };

  it("tf-idf", async () => {
    const { rows } = await runInMemory(tfIdf, { documents: DOCUMENTS }, optionsOf("tf-idf"));
    expect(rows.map(({ row }) => row)).toEqual(tfIdfRows());
  });

  it("pagerank", async () => {
    expect((await runInMemory(pageRank, LINKS, optionsOf("pagerank"))).output).toEqual(pageRanks());
  });

  it("k-means", async () => {
    expect((await runInMemory(kMeans, { points: POINTS }, optionsOf("k-means"))).output).toEqual(
      kMeansCentres(),
    );
  });
});

it("tells each round its place, its input's name and the counters as they stood", async () => {
  const seen = [];
  const watching = (counted: number) => ({
    map({ key, value }, ctx) {
      seen.push([ctx.step.name, ctx.step.round, ctx.input.name, key, ctx.counters]);
      ctx.count("left", ctx.step.round === 0 ? counted : 1);
      ctx.emit(key + 1, value);
    },
  });
  const steps = [
    { name: "seed" },
    { name: "a" },
    { name: "b", repeat: { since: "a", while: "left", above: 2, maxRounds: 9 } },
  ];
  const { output, counters } = await runInMemory({ seed: {}, a: watching(2), b: watching(1) }, [0], {
    steps,
  });
  expect(seen).toEqual([
    ["a", 0, "seed", 0, { seed: {}, a: {}, b: {} }],
    ["b", 0, "a", 1, { seed: {}, a: { left: 2 }, b: {} }],
    ["a", 1, "seed", 2, { seed: {}, a: { left: 2 }, b: { left: 1 } }],
    ["b", 1, "a", 3, { seed: {}, a: { left: 1 }, b: { left: 1 } }],
  ]);
  expect(output).toEqual([[4]]);
  expect(counters).toEqual({ user: { left: 5 } });
});

it("replaces an input, merges params, and gives each round fresh records", async () => {
  const add = {
    async map(row, ctx) {
      for await (const each of ctx.read("amounts")) row.total += each.amount++ * ctx.params.factor;
      ctx.write({ total: row.total + ctx.params.extra });
    },
  };
  const step = { name: "add", broadcast: ["amounts"], params: { factor: 10 }, reduce: { tasks: 0 } };
  const options = { params: { factor: 1, extra: 1 }, steps: [{ ...step, repeat: { maxRounds: 3 } }] };
  const { rows } = await runInMemory({ add }, { totals: [{ total: 0 }], amounts: [{ amount: 2 }] }, options);
  expect(rows).toEqual([{ row: { total: 63 } }]);
});

it("sorts rows by their text in a step without code, and takes a step's own module", async () => {
  const own = { map: (n, ctx) => ctx.write({ n }) };
  const steps = [{ name: "rows", module: own, reduce: { tasks: 0 } }, { name: "sorted" }];
  const { rows } = await runInMemory({ sorted: {} }, [9, 10], { steps });
  expect(rows).toEqual([{ row: { n: 10 } }, { row: { n: 9 } }]);
});

it("sets the path of each file, and calls a job without steps main", async () => {
  const map = (_, { emit, input, step }) => emit([step.name, input.name, input.path, input.offset]);
  const { output } = await runInMemory({ map }, { logs: { "/a.txt": ["x", "y"], "/b.txt": ["z"] } });
  expect(output.flat()).toEqual([
    ["main", "logs", "/a.txt", 0],
    ["main", "logs", "/a.txt", 2],
    ["main", "logs", "/b.txt", 0],
  ]);
});

it.each([
  [[{ name: "absent" }], /exports no object for the step absent/],
  [[{ name: "a", from: ["b"] }, { name: "b" }], /steps\[0\].from\[0\]: the step "b" has not run by then/],
  [[{ name: "a", repeat: {} }], /steps\[0\].repeat.maxRounds: is required/],
  [[{ name: "a", form: ["x"] }], /Did you mean "from"/],
  [[{ name: "a", map: { command: ["cat"] } }], /has a command/],
  [[{ name: "a", module: { path: "a.ts" } }], /Import it/],
  [[{ name: "reads" }], /Add it to the broadcast of the step reads/],
  [[{ name: "files" }, { name: "a" }], /only a last step that does not repeat/],
])("refuses the steps %j", async (steps, message) => {
  const reads = { map: (_, ctx) => ctx.read("other") };
  const files = { reduce: (_key, _values, ctx) => ctx.write(1, { folder: "x" }) };
  await expect(runInMemory({ a: {}, b: {}, reads, files }, ["x"], { steps })).rejects.toThrow(message);
});
