import { expect, it } from "vitest";
import { meantBy } from "../../api/misnamed.ts";
import { unusedExports, unusedFields } from "./unused-exports.ts";

it.each([
  ["map", "mapper Map mapFn map_function flatMap"],
  ["reduce", "reducer Reducer REDUCE reduceFn reduse redcue reduc"],
  ["combine", "combiner combne"],
  ["partition", "partitioner getPartition parition"],
  ["setup", "setUp set_up mapper_init"],
  ["cleanup", "cleanUp tearDown"],
  ["inputFormat", "InputFormat input_format"],
  [undefined, "map reduce max mapping deduce reduced reducers partitions step parse format constructor"],
])("takes for %s: %s", (meant, names) => {
  for (const name of names.split(" ")) expect(meantBy(name), name).toBe(meant);
});

const warningsFor = (spec, ...modules) =>
  unusedExports(spec, { config: { modules: modules.map((exports) => ({ name: "job.ts", exports })) } });

it("warns of an export only where the right one is missing", () => {
  expect(warningsFor({ module: {} }, ["map", "mapper", "reducer"])).toEqual([
    "job.ts exports reducer, which the job does not call. Did you mean reduce?",
  ]);
  expect(warningsFor({ module: {} }, ["map", "default"])).toEqual([
    expect.stringContaining("Export reduce by name"),
  ]);
  expect(warningsFor({ module: {} }, ["map", "reduce", "default"])).toEqual([]);
});

it("leaves alone what steps may use of the job's module, but not of their own", () => {
  const spec = { module: {}, steps: [{ name: "input_format" }, { name: "own" }] };
  expect(warningsFor(spec, ["input_format", "mapper", "OutputFormat"], ["map", "combiner"])).toEqual([
    expect.stringContaining("OutputFormat"),
    expect.stringContaining("combiner"),
  ]);
});

it("warns of a step's fields", () => {
  expect(unusedFields("rank", ["map", "mapper", "combiner", "outputFormat", "toString"])).toEqual([
    "The step rank has combiner, which the job does not call. Did you mean combine?",
    expect.stringContaining("outputFormat, which nothing calls"),
  ]);
});
