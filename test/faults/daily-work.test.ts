import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, it, vi } from "vitest";
import { manifestOf, mapreduce, runJob, start, startJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

describe.concurrent("run", () => {
  it("takes a manifest on standard input, with variables and params, and prints JSON", async ({ expect }) => {
    const folder = Folder.temporary({ "in/2": "a\n" });
    const manifest = manifestOf({
      vars: { day: "1" },
      input: [{ path: "in/$(day)" }],
      output: { path: "out/$(day)" },
      params: { since: "$(day) $$(day)" },
      module: { inline: 'export function map(line, ctx) { ctx.count("seen"); ctx.emit(line, ctx.params); }' },
    });
    const runIt = (flags: string) => {
      const run = start(`run - -o json --var day=2 ${flags}`.split(" "), { cwd: folder.path });
      run.child.stdin.end(manifest);
      return run.done.then(({ stdout }) => JSON.parse(stdout));
    };
    expect(await runIt("--var dya=3")).toMatchObject({
      phase: "Succeeded",
      output: folder.at("out/2"),
      counters: { user: { seen: 1 }, TaskCounter: { MAP_INPUT_RECORDS: 1 } },
      warnings: [expect.stringContaining("--var dya changes nothing")],
    });
    expect(await runIt("--param n=1")).toMatchObject({
      phase: "Failed",
      failure: { reason: "InvalidOutput" },
    });
    const rounding = start("run - --param id=1234567890123456789".split(" "), { cwd: folder.path });
    rounding.child.stdin.end(manifest);
    expect((await rounding.done).stderr).toContain("a whole number that would be rounded");
    await runIt("--overwrite --param n=[1] --param s=a=b");
    expect(folder.sub("out/2").lines()).toEqual(['a\t{"since":"2 $(day)","n":[1],"s":"a=b"}']);
  });

  it("samples the first records of each input, reads no more, and leaves the output alone", async ({
    expect,
  }) => {
    const folder = Folder.temporary({
      "huge.csv": `n\n${"1\n".repeat(10_000)}`,
      "many/0": "",
      "many/1": "a\n",
      "many/2.gz": gzipSync("b\nc\nd\n"),
      "many/3.gz": "damaged",
      table: "1\n2\n3\n4\n5\n",
      "out/mine": "kept",
    });
    // The rest is a hole, which takes no room and would fail as one endless record.
    truncateSync(folder.at("huge.csv"), 2 ** 36);
    const module = `
      export const first = { map(record, ctx) { ctx.emit(record.n ?? record); ctx.emit("both"); } };
      export const second = {
        map: ({ key }, ctx) => ctx.emit(key, 1),
        combine: (a, b) => a + b,
        async cleanup(ctx) { if (ctx.role === "map") for await (const _ of ctx.read("table")) ctx.count("table"); },
      };
      export const outputFormat = { open() { throw new Error("the output was touched"); } };`;
    const spec = {
      module,
      input: [
        { name: "huge", path: "huge.csv", format: "csv" },
        { name: "many", path: "many" },
        { name: "table", path: "table" },
      ],
      steps: [
        { name: "first", from: ["huge", "many"] },
        { name: "second", broadcast: ["table"], sort: { total: true }, reduce: { tasks: 2 } },
      ],
    };
    const { stdout, stderr, out, scratch } = await succeed(spec, { folder, args: ["--sample", "3"] });
    expect(stdout).toBe("1\t3\na\t1\nb\t1\nboth\t6\nc\t1\n");
    expect(stderr).toContain("table=5");
    expect([out.names(), scratch.names()]).toEqual([["mine"], []]);
  });

  it("prints a whole result with --output -, and Parquet as rows", async ({ expect }) => {
    const spec = {
      module: "export const map = (line, ctx) => ctx.write({ line });",
      output: { path: "out", format: "parquet" },
      reduce: { tasks: 0 },
    };
    const folder = Folder.temporary({ in: "b\na\n" });
    const { stdout, scratch } = await succeed(spec, { folder, cwd: folder.path, args: ["--output", "-"] });
    expect(stdout).toBe('{"line":"b"}\n{"line":"a"}\n');
    expect([folder.names(), scratch.names()]).toEqual([["in", "job.yaml"], []]);
  });

  it("says that the bad records of a sample are not kept", async ({ expect }) => {
    const spec = { input: [{ path: "in", format: "jsonl" }], map: { maxBadRecords: 1 } };
    const { stdout, stderr } = await succeed(spec, {
      files: { in: "1\nbad\n2\n3\n" },
      args: ["--sample", "3"],
    });
    expect(stdout).toBe("1\n2\n");
    expect(stderr).toMatch(/bad-records\.\nThat folder is temporary/);
  });

  it("ends quietly when the reader of its rows has had enough", async ({ expect }) => {
    const job = startJob({}, { files: { in: "some line\n".repeat(200_000) }, args: ["--output", "-"] });
    job.child.stdout.once("data", () => job.child.stdout.destroy());
    const { code, stderr, scratch } = await job.done;
    expect([code, scratch.names()], stderr).toEqual([0, []]);
  });

  it("runs a Python file with its neighbours, on a sample", async ({ expect }) => {
    const folder = Folder.temporary({
      "job.py": 'from text import loud\ndef map(line, ctx):\n    ctx.emit(loud(line))  # import "x"\n',
      "text/__init__.py": "from .case import loud",
      "text/case.py": "import mark\ndef loud(line): return line.upper() + mark.END",
      "mark.py": 'END = "!"',
      in: "b\na\nc\n",
    });
    const { stdout, stderr } = await mapreduce("run job.py --input in --sample 2".split(" "), {
      cwd: folder.path,
    });
    expect(stdout, stderr).toBe("A!\nB!\n");
  });

  it.for([
    ["--var day", "--var day: write NAME=VALUE"],
    ["--var day=1 --output $(dya)", "spec.output.path: $(dya) is not in spec.vars"],
    ["--sample 1 -o json", "would share standard output"],
    ["--profile", "the job has none"],
    ["--requirements /dev/null", "needs a job whose module is Python"],
  ])("refuses %s", async ([flags, message], { expect }) => {
    const { code, stderr } = await runJob({}, { args: flags.split(" ") });
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

describe.concurrent("status", () => {
  it.for([
    ["SIGINT", /Phase: +Failed \(Cancelled\)/],
    ["SIGKILL", /(still runs or was killed.*mapreduce clean|was refused or killed)/],
  ])("says what became of a run that got %s", async ([signal, message], { expect }) => {
    const module =
      'export function map() { console.log("begun"); return new Promise((end) => setTimeout(end, 1e6)); }';
    const job = startJob({ module }, { files: { in: "a\n" } });
    await vi.waitUntil(() => job.said.stderr.includes("begun"), 60_000);
    const env = { HOME: job.folder.path, KUBECONFIG: undefined, KUBERNETES_SERVICE_HOST: undefined };
    const status = async () => {
      const { stdout, stderr } = await mapreduce(["status", "out"], { cwd: job.folder.path, env });
      return stdout + stderr;
    };
    expect(await status()).toMatch(/still runs or was killed.*mapreduce clean/);
    job.child.kill(signal);
    await job.done;
    expect(await status()).toMatch(message);
  });
});

describe.concurrent("init", () => {
  it("writes no path of this machine", async ({ expect }) => {
    const folder = Folder.temporary();
    await mapreduce(["init"], { cwd: folder.path });
    expect(folder.files()).toContain("vendor/mapreduce-operator/index.mjs");
    expect(folder.files().filter((name) => folder.text(name).includes(process.cwd()))).toEqual([]);
  });

  it("writes a Python project whose job and unit test run", async ({ expect }) => {
    const folder = Folder.temporary();
    const cwd = folder.path;
    await mapreduce(["init", "--python"], { cwd });
    const { stdout, stderr } = await mapreduce(["run", "job.yaml", "--output", "-"], { cwd });
    expect(stdout, stderr).toContain("shuffle\t2\nthe\t4\n");
    const said = execFileSync("sh", ["-c", "python3 -m unittest 2>&1"], { cwd, encoding: "utf8" });
    expect(said).toMatch(/Ran 1 test.*\n\nOK/);
  });
});
