/** The pip package in sdk/python. */
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { Folder } from "../harness/folder.ts";
import { dedent, succeedInPython } from "../harness/python.ts";
import { PYTHON, WHEELS } from "./tools.ts";

async function output(program: string, args: string[], cwd: string, env = {}) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });
  return stdout;
}

const MODULE = `
  KEYS = [None, True, False, 1, 1.0, -2.5, 2**40, "", "é", "\\uffff", "😀", (), (1,), (True,), (1, "a"), ("é", (2, None))]

  class spread:
      def map_batch(self, lines, ctx):
          for line in lines:
              ctx.count("lines")
              ctx.emit(KEYS[int(line) * 7 % len(KEYS)], [int(line), len(lines)])

      def combine(self, a, b):
          return a + b

  class turn:
      def setup(self, ctx):
          self.table = [pair["key"] for pair in ctx.read("spread")]

      async def map(self, pair, ctx):
          for place, number in enumerate(pair["value"][:3]):
              ctx.emit((number % 5, pair["key"], place), number + ctx.step.round + ctx.counters["spread"]["lines"])

      def reduce(self, key, values, ctx):
          seen = [[ctx.key, value] for value in values]
          ctx.emit(key[0], [value for _, value in seen])
          ctx.emit(repr([self.table, seen]), [])
          ctx.count("rounds", 0.25)

  class last:
      def reduce(self, key, values, ctx):
          ctx.emit(repr(key), repr(list(values)))`;

const STEPS = [
  { name: "spread", map: { batchSize: 7 }, sort: { order: ["desc"] } },
  {
    name: "turn",
    from: ["spread"],
    broadcast: ["spread"],
    sort: { groupBy: 1, order: ["asc", "desc"] },
    repeat: { maxRounds: 2 },
  },
  { name: "last", from: ["spread", "turn"] },
];

const IN_MEMORY = dedent(`
  import json, sys
  import job
  from mapreduce_operator import run_in_memory

  result = run_in_memory(job, open("in").read().split(), steps=json.loads(sys.argv[1]))
  print(json.dumps({"lines": ["\\t".join(pair) for pair in result.output], "counters": result.counters["user"]}))`);

it("run_in_memory gives the records and the counters of a real job", async () => {
  const files = { in: Array.from({ length: 60 }, (_, i) => `${i}\n`).join("") };
  const job = await succeedInPython(MODULE, { steps: STEPS, reduce: { tasks: 1 } }, { files });
  const args = ["-c", IN_MEMORY, JSON.stringify(STEPS)];
  const inMemory = JSON.parse(
    await output(PYTHON, args, job.folder.path, { PYTHONPATH: resolve("sdk/python") }),
  );
  expect(inMemory.lines.length).toBeGreaterThan(15);
  expect(inMemory.lines).toEqual(job.out.lines());
  expect(inMemory.counters).toEqual({ lines: 60, rounds: job.counters.rounds });
});

it.for([
  ["a path", (repository: string) => `${repository}/sdk/python`],
  ["a git URL", (repository: string) => `git+file://${repository}#subdirectory=sdk/python`],
] as const)("pip installs it from %s, with its types and the project's version", async ([, sourceIn]) => {
  const repository = Folder.temporary();
  cpSync("sdk/python", repository.at("sdk/python"), { recursive: true });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--message", "Add the package"]])
    await output("git", args, repository.path);

  const target = Folder.temporary();
  const install = ["-m", "pip", "install", "--disable-pip-version-check", "--no-cache-dir", "--target", "."];
  const env = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: WHEELS };
  await output(PYTHON, [...install, sourceIn(repository.path)], target.path, env);

  const { version } = JSON.parse(new Folder(".").text("package.json"));
  expect(target.names()).toEqual(["mapreduce_operator", `mapreduce_operator-${version}.dist-info`]);
  expect(target.has("mapreduce_operator/py.typed")).toBe(true);
  const script =
    "from mapreduce_operator import run_in_memory; print(run_in_memory(object(), ['b', 'a']).output)";
  expect(await output(PYTHON, ["-c", script], target.path)).toBe("[('a', None), ('b', None)]\n");
});
