/** Jobs of steps through the command, as its users see them. */
import { it } from "vitest";
import { mapreduce, runJob } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { kMeansCentres, pageRanks, tfIdfRows } from "../harness/step-examples.ts";

const fieldsOf = (line: string) => line.split("\t");

it.concurrent.for([
  ["tf-idf", tfIdfRows(), (line) => JSON.parse(line)],
  ["pagerank", pageRanks(), (line) => [Number(fieldsOf(line)[0]), fieldsOf(line)[1]]],
  ["k-means", kMeansCentres(), (line) => fieldsOf(line).map((field) => JSON.parse(field))],
])("the example %s gives what plain loops give", async ([name, expected, parse], { expect }) => {
  const out = Folder.temporary().sub("out");
  const { code, stderr } = await mapreduce(["run", `examples/${name}/job.yaml`, "--output", out.path]);
  expect(code, stderr).toBe(0);
  expect(stderr).not.toContain("Warning");
  expect(out.lines().map(parse)).toEqual(expected);
});

const FILES = {
  in: "1\n",
  "add.ts": "export const add = (n: number): number => n + 1;",
  "job.ts":
    "export const parse = { map: (line, ctx) => ctx.emit(Number(line), 'v') };\nexport const last = {};",
  "own/job.ts": `
    import type { Pair, Step } from "mapreduce-operator";
    import { add } from "../add.ts";
    export const { map }: Step<{ input: Pair<number, string>; output: Pair<number, string> }> = {
      map({ key, value }, ctx) {
        console.log("got", key);
        ctx.emit(add(key), value);
      },
    };`,
};
const SPEC = {
  module: { path: "job.ts" },
  output: { path: "out", compression: "gzip", overwrite: true },
  steps: [
    { name: "parse" },
    { name: "grow", module: { path: "own/job.ts" }, repeat: { maxRounds: 3 } },
    { name: "last" },
  ],
};

it.concurrent("bundles a step's own module, and names steps and rounds in its progress, status and logs", async ({
  expect,
}) => {
  const { code, stderr, out } = await runJob(SPEC, { files: FILES });
  expect(code, stderr).toBe(0);
  expect(stderr).toContain("last: map 100% reduce 100%");
  const shown = async (command: string, ...rest: string[]) =>
    (await mapreduce([command, out.path, ...rest])).stdout;
  expect(await shown("cat")).toBe("4\tv\n");
  expect(await shown("status")).toMatch(
    /parse +Succeeded +1 .*\n +grow +Succeeded +3 .*\n +last +Succeeded +1 /,
  );
  expect(await shown("logs", "grow.1.map-0")).toBe("[grow.1.map-0 attempt 0] got 2\n");
});

it.concurrent("--until writes a step's result as plain JSON Lines, and replaces nothing", async ({
  expect,
}) => {
  const folder = Folder.temporary(FILES);
  const until = (step: string) =>
    runJob(SPEC, { folder, args: ["--until", step, "--output", folder.at("peek")] });
  const first = await until("grow");
  expect(first.code, first.stderr).toBe(0);
  expect((await until("parse")).code).toBe(1);
  expect(
    folder
      .sub("peek")
      .lines()
      .map((line) => JSON.parse(line)),
  ).toEqual([{ key: 4, value: "v" }]);
  expect(folder.has("out")).toBe(false);
});
