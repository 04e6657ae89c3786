import { expect, it } from "vitest";
import { jobOf, SPEC } from "../../test/harness/operator-facts.ts";
import { reconcileCronJob } from "./reconcile.ts";
import { scheduledJobOf } from "./scheduled-job.ts";

const time = (clock) => `2026-03-02T${clock}:00Z`;
const ms = (clock) => Date.parse(time(clock));
const cronJobOf = (spec = {}, status = {}) => ({
  uid: "cron",
  name: "hourly",
  namespace: "blue",
  generation: 1,
  createdAtMs: ms("00:30"),
  spec: { schedule: "0 * * * *", jobTemplate: { spec: SPEC }, ...spec },
  status,
});
const runOf = (clock, phase = "Running") => {
  const completionTime = phase === "Running" ? undefined : time(clock.replace(":00", ":10"));
  return jobOf({
    uid: clock,
    name: clock,
    scheduled: { cronJobUid: "cron", atMs: ms(clock) },
    status: { phase, completionTime },
  });
};

function decideAt(clock, { spec, status, jobs = [], ...facts } = {}) {
  const decision = reconcileCronJob({ cronJob: cronJobOf(spec, status), jobs, nowMs: ms(clock), ...facts });
  const reasons = [...decision.events, ...(decision.create?.events ?? [])].map(({ reason }) => reason);
  return {
    ...decision,
    reasons,
    created: decision.create?.atMs,
    removed: decision.remove.map(({ name }) => name),
  };
}

it("waits for the first time after its creation, and then makes that job", () => {
  expect(decideAt("00:59")).toMatchObject({
    created: undefined,
    wakeAtMs: ms("01:00"),
    status: { phase: "Scheduled" },
  });
  expect(decideAt("01:00")).toMatchObject({ created: ms("01:00"), reasons: ["JobCreated"] });
});

it("knows a time's job from the job, and from its status once the job is gone", () => {
  const { status, created } = decideAt("01:20", { jobs: [runOf("01:00", "Succeeded")] });
  expect([created, status.lastScheduleTime, status.lastSuccessfulTime]).toEqual([
    undefined,
    time("01:00"),
    time("01:10"),
  ]);
  expect(decideAt("01:30", { status }).created).toBeUndefined();
});

it.each([
  [undefined, undefined, []],
  ["Allow", ms("02:00"), []],
  ["Replace", ms("02:00"), ["01:00"]],
])("under the policy %s, with the last job still running", (concurrencyPolicy, created, removed) => {
  expect(decideAt("02:00", { spec: { concurrencyPolicy }, jobs: [runOf("01:00")] })).toMatchObject({
    created,
    removed,
  });
});

it("makes only the latest of the times that it missed, and says how to make up for the others", () => {
  const { create } = decideAt("05:30");
  expect(create.atMs).toBe(ms("05:00"));
  expect(create.events[1].message).toContain(
    `mapreduce backfill hourly -n blue --from ${time("01:00")} --to ${time("04:00")}`,
  );
});

it("leaves out a time that is past its starting deadline", () => {
  const spec = { startingDeadlineSeconds: 60 };
  expect(decideAt("01:01", { spec }).created).toBe(ms("01:00"));
  expect(decideAt("01:02", { spec })).toMatchObject({
    created: undefined,
    status: { message: expect.stringContaining("backfill") },
  });
});

it("makes no job while it is suspended or invalid, and says so", () => {
  expect(decideAt("01:00", { spec: { suspend: true } })).toMatchObject({
    created: undefined,
    status: { phase: "Suspended" },
  });
  const invalid = decideAt("01:00", { spec: { schedule: "no" }, problem: "It is bad." });
  expect(invalid).toMatchObject({
    created: undefined,
    reasons: ["Invalid"],
    status: { phase: "Invalid", message: "It is bad." },
  });
  expect(decideAt("01:00", { status: invalid.status, problem: "It is bad." }).reasons).toEqual([]);
});

it("names why a job could not be created", () => {
  const { status, reasons } = decideAt("01:00", { refusal: "exceeded quota" });
  expect([status.message, reasons[0]]).toEqual([
    expect.stringContaining("could not be created: exceeded quota"),
    "FailedCreate",
  ]);
});

it("keeps the newest three jobs that succeeded, and the newest that failed", () => {
  const jobs = ["Succeeded", "Failed", "Succeeded", "Succeeded", "Failed", "Succeeded"].map((phase, i) =>
    runOf(`0${i + 1}:00`, phase),
  );
  expect(decideAt("06:30", { jobs: jobs.reverse() }).removed).toEqual(["01:00", "02:00"]);
});

it("is Failing after a failure, or when a job outlasts the next time, until one succeeds", () => {
  const phaseAt = (clock, jobs) => decideAt(clock, { jobs }).status.phase;
  expect(phaseAt("01:30", [runOf("01:00", "Failed")])).toBe("Failing");
  expect([phaseAt("01:59", [runOf("01:00")]), phaseAt("02:00", [runOf("01:00")])]).toEqual([
    "Scheduled",
    "Failing",
  ]);
  expect(phaseAt("02:30", [runOf("01:00", "Failed"), runOf("02:00", "Succeeded")])).toBe("Scheduled");
});

it("names and labels a job as a CronJob would, and merges its time over its variables", () => {
  const jobTemplate = {
    metadata: { labels: { team: "a" } },
    spec: { ...SPEC, vars: { day: "old", other: "1" } },
  };
  const job = scheduledJobOf(
    cronJobOf({ jobTemplate, timeVars: { day: { format: "%F", offset: "-1d" } } }),
    ms("02:00"),
  );
  expect(job).toMatchObject({
    metadata: { name: "hourly-29540280", labels: { team: "a", "mapreduce.dev/cronjob": "hourly" } },
    spec: { vars: { day: "2026-03-01", other: "1" } },
  });
});
