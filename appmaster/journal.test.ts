import { expect, it } from "vitest";
import { MIB } from "../api/limits.ts";
import { VolumeStorage } from "../storage/volume/volume.ts";
import { Folder } from "../test/harness/folder.ts";
import { JobScene } from "../test/harness/job-scene.ts";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { Journal } from "./journal.ts";
import { Output } from "./output/layout.ts";

it("cuts a long batch into pages of about 1 MiB, which a successor reads in order", async () => {
  const job = new JobScene();
  job.runUntil();
  const ended = JSON.parse(JSON.stringify(job.journal.find(({ type }) => type === "ended")));
  const outcome = { ...ended.outcome, log: "x".repeat(4000) };
  const entries = Array.from({ length: 600 }, (_, durationMs) => ({ ...ended, outcome, durationMs }));
  const folder = Folder.temporary({ "_temporary/uid/1/other": "" });
  const setup = {
    output: new Output(new VolumeStorage(), folder.path),
    jobUid: "uid",
    clock: new ManualClock(),
  };
  const journal = new Journal({ ...setup, epoch: 1 });
  for (const entry of entries) journal.append(entry);
  await journal.flush();

  const pages = [];
  for await (const page of new Journal({ ...setup, epoch: 2 }).predecessors("")) pages.push(page);
  expect(pages.flat()).toEqual(entries);
  expect(pages).toHaveLength(3);
  for (const page of pages) expect(JSON.stringify(page).length).toBeLessThan(1.01 * MIB);
});
