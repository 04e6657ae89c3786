import { basename } from "node:path";
import { afterEach, expect, it } from "vitest";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import { tgzOf } from "../../test/harness/archives.ts";
import { Folder } from "../../test/harness/folder.ts";
import { ProgressMeter } from "../engine/progress.ts";
import { placeSideFiles } from "./place.ts";

const home = process.cwd();
afterEach(() => process.chdir(home));

/** Ends an attempt at its nth sign of life. Like a kill, that cleans up nothing. */
class DyingProgress extends ProgressMeter {
  constructor(lastBeat) {
    super();
    this.lastBeat = lastBeat;
  }

  beat() {
    super.beat();
    if (this.beats === this.lastBeat) throw new Error("killed");
  }
}

it("gives whole side files after attempts that died at each step of fetching and unpacking", async () => {
  const archive = await tgzOf(["a", "b", "c"].map((name) => ({ name, content: name })));
  const staging = Folder.temporary({ "0-0": archive.subarray(0, 50), "0-1": archive.subarray(50) });
  const files = [{ name: "env", origin: "env.tgz", kind: "archive", stem: staging.at("0"), pages: 2 }];
  const config = { planId: "plan", inputs: [], output: { path: staging.path }, files };
  const scratch = Folder.temporary();
  const attempt = async (lastBeat) => {
    const work = Folder.temporary();
    process.chdir(work.path);
    await placeSideFiles(
      { config, storageFor: () => new VolumeStorage(), progress: new DyingProgress(lastBeat) },
      { scratch: scratch.path, drafts: Folder.temporary().path },
    );
    return work.sub("env").parts();
  };

  // A sign for each page, and for the content and the end of each member.
  for (let beat = 1; beat <= 8; beat++) await expect(attempt(beat)).rejects.toThrow("killed");
  expect(await attempt(Number.POSITIVE_INFINITY)).toEqual({ a: "a", b: "b", c: "c" });
  expect(scratch.names()).toEqual([basename(staging.path)]);
  // Nothing is fetched again, so this one does not die.
  expect(await attempt(1)).toEqual({ a: "a", b: "b", c: "c" });
});
