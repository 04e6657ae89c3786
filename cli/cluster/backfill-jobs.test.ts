import { expect, it } from "vitest";
import { SPEC } from "../../test/harness/operator-facts.ts";
import { backfillJobs } from "./backfill-jobs.ts";

const spec = {
  schedule: "0 2 * * *",
  timeZone: "Europe/Berlin",
  timeVars: { day: { format: "%d", offset: "-1d" } },
  jobTemplate: { spec: SPEC },
};
const jobsOf = (from, to, name = "nightly") =>
  backfillJobs({ name, spec, from, to, nowMs: Date.parse("2026-03-10T12:00Z"), mark: "abcdef" });
const daysOf = (from, to) => jobsOf(from, to).map((job) => job.spec.vars.day);

it.each([
  ["2026-03-02", "2026-03-04", ["01", "02", "03"]],
  ["2026-03-02T02:00", "2026-03-03T02:00", ["01", "02"]],
  ["2026-03-02T01:00:01Z", "2026-03-04T01:59+01:00", ["02"]],
  ["2026-03-09", "2027-01-01", ["08", "09"]],
])("runs the past times from %s to %s", (from, to, days) => {
  expect(daysOf(from, to)).toEqual(days);
});

it("puts each job after the one before, under a name that fits", () => {
  const [first, second] = jobsOf("2026-03-02", "2026-03-03", "n".repeat(52));
  expect([first.spec.after, second.spec.after]).toEqual([undefined, [first.metadata.name]]);
  expect(first.metadata.name).toMatch(/^n{47}-29540220-abcdef$/);
});

it.each([
  ["2026-02-30", "2026-03-04", "write a date or a time"],
  ["yesterday", "2026-03-04", "write a date or a time"],
  ["2026-03-04", "2026-03-02", "has no past time"],
  ["2020-01-01", "2026-03-02", "more than 1000 scheduled times"],
])("refuses the range from %s to %s", (from, to, message) => {
  expect(() => jobsOf(from, to)).toThrow(message);
});
