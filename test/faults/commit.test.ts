import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { mapreduce, runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";

const files = { "in/1": "a\n", "in/2": "b\n", "in/3": "c\n" };
const WHOLE = ["_SUCCESS", "_commits", "_history"];

/** A map-only job that writes its name into each part. */
function jobOf(name, splitSize, overwrite = true) {
  const module = `export const map = (line, ctx) => ctx.emit(line, "${name}");`;
  return { module, map: { splitSize }, reduce: { tasks: 0 }, output: { path: "out", overwrite } };
}
const OLD = { "part-00000": "a\told\n", "part-00001": "b\told\n", "part-00002": "c\told\n" };
const newParts = (name) => ({ "part-00000": `a\t${name}\nb\t${name}\n`, "part-00001": `c\t${name}\n` });
const NEW = newParts("new");
const marker = (commit) => ({ _SUCCESS: `{"version":1,"commit":${commit}}\n` });

describe.concurrent("a commit", () => {
  it("is finished though each AppMaster is killed one change further on", async () => {
    const { folder, out } = await succeed(jobOf("old", 2), { files });
    const steps = [
      ["makeFolder _commits", { ...OLD, ...marker(1) }],
      ["create 2", { ...OLD, ...marker(1) }],
      ["withdraw _SUCCESS", OLD],
      ["publish part-00000", { ...OLD, ...NEW }],
      ["withdraw part-00002", NEW],
      ["stage _SUCCESS", NEW],
      ["publish _SUCCESS", { ...NEW, ...marker(2) }],
      ["remove JOB", { ...NEW, ...marker(2) }],
      ["removeIfEmpty _temporary", { ...NEW, ...marker(2) }],
    ];
    const faults = steps.map(([after]) => ({ after, how: "SIGKILL" }));
    const job = await startProbed(jobOf("new", 4), { folder, faults });
    const { code, stderr, counters } = await job.done;
    expect(code, stderr).toBe(0);
    expect(job.sights()).toEqual(steps.map(([, sight]) => sight));
    expect([out.parts(), out.names()]).toEqual([NEW, [...WHOLE, ...Object.keys(NEW)]]);
    expect(counters).toMatchObject({ "Launched map tasks": 2, "Map input records": 3 });
  });

  it("outlasts calls that take effect and then fail", async () => {
    const labels = ["create 1", "publish part-00000", "publish _SUCCESS", "remove JOB"];
    const faults = labels.map((after) => ({ after, how: "EIO" }));
    const job = await startProbed(jobOf("new", 4, false), { files, faults });
    expect([(await job.done).code, job.sights().length, job.pods("appmaster").length]).toEqual([0, 4, 1]);
    expect([job.out.parts(), job.out.names()]).toEqual([NEW, [...WHOLE, ...Object.keys(NEW)]]);
  });

  it("that its job cannot finish is finished by the next", async () => {
    const faults = Array(5).fill({ after: "publish part-00000", how: "EROFS" });
    const job = await startProbed(jobOf("new", 4, false), { files, faults });
    const { code, stderr, folder, out } = await job.done;
    expect([code, stderr, out.has("_SUCCESS")]).toEqual([1, expect.stringContaining("failed. EROFS"), false]);
    expect((await runJob(jobOf("next", 2, false), { folder })).stderr).toContain("already exists");
    expect([out.parts(), out.names()]).toEqual([NEW, [...WHOLE, ...Object.keys(NEW)]]);
  });

  it("that is unfinished is refused by cat, until one command finishes it", async () => {
    const { folder } = await succeed(jobOf("old", 2), { files });
    const faults = Array(5).fill({ after: "publish part-00000", how: "EROFS" });
    const { stderr, out } = await (await startProbed(jobOf("new", 4), { folder, faults })).done;
    const advice = `To finish it, run: mapreduce finish ${out.path}`;
    expect([stderr, out.parts()]).toEqual([expect.stringContaining(advice), { ...OLD, ...NEW }]);
    for (const path of [out.path, out.at("part-*"), out.at("part-00002"), folder.path]) {
      const cat = await mapreduce(["cat", path]);
      expect(cat, path).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(advice) });
    }
    expect((await mapreduce(["finish", out.path])).stdout).toMatch(/^Commit 2 .* is now finished/);
    expect((await mapreduce(["finish", out.path])).stdout).toContain("was already whole");
    expect(out.names()).toEqual([...WHOLE, ...Object.keys(NEW)]);

    rmSync(out.at("_SUCCESS"));
    expect((await mapreduce(["cat", out.path])).stdout).toBe(Object.values(NEW).join(""));
    rmSync(out.at("part-00001"));
    expect((await mapreduce(["cat", out.path])).stderr).toContain("lacks parts of its last commit");
  });

  it("that is whole succeeds, though its staging cannot be removed", async () => {
    const faults = [{ after: "removeIfEmpty _temporary", how: "EROFS" }];
    const { code, stderr, out } = await (await startProbed(jobOf("new", 4), { files, faults })).done;
    expect([code, stderr, out.parts()]).toEqual([0, expect.stringContaining("mapreduce clean"), NEW]);
  });
});

describe.concurrent("staging", () => {
  const held = (spec) => ({
    ...spec,
    module: `${GATE}${spec.module} export const cleanup = (ctx) => gate(ctx, "end");`,
  });

  it("of two jobs that race becomes one whole result", async () => {
    const out = Folder.temporary().sub("out");
    const names = ["left", "right"];
    const args = ["--output", out.path];
    const jobs = await Promise.all(names.map((name) => startProbed(held(jobOf(name, 4)), { files, args })));
    await Promise.all(jobs.map((job) => job.reach("end")));
    expect(out.sub("_temporary").names()).toHaveLength(2);
    for (const job of jobs) job.open("end");
    const ends = await Promise.all(jobs.map((job) => job.done));
    expect(ends.map(({ code }) => code).sort()).toEqual([0, 1]);
    const winner = ends.findIndex(({ code }) => code === 0);
    expect(ends[1 - winner].stderr).toMatch(/failed\. .*another job committed/i);
    expect([out.parts(), out.names()]).toEqual([newParts(names[winner]), [...WHOLE, ...Object.keys(NEW)]]);
  });

  it.each([
    ["is being replaced", "SIGCONT"],
    ["has died unnoticed", "SIGSTOP"],
  ])("is removed after Ctrl-C, even while the AppMaster %s", async (_, first) => {
    const { folder, out } = await succeed(jobOf("old", 2), { files });
    const job = await startProbed(held(jobOf("new", 4)), { folder });
    await job.reach("end");
    expect(out.files()).toContainEqual(expect.stringMatching(/^_temporary.*part-0/));
    const [{ pid }] = job.pods("appmaster");
    job.child.kill(first);
    process.kill(pid, "SIGKILL");
    await until(() => !job.processes().some((process) => process.pid === pid), job.said);
    job.child.kill("SIGINT");
    job.child.kill("SIGCONT");
    expect((await job.done).code).toBe(130);
    expect([out.parts(), out.names()]).toEqual([OLD, [...WHOLE, ...Object.keys(OLD)]]);
  });
});
