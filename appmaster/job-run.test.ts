import { pino } from "pino";
import { expect, it } from "vitest";
import { systemClock } from "../platform/clock.ts";
import { storageResolver } from "../storage/resolve.ts";
import { Folder } from "../test/harness/folder.ts";
import { JobRun } from "./job-run.ts";

it("reports what cannot happen as a bug of ours, and not as a fault of the storage", async () => {
  const folder = Folder.temporary({ in: "a\n" });
  // Validation refuses this spec, so only a bug could let it come this far.
  const steps = [{ name: "a", from: ["nowhere"], map: { command: ["cat"] } }];
  const spec = { input: [{ path: folder.at("in") }], output: { path: folder.at("out") }, steps };
  const run = new JobRun({
    jobName: "job",
    jobUid: "uid",
    epoch: 1,
    spec,
    clock: systemClock,
    pace: { tickMs: 250, copyEveryMs: 60_000, retryMs: 0 },
    view: { pods: [], limits: { map: 1, reduce: 1, total: 2 }, commit: "withheld" },
    storageFor: storageResolver(spec.input, spec.output),
    log: pino({ enabled: false }),
    onNews: () => {},
  });
  run.start();
  await expect.poll(() => run.state.failure).toBeDefined();
  await run.stop(true);
  expect(run.state.failure).toEqual({
    reason: "InternalError",
    message: expect.stringContaining("This is a bug"),
  });
});
