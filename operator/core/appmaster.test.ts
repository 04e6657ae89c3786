import { expect, it } from "vitest";
import { MAX_APPMASTER_LOSSES, SILENCE_MS } from "../../api/limits.ts";
import { decide, NOW_MS, POLICY, podOf } from "../../test/harness/operator-facts.ts";

it("stores the leave to commit for the epoch that asked, unless the job is being suspended", () => {
  const { status, notice } = decide({ state: { stage: "ready" } });
  expect([status.phase, status.runtime.commitEpoch, notice.view.commit]).toEqual([
    "Committing",
    1,
    "granted",
  ]);
  expect(decide({ state: { stage: "ready" }, spec: { suspend: true } }).status.phase).toBe("Suspended");
});

it("does not listen to an AppMaster of an earlier epoch", () => {
  const runtime = { epoch: 2, podUid: undefined };
  expect(decide({ runtime, state: { stage: "succeeded" } }).status.phase).toBe("Running");
});

it("replaces a silent AppMaster, but counts silence only since this leader began", () => {
  const nowMs = NOW_MS + SILENCE_MS;
  const { status, created, removed, reasons } = decide({ nowMs });
  expect([status.runtime.epoch, created[0], removed]).toEqual([2, "appmaster-2", ["appmaster-1"]]);
  expect(reasons).toEqual(["AppMasterLost"]);
  expect(decide({ nowMs, leaderSinceMs: nowMs - 1 }).status.runtime.epoch).toBe(1);
});

it("gives up after too many losses, and speaks of nodes only on a cluster", () => {
  const pods = [podOf("appmaster-1", { is: "dead", reason: "was killed" })];
  const lost = { pods, runtime: { losses: MAX_APPMASTER_LOSSES } };
  const said = "11 AppMasters were lost. The last one was killed.";
  expect(decide(lost).status.message).toContain(`${said} Check the nodes`);
  expect(decide({ ...lost, policy: { ...POLICY, machine: { workers: 2 } } }).status.message).toBe(said);
});

it("replaces an AppMaster whose eviction was announced, and counts no loss", () => {
  const pods = [podOf("appmaster-1", { is: "dead", reason: "was evicted", isAnnounced: true })];
  const { status } = decide({ pods, runtime: { losses: MAX_APPMASTER_LOSSES } });
  expect(status.runtime).toMatchObject({ epoch: 2, losses: MAX_APPMASTER_LOSSES });
});
