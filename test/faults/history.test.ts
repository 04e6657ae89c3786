import { get } from "node:http";
import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { parseReport } from "../../api/report.ts";
import { mapreduce, runJob, startJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { addressOf, ask, serve } from "../harness/page.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";

function statusOf(url: URL, options = {}) {
  return new Promise((resolve) => get(url, options, (response) => resolve(response.resume().statusCode)));
}

it("a job keeps every attempt with its log, through a failover, and the page serves that to no one else", async () => {
  const module = `${GATE}
    export function map(line, ctx) {
      if (line === "b") for (let i = 0; i < 20_000; i++) console.log("chatter", i);
      console.log("read", line, ctx.task.attempt);
      if (line === "b" && ctx.task.attempt === 0) throw new Error("not yet");
      ctx.emit(line, 1);
    }
    export const setup = (ctx) => ctx.role === "reduce" && ctx.task.index === 0 && gate(ctx, "end");`;
  const map = { speculative: false };
  const job = await startProbed(
    { input: [{ path: "in", linesPerSplit: 1 }], module, map, reduce: { tasks: 2, speculative: false } },
    { files: { in: "a\nb\n" } },
  );
  await job.reach("end");
  const journals = () => job.out.files().filter((name) => /journal-\d+.json$/.test(name));
  await until(() => journals().some((name) => job.out.text(name).includes("read b 1")), job.said);
  process.kill(job.pods("appmaster")[0].pid, "SIGKILL");
  await until(() => job.log().filter(({ msg }) => msg === "planned").length === 2, job.said);
  job.open("end");
  const { code, out, folder } = await job.done;
  expect(code).toBe(0);

  const [uid] = out.sub("_history").names();
  const report = parseReport(out.text(`_history/${uid}/report.json`), "it");
  const attemptsOf = (task) =>
    report.attempts.filter((attempt) => attempt.role === "map" && attempt.task === task);
  expect(attemptsOf(0)).toMatchObject([{ outcome: "succeeded", log: "read a 0\n", records: 1 }]);
  const logEnd = (number) =>
    expect.stringMatching(new RegExp(`^…\nchatter .*chatter 19999\nread b ${number}\n$`, "s"));
  expect(attemptsOf(1)).toMatchObject([
    { outcome: "failed", cause: expect.stringContaining("not yet"), log: logEnd(0) },
    { outcome: "succeeded", number: 1, log: logEnd(1), input: `${folder.at("in")}, bytes 2 to 4` },
  ]);
  for (const { log, startMs, endMs } of attemptsOf(1)) {
    expect(log.length).toBeLessThanOrEqual(LIMITS.attemptLogChars);
    expect(endMs).toBeGreaterThan(startMs);
  }
  expect(report.reducers.map(([task, , records]) => [task, records])).toEqual([
    [0, 1],
    [1, 1],
  ]);

  const page = await serve([out.path]);
  expect([page.hostname, page.hash]).toEqual(["127.0.0.1", `#/${uid}`]);
  expect((await ask(page, `jobs/${uid}`)).report).toEqual(report);
  const jobs = new URL("jobs", page);
  const refusals = [
    statusOf(new URL("/jobs", page)),
    statusOf(new URL("/wrong/jobs", page)),
    statusOf(jobs, { headers: { host: `localhost.example.com:${page.port}` } }),
    statusOf(jobs, { method: "DELETE" }),
    statusOf(new URL("jobs/..%2F..%2Fin", page)),
  ];
  expect(await Promise.all(refusals)).toEqual([403, 403, 403, 405, 404]);

  const [notOne, taken] = await Promise.all([
    mapreduce(["ui", folder.at("in")]),
    mapreduce(["ui", out.path, "--port", page.port]),
  ]);
  expect([notOne.code, notOne.stderr]).toEqual([1, expect.stringContaining("in is not a job's report")]);
  expect([taken.code, taken.stderr]).toEqual([1, expect.stringContaining("it is in use")]);
});

it("a job whose report cannot be written succeeds", async () => {
  const { out } = await succeed(
    {},
    { files: { in: "a\n", "out/_history": "in the way" }, args: ["--workers", "1"] },
  );
  expect([out.lines(), out.text("_history")]).toEqual([["a"], "in the way"]);
});

it("a run that is stopped serves its end to a page that is open, and only then exits", async () => {
  const module = "export const map = () => new Promise((end) => setTimeout(end, 1e6));";
  const job = startJob({ module }, { files: { in: "a\n" }, args: ["--ui"] });
  const page = await addressOf(job);
  const latest = () => ask(page, "jobs/job");
  await expect.poll(async () => (await latest()).report.attempts).toHaveLength(1);
  job.child.kill("SIGINT");
  await expect.poll(latest).toMatchObject({
    isFinal: true,
    report: { phase: "Failed", failure: { reason: "Cancelled" }, attempts: [{ outcome: "killed" }] },
  });
  expect((await job.done).code).toBe(130);
});

it("a module whose import the command cannot find fails the job with a report", async () => {
  const files = { in: "a\n", "job.js": 'export { map } from "./missing.js";' };
  const { code, out } = await runJob({ module: { path: "job.js" } }, { files });
  expect([code, out.names()]).toEqual([1, ["_history"]]);
  expect((await mapreduce(["status", out.path])).stdout).toMatch(/Phase: +Failed \(InvalidModule\)/);
});

it("a module that does not compile leaves no report in a folder that is not its job's", async () => {
  const { code, out } = await runJob(
    { module: "export const map = (" },
    { files: { in: "a\n", "out/mine": "" } },
  );
  expect([code, out.names()]).toEqual([1, ["mine"]]);
});

it("the page marks each run that still has a partition in the output", async () => {
  const output = { path: "out", format: "jsonl", partitionBy: ["day"], overwritePartitions: true };
  const module = "export const map = (day, ctx) => ctx.write({ day, n: 1 });";
  const folder = Folder.temporary();
  for (const days of ["a\n", "b\nc\n", "a\nb\n"])
    await succeed(
      { module, output, reduce: { tasks: 0 } },
      { folder, files: { in: days }, args: ["--workers", "1"] },
    );
  const { jobs } = await ask(await serve([folder.at("out")]), "jobs");
  expect(jobs.map(({ isInOutput }) => isInOutput)).toEqual([true, true, false]);
});
