import { describe, expect, it } from "vitest";
import { mapreduce, runJob, startJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const files = { "in/a.txt": "one\ntwo\n" };
const NOISY = 'console.log("a task ran"); export const map = (line, ctx) => ctx.emit(line);';

describe.concurrent("before any task runs", () => {
  it.each([
    [
      "a misspelt field",
      { map: { splitsize: 1 } },
      'spec.map.splitsize: unknown field. Did you mean "splitSize"?',
    ],
    ["a wrong size", { map: { sortBuffer: "64MB" } }, "spec.map.sortBuffer: expected a size, such as 64Mi"],
    ["a missing input", { input: [{ path: "in" }, { path: "*.csv" }] }, "spec.input[1]: nothing matches"],
    ["an existing output", { output: { path: "in" } }, "already exists. Choose another path"],
    ["an output that no job wrote", { output: { path: "in", overwrite: true } }, "No job wrote"],
  ])("%s is named, and nothing changes", async (_, change, message) => {
    const job = await runJob({ module: NOISY, ...change }, { files });
    expect(job.stderr).toContain(message);
    expect(job.stderr).not.toContain("a task ran");
    expect([job.code, job.folder.names(), job.folder.files()]).toEqual([
      1,
      ["in", "job.yaml"],
      ["in/a.txt", "job.yaml"],
    ]);
  });

  it.each([
    ["a module that does not compile", { module: "\nexport const map = (;" }, "at module.inline:2"],
    ["a module with nothing to run", { module: "export const mapper = 1" }, "It exports mapper"],
    ["a missing module", { module: { path: "job.js" } }, "there is no file"],
  ])("%s is named, and leaves only its report", async (_, spec, message) => {
    const job = await runJob(spec, { files });
    expect(job.stderr).toContain(message);
    const report = expect.stringMatching(/^out\/_history\/[^/]+\/report\.json$/);
    expect([job.code, job.folder.files()]).toEqual([1, ["in/a.txt", "job.yaml", report]]);
  });

  it("a manifest that is not YAML is named with its line", async () => {
    const folder = Folder.temporary({ "job.yaml": "kind: MapReduceJob\nspec:\n\tinput: []\n" });
    const { code, stderr } = await mapreduce(["run", folder.at("job.yaml")]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/job\.yaml: .* at line 3/)]);
  });
});

describe.concurrent("a failing module", () => {
  it("is reported with its message, its line, and the input file and offset", async () => {
    const source = `type Line = string;
export function map(line: Line): void {
  if (line === "two") throw new RangeError("no twos");
}`;
    const spec = { module: { path: "job.ts" }, map: { maxAttempts: 2 } };
    const job = await runJob(spec, { files: { ...files, "job.ts": source } });
    expect(job.stderr).toContain(
      [
        "The map task 0 failed 2 times, the last time with: RangeError: no twos",
        '  at map (job.ts:3): if (line === "two") throw new RangeError("no twos");',
        `  while processing ${job.folder.at("in/a.txt")}, offset 4`,
      ].join("\n"),
    );
    expect([job.code, job.out.names(), job.scratch.names()]).toEqual([1, ["_history"], []]);
  });

  it("is reported with its key in a reducer, and leaves an earlier result whole", async () => {
    const { folder, out } = await succeed({}, { files });
    const module = "export const reduce = (key, _, ctx) => ctx.emit(key, key === 'two' ? key.no.such : 1);";
    const spec = { module, output: { path: "out", overwrite: true }, reduce: { maxAttempts: 1 } };
    expect((await runJob(spec, { folder })).stderr).toContain('while processing the key "two"');
    expect([out.lines(), out.names()]).toEqual([
      ["one", "two"],
      ["_SUCCESS", "_commits", "_history", "part-00000"],
    ]);
  });

  it("is tried again, and only the attempt that wins is written or counted", async () => {
    const module = `export function map(line, ctx) {
      ctx.emit(line, ctx.task.attempt);
      ctx.count("lines");
      if (ctx.task.attempt < 2) throw new Error("not yet");
    }`;
    const { out, counters } = await succeed({ module }, { files });
    expect(out.lines()).toEqual(["one\t2", "two\t2"]);
    expect(counters).toMatchObject({ lines: 2, "Failed map tasks": 2, "Launched map tasks": 3 });
  });
});

describe.concurrent("a run that is stopped", () => {
  const module = `
    import { spawn } from "node:child_process";
    import { writeSync } from "node:fs";
    export function reduce() {
      spawn("sleep", ["600"]);
      writeSync(1, "spinning\\n");
      for (;;);
    }`;

  it("by Ctrl-C leaves no process, no scratch file and only its report", async ({ expect }) => {
    const job = startJob({ module }, { files });
    await expect.poll(() => job.said.stderr).toContain("spinning");
    expect(job.processes().map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["appmaster", "worker", "child"]),
    );
    job.child.kill("SIGINT");
    expect((await job.done).code).toBe(130);
    expect([job.processes(), job.scratch.names(), job.out.names()]).toEqual([[], [], ["_history"]]);
  });

  it("by its activeDeadlineSeconds says so, and leaves no process, no scratch file and no part", async ({
    expect,
  }) => {
    const job = await runJob({ module, activeDeadlineSeconds: 2 }, { files });
    expect([job.code, job.stderr]).toEqual([1, expect.stringContaining("activeDeadlineSeconds of 2")]);
    expect([job.processes(), job.scratch.names(), job.out.parts()]).toEqual([[], [], {}]);
    expect(job.out.has("_temporary")).toBe(false);
  });

  it("by nothing but suspend and a time to live runs to its end", async ({ expect }) => {
    const job = await runJob({ suspend: true, ttlSecondsAfterFinished: 0 }, { files: { in: "b\na\n" } });
    expect([job.code, job.out.lines()]).toEqual([0, ["a", "b"]]);
  });

  it("by SIGKILL still cleans up after itself", async ({ expect }) => {
    const job = startJob({ module }, { files });
    await expect.poll(() => job.said.stderr).toContain("spinning");
    job.child.kill("SIGKILL");
    await expect.poll(job.processes).toEqual([]);
    expect([job.scratch.names(), job.out.parts()]).toEqual([[], {}]);
  });
});

it.concurrent.for([
  ['throw new Error("no sum")', "no sum"],
  ['context.emit("side", 1)', "combine cannot emit"],
])("a combine that does `%s` fails the job, and no record is blamed", async ([body, message], { expect }) => {
  const module = `let context;
    export function map(line, ctx) { context = ctx; ctx.emit("key", 1); }
    export function combine(a, b) { ${body}; return a + b; }`;
  const { code, stderr } = await runJob(
    { module, map: { maxAttempts: 1 } },
    { files: { in: "a\n".repeat(500) } },
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/while processing|maxBadRecords/);
});
