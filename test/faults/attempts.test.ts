import { appendFileSync, rmSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { ENTRY, runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, logOf, startProbed } from "../harness/probe.ts";
import { countWords, prose, WORD_COUNT } from "../harness/words.ts";

/** Each fault gets a map of its own, and strikes its first attempt. Returns the cause that each was given. */
async function causesOf(faults, map, options) {
  const names = Object.keys(faults);
  const module = `
    const faults = { ${names.map((name) => `${name}(ctx) { ${faults[name]} }`)} };
    export async function map(line, ctx) {
      if (ctx.task.attempt === 0) await faults[line.trim()](ctx);
      ctx.emit(line.trim(), ctx.task.attempt);
    }`;
  const files = Object.fromEntries(names.map((name, i) => [`in/${i}`, name.padEnd(16)]));
  const spec = { module, map: { splitSize: 16, maxAttempts: 2, speculative: false, ...map } };
  const job = await succeed(spec, { files, args: ["--verbose"], ...options });
  expect(job.out.lines()).toEqual(names.map((name) => `${name}\t1`).sort());
  expect(job.counters).toMatchObject({
    "Failed map tasks": names.length,
    "Launched map tasks": 2 * names.length,
  });
  expect([job.processes(), job.scratch.names()]).toEqual([[], []]);
  const failures = logOf(job.stderr).filter(({ msg }) => msg === "attempt failed");
  return Object.fromEntries(failures.map(({ task, cause }) => [names[task.split("-")[1]], cause]));
}

describe.concurrent("exactly one attempt is spent, and the cause is named, on", () => {
  it("a hang and an endless loop", async () => {
    const faults = { hang: "return new Promise(() => {});", loop: "for (;;);" };
    const cause = expect.stringMatching(/no progress for 2 s.*map.progressTimeoutSeconds/);
    expect(await causesOf(faults, { progressTimeoutSeconds: 2 })).toEqual({ hang: cause, loop: cause });
  });

  it("a crash, an exit, a kill, a full heap and a full disk", async () => {
    const faults = {
      crash: "process.abort();",
      exit: "process.exit(0);",
      stray: "setImmediate(() => { throw new Error('from nowhere'); }); return new Promise(() => {});",
      kill: "process.kill(process.pid, 'SIGKILL');",
      heap: "for (const kept = []; ; ) kept.push(new Array(100_000).fill(0.5));",
      disk: "for (let i = 0; i < 4000; i++) ctx.emit(i, 'x'.repeat(1000));",
    };
    const program = ["sh", "-c", 'ulimit -c 0; ulimit -f 1000; exec "$@"', "sh", process.execPath, ENTRY];
    const env = { NODE_OPTIONS: "--max-old-space-size=96" };
    expect(await causesOf(faults, {}, { program, env })).toEqual({
      crash: expect.stringContaining("crashed with SIGABRT"),
      exit: expect.stringMatching(/exited with code 0.*process.exit/),
      stray: expect.stringContaining("Error: from nowhere"),
      kill: expect.stringContaining("killed by SIGKILL"),
      heap: expect.stringContaining("ran out of memory"),
      disk: expect.stringContaining("a disk is full"),
    });
  });

  it("a scratch disk that cannot take the module", async () => {
    // The first attempt puts a folder where the next child's copy of the module is to go.
    const module = `
      import { mkdirSync, rmSync } from "node:fs";
      export function map() {
        const path = new URL(import.meta.url);
        rmSync(path);
        mkdirSync(path);
        process.exit();
      }`;
    const job = await runJob(
      { module, map: { maxAttempts: 2 } },
      { files: { in: "a\n" }, args: ["--workers", "1"] },
    );
    expect(job.stderr).toMatch(/The map task 0 failed 2 times, the last time with: .*EISDIR/);
  });
});

describe.concurrent("maxFailedTasks", () => {
  const files = { "in/1": "a\n", "in/2": "!\n", "in/3": "b\n", "in/4": "!\n" };
  const module = `export function map(line, ctx) {
    ctx.emit(line);
    if (line === "!") throw new Error("bad line");
  }`;

  it("leaves out that many maps whole, and counts them", async () => {
    const map = { splitSize: 2, maxAttempts: 2, maxFailedTasks: 2, speculative: false };
    const { out, counters } = await succeed({ module, map }, { files });
    expect(out.lines()).toEqual(["a", "b"]);
    expect(counters).toMatchObject({
      "Abandoned map tasks": 2,
      "Failed map tasks": 4,
      "Map input records": 2,
    });
  });

  it("fails the job at one more, and leaves no staging", async () => {
    const map = { splitSize: 2, maxAttempts: 1, maxFailedTasks: 1 };
    const job = await runJob({ module, map, reduce: { tasks: 0 } }, { files });
    expect(job.stderr).toContain("one more than map.maxFailedTasks");
    expect([job.code, job.out.names()]).toEqual([1, ["_history"]]);
  });
});

describe.concurrent("while a job runs", () => {
  const held = `${GATE}${WORD_COUNT}
    export const setup = (ctx) => ctx.role === "map" && ctx.task.index === ctx.params.held && gate(ctx, "map");`;
  const oneWorker = ["--workers", "1"];

  it("map outputs that are changed, cut or removed are made again, to the same bytes", async () => {
    // Largest first, so the last file's map is the last to run.
    const files = Object.fromEntries(
      [0, 1, 2, 3, 4].map((i) => [`in/${i}`, prose(i, 10).padEnd(i < 4 ? 500 : 400)]),
    );
    const spec = {
      module: held,
      params: { held: 4 },
      map: { splitSize: 500, maxAttempts: 1, speculative: false },
    };
    const job = await startProbed(spec, { files, args: oneWorker });
    await job.reach("map");
    const outputs = new Folder(job.pods("map")[0].scratch).sub("outputs");
    const [changed, cut, removed, ...intact] = outputs.names();
    expect(intact).toHaveLength(1);
    outputs.write({ [changed]: outputs.bytes(changed).map((byte, i) => (i === 9 ? byte ^ 1 : byte)) });
    truncateSync(outputs.at(cut), 100);
    rmSync(outputs.at(removed));
    job.open("map");
    const { out, counters } = await job.done;
    expect(out.parts()).toEqual({ "part-00000": `${countWords(Object.values(files)).join("\n")}\n` });
    expect(counters["Launched map tasks"]).toBe(5 + 3);
  });

  it.each([
    ["before", 0],
    ["after", 1],
  ])("an input that changes %s its map has read it fails the job", async (_, index) => {
    const spec = { module: held, params: { held: index }, map: { splitSize: 4 } };
    const job = await startProbed(spec, { files: { "in/a": "one\n", "in/b": "two\n" }, args: oneWorker });
    await job.reach("map");
    appendFileSync(job.folder.at("in/a"), "more\n");
    job.open("map");
    const { code, stderr } = await job.done;
    expect(stderr).toContain(`failed. The input ${job.folder.at("in/a")} changed`);
    expect([code, job.out.names()]).toEqual([1, ["_history"]]);
  });
});
