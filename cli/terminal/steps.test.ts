import { expect, it } from "vitest";
import { describeJob, jobTable } from "./describe.ts";
import { ProgressDisplay } from "./progress-display.ts";

const tasks = { total: 120, running: 2, succeeded: 60, failed: 0, percent: 50 };
const progress = { map: tasks, reduce: tasks, step: { name: "rank", round: 12 }, counters: [], warnings: [] };
const at = (seconds: number) => new Date(seconds * 1000).toISOString();
const report = {
  ...progress,
  name: "pagerank",
  phase: "Running",
  inputs: ["/in"],
  output: "/out",
  startedAtMs: 0,
  steps: [
    { name: "links", phase: "Succeeded", rounds: 1, startTime: at(1), completionTime: at(4) },
    { name: "rank", phase: "Running", rounds: 13, startTime: at(4) },
    { name: "top", phase: "Pending", rounds: 0 },
  ],
  attempts: [
    { role: "map", task: 3, number: 1, step: "rank", round: 2, outcome: "failed", cause: "boom\nmore" },
  ],
};

it("shows a job's steps, and names the step and round of its progress and failures", () => {
  const text = describeJob(report, 70_000);
  expect(text).toContain(`
Steps:     NAME    PHASE       ROUNDS   DURATION
           links   Succeeded   1        3 s
           rank    Running     13       1 min 6 s
           top     Pending     0
Step:      rank, round 12
Map:       50%`);
  expect(text).toMatch(/^Failures: {2}rank\.2\.map-3 attempt 1: boom$/m);
  expect(jobTable([report], 70_000, false)).toMatch(/AGE +STEP\n.*70s +rank, round 12$/);
  expect(jobTable([{ ...report, step: undefined }], 70_000, false)).not.toContain("STEP");
});

it.each([
  [{ isTTY: false }, "rank, round 12: map 50% reduce 50%\n"],
  [{ isTTY: true, columns: 64 }, "\r\x1b[2Krank, round 12: map ██░░░ 50% 60/120   reduce ██░░░ 50% 60/120"],
])("names the step and round in the progress line, and fits it to %j", (terminal, line) => {
  const written = [];
  new ProgressDisplay({ ...terminal, write: (text) => written.push(text) }).update(progress);
  expect(written).toEqual([line]);
});
