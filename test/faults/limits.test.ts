import { truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { logOf } from "../harness/probe.ts";

const NESTED = "const nested = (levels) => (levels === 0 ? 1 : [nested(levels - 1)]);";
const mapOnly = { tasks: 0 };

describe.concurrent("a fault that each attempt would meet", () => {
  /** Each is a map of its own. With `maxFailedTasks`, one job shows them all. */
  async function attemptsOf(spec, files, failedTasks) {
    const map = {
      splitSize: 16,
      maxFailedTasks: failedTasks,
      maxAttempts: 2,
      speculative: false,
      ...spec.map,
    };
    const job = await succeed({ ...spec, map }, { files, args: ["--verbose"] });
    const failures = logOf(job.stderr).filter(({ msg }) => msg === "attempt failed");
    expect(job.counters["Abandoned map tasks"]).toBe(failedTasks);
    return (text) => failures.filter(({ cause }) => cause.includes(text)).length;
  }

  it("in what the module does costs one attempt, and a plain throw costs all", async () => {
    const faults = {
      "may have 1000 counters": "for (let i = 0; i <= 1000; i++) ctx.count('n' + i);",
      "1 to 128 characters": "ctx.count('n'.repeat(129));",
      "nested more than 100": "ctx.emit('key', nested(200));",
      "only the last stage": "ctx.write('row');",
      "ctx.read needs": "ctx.read('nothing');",
      "it may pass": "throw Object.assign(new Error('it may pass'), { isPermanent: true });",
    };
    const module = `${NESTED}
      const faults = [${Object.values(faults).map((body) => `(ctx) => { ${body} }\n`)}];
      export const map = (line, ctx) => faults[Number(line)](ctx);`;
    const causes = Object.keys(faults);
    const files = Object.fromEntries(causes.map((_, i) => [`in/${i}`, String(i).padEnd(16)]));
    expect(causes.map(await attemptsOf({ module }, files, causes.length))).toEqual([1, 1, 1, 1, 1, 2]);
  });

  it("in the input costs one attempt, and damage costs all", async () => {
    const input = [
      { path: "lines", format: "jsonl" },
      { path: "rows", format: "records" },
      { path: "wide" },
      { path: "packed.gz" },
    ];
    const files = {
      lines: "{ not JSON".padEnd(16),
      rows: "not records".padEnd(16),
      wide: Buffer.from("\ufeffseven…!", "utf16le"),
      "packed.gz": "not gzip".padEnd(16),
    };
    const causes = ["is not JSON", "this is not a", "byte order mark", "gzip data is damaged"];
    expect(causes.map(await attemptsOf({ input }, files, causes.length))).toEqual([1, 1, 1, 2]);
  });

  it("among too many bad records costs one attempt, unless code threw", async () => {
    const spec = {
      input: [{ path: "in", format: "jsonl" }],
      module: "export function map() { throw new Error('it may pass'); }",
      map: { maxBadRecords: 1 },
    };
    const files = { "in/1": "x\ny".padEnd(16), "in/2": "1\n2".padEnd(16) };
    expect(["is not JSON", "it may pass"].map(await attemptsOf(spec, files, 2))).toEqual([1, 2]);
  });

  it("fails the job at the first attempt, with the module's line", async () => {
    const module =
      "export const reduce = (key, _, ctx) => ctx.write(key, { folder: 'f/'.repeat(256) + key });";
    const { code, stderr } = await runJob({ module }, { files: { in: "a\n" } });
    expect(code).toBe(1);
    expect(stderr).toMatch(/The reduce task 0 failed: .*at most 512 characters.*\n.*module.inline:1/);
  });
});

describe.concurrent("a task at a limit succeeds", () => {
  const writing = (folders) => `export function map(line, ctx) {
    ctx.write("top");
    for (let i = 0; i < ${folders}; i++) ctx.write(i, { folder: "f" + i });
  }`;
  const ownFormat = `export const outputFormat = {
    open: (sink) => ({ emit() {}, write: (row) => sink.write(String(row)), close() {} }),
  };`;
  const leaving = (count) => ["sh", "-c", `cd $mapreduce_task_output_dir; seq ${count} | xargs touch`];

  it.for([
    ["folders", (count) => ({ module: writing(count) })],
    ["folders in a module's own format", (count) => ({ module: writing(count) + ownFormat })],
    ["files that a command leaves", (count) => ({ map: { command: leaving(count) } })],
  ])("with 1,000 %s, and fails with one more", async ([_, specOf], { expect }) => {
    const options = { files: { in: "a\n" } };
    const { out } = await succeed({ ...specOf(LIMITS.partsPerTask), reduce: mapOnly }, options);
    expect(out.files().filter((name) => !name.startsWith("_"))).toHaveLength(LIMITS.partsPerTask + 1);
    const { stderr } = await runJob({ ...specOf(LIMITS.partsPerTask + 1), reduce: mapOnly }, options);
    expect(stderr).toContain("One task writes more than 1000 files");
  });

  it("with the most counters, the longest names and the deepest data", async () => {
    const module = `${NESTED}
      export function map(line, ctx) {
        for (let i = 0; i < 1000; i++) ctx.count(String(i).padEnd(128, "n"), 1, "g".repeat(128));
        ctx.emit(nested(100), nested(100));
      }
      export function reduce(key, [value], ctx) {
        ctx.emit(key, value);
        ctx.write(value, { folder: "f/".repeat(255) + "ff" });
      }`;
    const output = { path: "out", format: "jsonl" };
    const { out, counters } = await succeed({ module, output }, { files: { in: "a\n" } });
    const deepest = `${"[".repeat(100)}1${"]".repeat(100)}`;
    expect(out.text("part-00000")).toBe(`{"key":${deepest},"value":${deepest}}\n`);
    expect(out.text(`${"f/".repeat(255)}ff/part-00000`)).toBe(`${deepest}\n`);
    expect(Object.keys(counters).filter((name) => name.length === 128)).toHaveLength(1000);
  });

  it("with the longest line, which it writes as a record", async () => {
    const folder = Folder.temporary({ "in.txt": "" });
    truncateSync(folder.at("in.txt"), LIMITS.recordBytes);
    const output = { path: "out", format: "records", compression: "gzip" };
    const spec = { input: [{ path: "in.txt" }], output, map: { splitSize: "1Gi" }, reduce: mapOnly };
    expect((await succeed(spec, { folder })).counters["Map output records"]).toBe(1);
  });
});
