/** Jobs on a machine that is slow, paused or short of something. */
import { setTimeout as sleep } from "node:timers/promises";
import { describe, it } from "vitest";
import { ENTRY, runJob, startJob } from "../harness/command.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";

const files = { in: "a\n" };
const limited = (limit) => ["sh", "-c", `ulimit ${limit}; exec "$@"`, "sh", process.execPath, ENTRY];
const STACK_FRAME = /^\s+at .*node:internal/m;

it("a pause of every process does not count against progressTimeoutSeconds", async ({ expect }) => {
  const module = `${GATE} export const map = (line, ctx) => gate(ctx, "map");`;
  const job = await startProbed({ module, map: { maxAttempts: 1, progressTimeoutSeconds: 3 } }, { files });
  await job.reach("map");
  await sleep(500);
  // The task stops first and wakes last, so that no word of its progress can hide the fault.
  const processes = job.processes().sort((a, b) => Number(b.kind === "child") - Number(a.kind === "child"));
  for (const { pid } of processes) process.kill(pid, "SIGSTOP");
  await sleep(3500);
  for (const { pid } of processes.reverse()) process.kill(pid, "SIGCONT");
  job.open("map");
  expect(await job.done).toMatchObject({ code: 0, counters: { "Launched map tasks": 1 } });
});

describe.concurrent("a job", () => {
  it("that prints more than its reader takes waits, and loses no line", async ({ expect }) => {
    const lines = 8000;
    const module = `
      export function map(line, ctx) {
        for (let i = 0; i < ${lines}; i++) (i % 2 ? console.log : console.error)(String(i).padEnd(1000, "."));
        ctx.write(process.stdout.writableLength + process.stderr.writableLength);
      }`;
    const job = startJob({ module, map: { speculative: false }, reduce: { tasks: 0 } }, { files });
    await until(() => job.said.stderr.includes("....."), job.said);
    job.child.stderr.pause();
    await sleep(2000);
    const namesMeanwhile = job.out.names();
    job.child.stderr.resume();
    const { stderr, out } = await job.done;
    expect(namesMeanwhile).not.toContain("_SUCCESS");
    expect(out.lines()).toEqual(["0"]);
    expect(new Set(stderr.match(/\] \d+\./g)).size).toBe(lines);
  });

  it("is told of ulimit -n if the command cannot even load", async ({ expect }) => {
    const { code, stderr } = await runJob({}, { files, program: limited("-n 22") });
    expect(stderr).toMatch(/too many open files.*ulimit -n/s);
    expect(stderr).not.toMatch(STACK_FRAME);
    expect(code).toBe(1);
  });

  it("is told of ulimit -n if its module opens too much", async ({ expect }) => {
    const module = `import { openSync } from "node:fs";
      export function map() { for (;;) openSync("/dev/null"); }`;
    const { stderr } = await runJob(
      { module, map: { maxAttempts: 1 } },
      { files, program: limited("-n 200") },
    );
    expect(stderr).toMatch(/The map task 0 failed: too many files are open.*ulimit -n/);
  });

  it("is told of TMPDIR, and not of scratch.size, if a disk is full", async ({ expect }) => {
    const module = "export const map = (line, ctx) => ctx.emit(line, 'x'.repeat(4_000_000));";
    const { stderr } = await runJob(
      { module, map: { maxAttempts: 1 } },
      { files, program: limited("-f 1000") },
    );
    expect(stderr).toMatch(/a disk is full.*Set TMPDIR/);
    expect(stderr).not.toContain("scratch.size");
  });
});
