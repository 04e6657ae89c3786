/** Jobs that would outgrow their memory. A small heap stands for the bound, and `bench/growth` has the figures. */
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { MIB } from "../../api/limits.ts";
import { runJob, succeed } from "../harness/command.ts";
import { GATE, startProbed } from "../harness/probe.ts";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=80" };

/** A member of gzip, so many times over. */
function packed(head, text, times) {
  return Buffer.concat([gzipSync(head), ...Array(times).fill(gzipSync(text))]);
}

describe.concurrent("a record without an end", () => {
  const map = { maxAttempts: 1 };

  it("is refused after 256 MiB of a file that unpacks to 9 GiB", async () => {
    const files = { "in/zeros.gz": packed("", Buffer.alloc(16 * MIB), 576) };
    const job = await runJob({ map }, { files, env: SMALL_HEAP });
    expect(job.stderr).toContain("a line is longer than 256 MiB");
    expect(job.stderr).toContain("zeros.gz, offset 0 (line 1)");
  });

  it("is named by the row whose quote is open", async () => {
    const rows = `3,${"x".repeat(61)}\n`.repeat(MIB / 64);
    const files = { "in/open.csv.gz": packed('id,name\n1,a\n2,"b\n', rows, 300) };
    const job = await runJob({ input: [{ path: "in", format: "csv" }], map }, { files, env: SMALL_HEAP });
    expect(job.stderr).toContain("a quoted cell is not closed within 256 MiB");
    expect(job.stderr).toContain("open.csv.gz, offset 12 (line 3)");
  });
});

it("keeps 1,000 counters for each of 500 tasks in a heap of 48 MiB", async () => {
  const module = `export function map(_, ctx) {
    for (let i = 0; i < 1000; i++) ctx.count("a counter with the number " + i);
  }`;
  const spec = { input: [{ path: "in", linesPerSplit: 1 }], module, reduce: { tasks: 1 } };
  const env = { NODE_OPTIONS: "--max-old-space-size=48" };
  const job = await succeed(spec, { files: { in: "a\n".repeat(500) }, env, args: ["--workers", "1"] });
  // A process that ran out of memory would have been replaced, and its maps run again.
  expect(job.counters).toMatchObject({ "a counter with the number 999": 500, "Launched map tasks": 500 });
  expect(job.stderr).not.toContain("AppMaster");
});

it("goes on from a plan in pages, with each of its files", async () => {
  const lines = Array.from({ length: 10_100 }, (_, number) => String(number).padStart(5, "0"));
  const files = Object.fromEntries(lines.map((line) => [`in/${line}`, `${line}\n`]));
  const module = `${GATE} export const setup = (ctx) => gate(ctx, "start");`;
  const job = await startProbed({ module, reduce: { tasks: 1 } }, { files });
  await job.reach("start");
  expect(job.out.files().filter((name) => name.includes("/inputs-"))).toHaveLength(1);
  process.kill(job.pods("appmaster")[0].pid, "SIGKILL");
  job.open("start");
  const end = await job.done;
  expect(end.code, end.stderr).toBe(0);
  expect(job.pods("appmaster")).toHaveLength(2);
  expect(end.out.lines()).toEqual(lines);
});
