import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { runJob, succeed } from "../harness/command.ts";
import { countWords, prose, WORD_COUNT } from "../harness/words.ts";

const sh = (script) => ["sh", "-c", script];
const WORDS = ["awk", '{ for (i = 1; i <= NF; i++) print $i "\\t" 1 }'];
/** It prints in no order. */
const SUM = ["awk", '{ sums[$1] += $2 } END { for (word in sums) print word "\\t" sums[word] }'];

describe.concurrent("a command", () => {
  const files = { "in/a": prose(1, 20_000), "in/b.GZ": gzipSync(prose(2, 2000)) };
  const counts = countWords([prose(1, 20_000), prose(2, 2000)]);

  it("maps and combines for a module's reduce, through many spills", async () => {
    const module =
      "export const reduce = (word, sums, ctx) => ctx.emit(word, [...sums].reduce((a, b) => a + +b, 0));";
    const map = { command: WORDS, combineCommand: SUM, sortBuffer: "64Ki" };
    const { out, counters } = await succeed({ module, map, reduce: { tasks: 2 } }, { files });
    expect(out.lines().sort()).toEqual(counts);
    expect(counters).toMatchObject({ "Launched map tasks": 2, "Combine input records": 176_000 });
    expect(counters["Reduce input records"]).toBeLessThan(2 * counts.length);
  });

  it("reduces for a module's map", async () => {
    const { out } = await succeed({ module: WORD_COUNT, reduce: { command: SUM } }, { files });
    expect(out.lines().sort()).toEqual(counts);
  });

  it("may print far more than it reads, before it reads, and through /dev", async () => {
    const script =
      "yes x | head -n 300000; echo reporter:counter:g,n,-7 >/dev/stderr; wc -l </dev/stdin >/dev/stdout";
    const { out, counters } = await succeed(
      { input: [{ path: "in/a" }], map: { command: sh(script) }, reduce: { command: ["uniq", "-c"] } },
      { files },
    );
    expect(out.lines().map((line) => line.trim().split(/\s+/))).toEqual([
      ["1", "20000"],
      ["300000", "x"],
    ]);
    expect(counters.n).toBe(-7);
  });

  it("that fails is reported with its status in words, the end of its stderr and its input", async () => {
    const command = sh("seq 1000 >&2; echo reporter:status:half way >&2; kill -SEGV $$");
    const job = await runJob({ map: { command, maxAttempts: 1 } }, { files: { in: "x\n" } });
    expect(job.stderr).toMatch(
      /was killed by SIGSEGV \(a segmentation fault\).*\(status: half way\).*999\s+1000\n/s,
    );
    expect(job.stderr).toContain(`while processing ${job.folder.at("in")}, bytes 0 to 2`);
    expect([job.code, job.out.names()]).toEqual([1, ["_history"]]);
  });

  it("that hangs is killed with all that it started", async () => {
    const detach = `require("child_process").spawn("sleep", ["600"], { detached: true }); console.error("started")`;
    const command = sh(`sleep 600 & "${process.execPath}" -e '${detach}'`);
    const job = await runJob(
      { map: { command, maxAttempts: 1, progressTimeoutSeconds: 3 } },
      { files: { in: "x\n" } },
    );
    expect(job.stderr).toMatch(
      /started.*made no progress for 3 s.*reporter:status:.*mapreduce.task.timeout/s,
    );
    expect(job.processes()).toEqual([]);
  });
});
