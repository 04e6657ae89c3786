import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { submissionOf } from "../../cli/cluster/submission.ts";
import { hasImports } from "../../cli/job/imports.ts";
import { mapreduce, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const PROJECT = {
  "node_modules/shout/package.json": '{ "name": "shout", "main": "index.js" }',
  "node_modules/shout/index.js": `const { format } = require("util");
const check = (word) => { if (word === "bad") throw new RangeError("no shouting"); return word; };
const deep = (word, depth) => (depth ? deep(word, depth - 1) : check(word));
exports.shout = (word) => format("%s!", deep(word, 3));`,
  "lib/words.ts": `import { shout } from "shout";
interface Unused { gone: true }

export const loud = (word: string): string => shout(word);`,
  "job.ts": `import { type Mapper } from "mapreduce-operator";
import { loud } from "./lib/words.ts";
export const map: Mapper = (line, ctx) => ctx.emit(loud(line), 1);`,
  good: "b\na\n",
  bad: "bad\n",
};

describe.concurrent("a module with imports", () => {
  const run = (folder: Folder, module: string, input: string) =>
    mapreduce(["run", module, "--input", input, "--output", "out", "--workers", "1"], { cwd: folder.path });

  it("is bundled, and leaves no file", async ({ expect }) => {
    const folder = Folder.temporary(PROJECT);
    const { code, stderr, scratch } = await run(folder, "job.ts", "good");
    expect(code, stderr).toBe(0);
    expect(folder.sub("out").lines()).toEqual(["a!\t1", "b!\t1"]);
    expect(scratch.names()).toEqual([]);
  });

  it("fails with the user's own files and lines", async ({ expect }) => {
    const { code, stderr } = await run(Folder.temporary(PROJECT), "job.ts", "bad");
    expect(stderr).toContain(`RangeError: no shouting
  at check (node_modules/shout/index.js:2)
  at loud (lib/words.ts:4): export const loud = (word: string): string => shout(word);
  at map (job.ts:3): export const map`);
    expect(code).toBe(1);
  });

  it("is refused with the line of an import that is missing", async ({ expect }) => {
    const { code, stderr } = await run(
      Folder.temporary({ "job.mjs": '\nimport "absent";' }),
      "job.mjs",
      "in",
    );
    expect(stderr).toMatch(/Could not resolve "absent"\n {2}at job.mjs:2: import "absent";\nInstall/);
    expect(code).toBe(1);
  });
});

it.each([
  ['import type { Mapper } from "mapreduce-operator";\nimport fs from "node:fs";', false],
  ['import type {\n  A,\n} from "./a.ts"\nimport { b } from "./b.ts"', true],
  ['export * from "./more.js";', true],
  ['const late = await import("late");', true],
  ['const bytes = Buffer.from("text");', false],
])("%j needs bundling: %s", (source, expected) => {
  expect(hasImports(source)).toBe(expected);
});

it("cat, status and logs read a compressed output and its report", async () => {
  const module = `export function map(line, ctx) {
    console.log("saw \\x1b[31m" + line + " in try " + ctx.task.attempt);
    if (line === "b" && ctx.task.attempt === 0) throw new Error("once");
    ctx.emit(line);
  }`;
  const spec = { module, output: { path: "out", compression: "gzip" }, map: { splitSize: 2 } };
  const { folder } = await succeed(spec, { files: { "in/1": "b\n", "in/2": "a\n" } });
  const said = async (...args: string[]) => {
    const { stdout, stderr } = await mapreduce(args, { cwd: folder.path });
    return stdout + stderr;
  };
  expect(await said("cat", "out")).toBe("a\nb\n");
  expect(await said("status", "out")).toMatch(
    /Phase: +Succeeded.*Duration: +[\d.]+ m?s\n.*Failures: +map-0 attempt 0: Error: once/s,
  );
  expect(await said("logs", "out", "map-0", "--attempt", "1")).toBe("[map-0 attempt 1] saw b in try 1\n");
  expect(await said("cat", "./absent")).toMatch(/^There is no file or folder .*absent\. Check the path\.\n$/);
  expect(await said("init", ".")).toMatch(/^job.yaml already exists/);
});

describe("a submission", () => {
  const { path } = Folder.temporary({
    "job.js": "export const map = 1;",
    small: "s",
    large: Buffer.alloc(2 ** 20),
    "in/a/1": "",
    "in/b/2": "",
    "in/_skip": "",
    "lib/_init": "",
    "table/_a=1/b=2/f": "",
    "delta/_delta_log/0.json": "",
    "delta/f": "",
  });
  const folders = { code: path, input: () => path };
  const output = { path: "s3://lake/out", s3: { secretName: "lake" } };

  it("sends what has a relative path, and leaves the rest", async () => {
    const files = [
      { path: "small" },
      { path: "large", name: "big" },
      { path: "lib" },
      { path: "/data/there" },
    ];
    const given = {
      input: [{ path: "in" }, { path: "/data/in" }],
      output,
      module: { path: "job.js" },
      files,
    };
    const { spec, configMap, uploads } = await submissionOf("job", given, folders);
    const name = configMap.metadata.name;
    const sent = `s3://lake/out/_temporary/sent-${name.split("-")[1]}`;
    expect(spec).toEqual({
      input: [{ path: `${sent}/3`, s3: output.s3 }, { path: "/data/in" }],
      output,
      module: { configMap: { name, key: "job.js" } },
      files: [
        { configMap: { name, key: "0-small" }, name: "small" },
        { path: `${sent}/1/large`, name: "big" },
        { path: `${sent}/2`, name: "lib" },
        files[3],
      ],
    });
    expect(uploads.map(({ to }) => to.slice(sent.length))).toEqual([
      "/1/large",
      "/2/_init",
      "/3/a/1",
      "/3/b/2",
    ]);
  });

  it.each([
    [{ path: "table", partitions: true }, ["_a=1/b=2/f"], { hidden: true, partitions: true }, []],
    [{ path: "table/_a=1/*/f", subfolders: "skip" }, ["b=2/f"], { partitions: false }, [/such as b=2/]],
    [{ path: "in", hidden: true }, ["_skip", "a/1", "b/2"], { hidden: true }, []],
    [{ path: "lib" }, [], { allowEmpty: true }, [/lib holds no file/]],
  ])("sends %j so that the job reads the same", async (entry, names, fields, warnings) => {
    const sent = await submissionOf("job", { input: [entry], output }, folders);
    const [{ path: folder, ...rest }] = sent.spec.input;
    expect(sent.uploads.map(({ to }) => to)).toEqual(names.map((name) => `${folder}/${name}`));
    expect(rest).toEqual({ ...fields, s3: output.s3 });
    expect(sent.warnings).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
  });

  it("names a loop of links in a side folder", async () => {
    const lib = Folder.temporary({ file: "" });
    symlinkSync(".", lib.at("again"));
    const spec = { input: [{ path: "/data/in" }], output, files: [{ path: "." }] };
    await expect(submissionOf("job", spec, { ...folders, code: lib.path })).rejects.toThrow(
      "again is a link to a folder that holds it",
    );
  });

  it.each([
    [{ input: [{ path: "delta/f" }], output }, /Delta/],
    [{ input: [{ path: "in" }], output: { path: "out" } }, /pods cannot reach.*--claim/],
    [{ input: [{ path: "none*" }], output }, /matches no file/],
    [{ input: [{ path: "in" }], output, module: { path: "absent.ts" } }, /absent.ts cannot be read/],
  ])("refuses %j", async (spec, message) => {
    await expect(submissionOf("job", spec, folders)).rejects.toThrow(message);
  });
});
