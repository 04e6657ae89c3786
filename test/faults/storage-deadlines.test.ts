import { pino } from "pino";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { JobRun } from "../../appmaster/job-run.ts";
import { PACE } from "../../appmaster/main.ts";
import { systemClock } from "../../platform/clock.ts";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import { Folder } from "../harness/folder.ts";
import { intercept } from "../harness/intercept.ts";

const MINUTE_MS = 60_000;

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** A real AppMaster's run of a job with no tasks, so it needs no worker to get as far as its commit. */
async function runWith(around) {
  const folder = Folder.temporary({ "in/empty": "" });
  const storage = intercept(new VolumeStorage(), around);
  const spec = {
    input: [{ path: folder.at("in") }],
    output: { path: folder.at("out") },
    reduce: { tasks: 0 },
  };
  const view = {
    pods: [],
    limits: { map: 1, reduce: 1, total: 1 },
    interchangeable: true,
    commit: "granted",
  };
  const state = await new Promise((resolve) => {
    const onNews = () => ["succeeded", "failed"].includes(run.state.stage) && resolve(run);
    const log = pino({ enabled: false });
    const run = new JobRun({
      jobName: "job",
      jobUid: "job",
      epoch: 1,
      spec,
      view,
      storageFor: () => storage,
      clock: systemClock,
      pace: PACE,
      log,
      onNews,
    });
    run.start();
  }).then((run) => run.stop(true).then(() => run.state));
  return { state, out: folder.sub("out") };
}

it.each([
  ["list in", /did not list \S+\/in within 60 minutes/],
  ["create plan.json", /did not write \S+plan.json within 5 minutes/],
  ["create 1", /did not write \S+_commits\/1 within 5 minutes/],
])("a job fails, and says why, if the storage hangs at %s", async (hung, message) => {
  const { state, out } = await runWith(({ label }, proceed) => {
    if (label !== hung) return proceed();
    setImmediate(() => vi.advanceTimersByTime(60 * MINUTE_MS));
    return new Promise(() => {});
  });
  expect(state.failure).toEqual({ reason: "StorageFailed", message: expect.stringMatching(message) });
  expect(out.files()).toEqual([]);
});

it("a job whose storage is slow may take longer than any one call may", async () => {
  let minutes = 0;
  const { state, out } = await runWith(async (_, proceed) => {
    const result = await proceed();
    minutes += 4;
    vi.advanceTimersByTime(4 * MINUTE_MS);
    return result;
  });
  expect([state.stage, out.has("_SUCCESS")]).toEqual(["succeeded", true]);
  expect(minutes).toBeGreaterThan(60);
});
