/** What `mapreduce clean` finds and removes on every storage. */
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { it } from "vitest";
import { removeLeftover } from "../../cli/clean/remove.ts";
import { survey } from "../../cli/clean/survey.ts";
import { type MakePlace, resultOf, Scene } from "./commit-scene.ts";

export function cleanSuite(makePlace: MakePlace) {
  it("finds staging and history below a folder, and removes them without touching a part", async ({
    expect,
  }) => {
    const old = resultOf("old", 2);
    const scene = await Scene.open(makePlace, old);
    const { storage, output } = scene;
    const uid = randomUUID();
    const job = await scene.stage(uid, resultOf("new", 2));
    await storage.makeFolder(output.history(uid, "bad-records"));
    await storage.write(output.history(uid, "bad-records", "map-0"), "x\n");

    const found = await survey(storage, posix.dirname(output.path), true);
    expect(found).toMatchObject([
      { kind: "staging", id: uid, output: output.path, commit: undefined },
      { kind: "history", id: uid },
    ]);
    expect(Math.abs(Date.now() - found[1].writtenAtMs)).toBeLessThan(3_600_000);
    for (const { path } of found) expect(await removeLeftover(storage, path)).toBe(true);
    await expect(job.commit()).rejects.toThrow("are gone");
    await scene.expectWhole(old, 1);
  });

  it("removes the staging that a whole commit has left", async ({ expect }) => {
    const scene = await Scene.open(makePlace, resultOf("old", 2));
    const { storage, output } = scene;
    const uid = randomUUID();
    const job = await scene.stage(uid, resultOf("new", 2));
    await job.commit(({ label }, go) => (label.startsWith("remove") ? Promise.resolve() : go()));

    expect(await survey(storage, output.path, false)).toMatchObject([{ id: uid, commit: "whole" }]);
    expect(await removeLeftover(storage, output.staging(uid))).toBe(true);
    expect(await survey(storage, output.path, false)).toEqual([]);
    expect((await scene.look()).files).toEqual(resultOf("new", 2));
  });

  it("spares a commit that was decided after the survey", async ({ expect }) => {
    const scene = await Scene.open(makePlace, resultOf("old", 2));
    const { storage, output } = scene;
    const job = await scene.stage(randomUUID(), resultOf("new", 2));
    const [{ path }] = await survey(storage, output.path, false);
    const cutOff = job.commit(({ label }, go) =>
      label.startsWith("publish") ? Promise.reject(new Error("cut")) : go(),
    );
    await expect(cutOff).rejects.toThrow("cut");

    expect(await removeLeftover(storage, path)).toBe(false);
    expect(await survey(storage, output.path, false)).toMatchObject([{ commit: "unfinished" }]);
    await job.commit();
    expect((await scene.look()).files).toEqual(resultOf("new", 2));
  });
}
