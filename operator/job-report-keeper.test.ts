import { expect, it } from "vitest";
import { ApiError } from "../platform/kube/api-error.ts";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { largeReport } from "../test/harness/reports.ts";
import { JobReportKeeper } from "./job-report-keeper.ts";
import { JobReports } from "./kube/job-reports.ts";

const spec = { input: [{ path: "/in" }], output: { path: "/out" } };
const FAILED = {
  phase: "Failed",
  conditions: [{ type: "Failed", reason: "DeadlineExceeded", message: "Too late." }],
};
const NEWS = JSON.stringify({ ...largeReport({ maps: 1, reducers: 1, pods: 1 }), phase: "Running" });

/** Takes a job through these statuses, each with what its AppMaster sent. Returns the calls and what is stored. */
async function keep(first, steps, stored?: string) {
  const calls: string[] = [];
  const call = async ({ method, body }) => {
    calls.push(method);
    if (method === "POST" && stored) throw new ApiError(409, { reason: "AlreadyExists" });
    stored = body.data["report.json"];
    return body;
  };
  const clock = new ManualClock();
  const reports = new JobReports({ call }, clock);
  const cluster = { saveJobReport: (job, sent) => reports.save(job, sent) };
  const keeper = new JobReportKeeper({ cluster, clock, log: console });
  let before = { name: "job", namespace: "blue", uid: "uid", createdAtMs: 0, spec, status: first };
  for (const [status, news] of steps) {
    keeper.update(before, { ...before, status }, news);
    before = { ...before, status };
    await clock.advance(0);
  }
  return { calls, report: stored && JSON.parse(stored) };
}

it("makes no call for a job that waits, is suspended, or had finished before", async () => {
  const phases = ["Queued", "Starting", "Running", "Suspended"];
  expect(
    (
      await keep(
        {},
        phases.map((phase) => [{ phase }]),
      )
    ).calls,
  ).toEqual([]);
  expect((await keep(FAILED, [[FAILED]])).calls).toEqual([]);
});

it("adds an end that came from outside to the AppMaster's last report", async () => {
  const running = { phase: "Running" };
  const { calls, report } = await keep({}, [[running, NEWS], [running], [FAILED], [FAILED]]);
  expect([calls, report.attempts.length, report.failure.reason]).toEqual([
    ["POST", "PUT"],
    2,
    "DeadlineExceeded",
  ]);
});

it("reports a job that never had an AppMaster, but not over what a former leader wrote", async () => {
  expect((await keep({}, [[FAILED]])).report).toMatchObject({
    phase: "Failed",
    output: "/out",
    attempts: [],
  });
  expect((await keep({}, [[FAILED]], NEWS)).report.attempts).toHaveLength(2);
  expect((await keep({}, [[FAILED, NEWS]], "{}")).report.phase).toBe("Failed");
});
