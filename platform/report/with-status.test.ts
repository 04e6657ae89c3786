import { expect, it } from "vitest";
import { jobOf } from "../../test/harness/operator-facts.ts";
import { reportFromStatus, withStatus } from "./with-status.ts";

const inRound = (round, phase) => ({
  steps: [{ name: "rank", phase, rounds: round + 1 }],
  step: { name: "rank", round },
});

it("takes the steps from the status, and keeps the report's where the status has none", () => {
  const report = reportFromStatus(jobOf({ status: inRound(1, "Running") }), 0);
  expect(withStatus(report, jobOf())).toMatchObject(inRound(1, "Running"));
  expect(withStatus(report, jobOf({ status: inRound(2, "Failed") }))).toMatchObject(inRound(2, "Failed"));
});
