/** Whatever changes between two runs, the second gives the bytes and the counters of a run with an empty checkpoint. */
import { rmSync } from "node:fs";
import { describe, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { dedent } from "../../harness/python.ts";
import { Random } from "../../harness/random.ts";
import { prose } from "../../harness/words.ts";

const random = new Random(16);
const text = () => prose(random.between(1, 1e6), 6);

// Each step's records depend on all that the step can learn.
const JAVASCRIPT = `
  import { readFileSync } from "node:fs";
  const mix = (values) => [...values].join().split("").reduce((hash, each) => (31 * hash + each.charCodeAt(0)) % 1000003, 7);
  export const words = {
    map(line, ctx) {
      const around = [ctx.params.salt, process.env.SALT, readFileSync("side"), readFileSync("folder/a"), ctx.input.path, ctx.input.name];
      ctx.count("lines");
      for (const word of line.split(" ")) ctx.emit(word, mix([...around, "first"]));
    },
    reduce: (word, values, ctx) => ctx.emit(word, mix(values)),
  };
  export const numbered = { map: (line, ctx) => ctx.emit(line, ctx.task.index) };
  export const counted = { map: (line, ctx) => ctx.emit(line, ctx.shared("lines", () => ctx.counters.words.lines)) };
  export const stir = {
    async map({ key, value }, ctx) {
      const seen = [value, ctx.step.round, ctx.input.name];
      for await (const each of ctx.read("table")) seen.push(JSON.stringify(each));
      ctx.emit(key, mix(seen));
    },
    reduce: (key, values, ctx) => ctx.emit(key, mix(values)),
  };
  export const last = { map: ({ key, value }, ctx) => ctx.write({ key, value, day: value % 2 }) };`;
const PYTHON = dedent(`
  class words:
      def map(self, line, ctx):
          ctx.count("lines")
  class numbered:
      def map(self, line, ctx):
          ctx.emit(line, ctx.task.index)
  class counted:
      def map(self, line, ctx):
          ctx.emit(line, ctx.counters["words"]["lines"])
  class last:
      def map(self, record, ctx):
          ctx.write(record)
  `);

const FILES = {
  "a/1": text(),
  "a/2": text(),
  "b/2": text(),
  "b/3": text(),
  "table/t": "x\n",
  side: "side",
  "folder/a": "in a folder",
  "job.js": JAVASCRIPT,
  "job.py": PYTHON,
};
const COMMON = {
  output: { path: "out", format: "jsonl", overwrite: true },
  checkpoint: { path: "checkpoint", keep: true },
  map: { splitSize: 300, speculative: false },
  reduce: { tasks: 2, speculative: false },
};
const AB = [
  { name: "a", path: "a" },
  { name: "b", path: "b" },
];
const mapsOnly = (name) => ({ name, from: ["b"], reduce: { tasks: 0 } });
const JOBS = {
  javascript: {
    ...COMMON,
    input: [...AB, { name: "table", path: "table" }],
    module: { path: "job.js" },
    vars: { salt: "1" },
    params: { salt: "$(salt)" },
    env: [{ name: "SALT", value: "1" }],
    files: [{ path: "side" }, { path: "folder" }],
    steps: [
      { name: "words", from: ["a"], sort: { total: true } },
      mapsOnly("numbered"),
      mapsOnly("counted"),
      { name: "stir", from: ["words"], broadcast: ["table"], repeat: { maxRounds: 2 } },
      { name: "last", from: ["stir", "numbered", "counted"], reduce: { tasks: 0 } },
    ],
  },
  python: {
    ...COMMON,
    input: AB,
    module: { path: "job.py" },
    steps: [
      { name: "words", from: ["a"] },
      mapsOnly("numbered"),
      mapsOnly("counted"),
      { name: "last", from: ["words", "numbered", "counted"], reduce: { tasks: 0 } },
    ],
  },
  commands: {
    ...COMMON,
    input: [{ path: "b" }],
    files: [{ path: "side" }],
    map: { command: ["sh", "-c", 'sed "s/^/$mapreduce_task_partition $(cat side) /"'] },
    reduce: { tasks: 2, command: ["cat"] },
  },
};

const writing = (files) => (_spec, folder) => void folder.write(files);
const editing = (edit) => (spec) => void edit(spec);
const CHANGES = {
  javascript: {
    "a file's content": writing({ "a/2": text() }),
    "a new file, which changes a counter that a step reads": writing({ "a/3": text() }),
    "a new file, which changes the numbers of other tasks": writing({ "b/1": text() }),
    "a file that is gone": (_spec, folder) => rmSync(folder.at("a/1")),
    "a broadcast file": writing({ "table/t": "y\n" }),
    "a side file": writing({ side: "other" }),
    "a file in a side folder": writing({ "folder/a": "other" }),
    "the module": writing({ "job.js": JAVASCRIPT.replace("first", "second") }),
    "a variable": editing((spec) => Object.assign(spec.vars, { salt: "2" })),
    "a step's params": editing((spec) => Object.assign(spec.steps[0], { params: { salt: 3 } })),
    env: editing((spec) => Object.assign(spec.env[0], { value: "2" })),
    "the size of the splits": editing((spec) => Object.assign(spec.map, { splitSize: 150 })),
    "the number of reducers": editing((spec) => Object.assign(spec.reduce, { tasks: 3 })),
    "a step's order": editing((spec) => Object.assign(spec.steps[3], { sort: { order: ["desc"] } })),
    "what a step reads": editing((spec) => Object.assign(spec.steps[3], { from: ["words", "numbered"] })),
    "what a step broadcasts": editing((spec) => Object.assign(spec.input[2], { format: "file" })),
    "the number of rounds": editing((spec) => Object.assign(spec.steps[3].repeat, { maxRounds: 3 })),
    "a step's own module": editing((spec) =>
      Object.assign(spec.steps[1], {
        module: { inline: "export const map = (line, ctx) => ctx.emit(line, 5);" },
      }),
    ),
    "an input's name": editing((spec) => {
      spec.input[0].name = "renamed";
      spec.steps[0].from = ["renamed"];
    }),
    "an input's delimiter": editing((spec) => Object.assign(spec.input[0], { recordDelimiter: "w" })),
    "the output's format": editing((spec) => Object.assign(spec.output, { format: "parquet" })),
    "the output's partitions": editing((spec) => Object.assign(spec.output, { partitionBy: ["day"] })),
  },
  python: {
    "a counter that a step reads": writing({ "a/3": text() }),
    "the numbers of tasks": writing({ "b/1": text() }),
    "the module": writing({ "job.py": PYTHON.replace("ctx.task.index", "-1") }),
  },
  commands: {
    "the numbers of tasks": writing({ "b/1": text() }),
    "a side file": writing({ side: "other" }),
    "the reducer": editing((spec) => Object.assign(spec.reduce, { command: ["tac"] })),
  },
};

describe.concurrent.each(Object.keys(JOBS))("a job in %s", (kind) => {
  // One after another, since the paths of the input are part of the keys.
  it("gives the result of an empty checkpoint after each change", { timeout: 600_000 }, async ({
    expect,
  }) => {
    const folder = Folder.temporary(FILES);
    const spec = structuredClone(JOBS[kind]);
    const resultOf = ({ counters }, out) => ({
      parts: folder.sub(out).parts("latin1"),
      lines: counters.lines,
    });
    let before = resultOf(await succeed(spec, { folder }), "out");

    for (const [what, change] of Object.entries(CHANGES[kind])) {
      change(spec, folder);
      const empty = { ...spec, output: { ...spec.output, path: "fresh" }, checkpoint: {} };
      const expected = resultOf(await succeed(empty, { folder }), "fresh");
      expect(expected, `${what} must change the result`).not.toEqual(before);
      before = resultOf(await succeed(spec, { folder }), "out");
      expect(before, what).toEqual(expected);
    }
    const { counters } = await succeed(spec, { folder });
    expect([counters["Launched map tasks"], counters["Launched reduce tasks"]]).toEqual([0, 0]);
  });
});
