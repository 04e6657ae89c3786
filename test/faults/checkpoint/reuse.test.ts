/** What a checkpoint spares, what it keeps, and what damage to it costs. */
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { mapreduce, runJob, succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { GATE, logOf, startProbed, until } from "../../harness/probe.ts";
import { countWords, prose, WORD_COUNT } from "../../harness/words.ts";

const TEXTS = Array.from({ length: 10 }, (_, i) => prose(i, 20));
const FILES = Object.fromEntries(TEXTS.map((text, i) => [`in/${i}`, text]));
/** Each file is a map's. */
const COUNT = {
  module: WORD_COUNT,
  output: { path: "out", overwrite: true },
  checkpoint: { keep: true },
  map: { splitSize: 1000, speculative: false },
  reduce: { tasks: 2, speculative: false },
};
const RESULTS = "_checkpoint/_results";
const VERBOSE = { args: ["--verbose"] };

const tasksIn = (stderr, what = "attempt started") =>
  logOf(stderr).flatMap(({ msg, task }) => (msg === what ? [task] : []));
const records = (out) =>
  out
    .sub(RESULTS)
    .names()
    .filter((name) => /[0-9a-f]{64}\.json$/.test(name));

describe.concurrent("a job that is started again", () => {
  const GATED = `${GATE} ${WORD_COUNT}
    export const setup = (ctx) => process.env.PROBE && ctx.input?.path.endsWith("/0") && gate(ctx, "last");`;

  it.each(["SIGINT", "SIGKILL"])("after %s repeats only the task that was running", async (signal) => {
    const spec = { ...COUNT, module: GATED, checkpoint: {} };
    const job = await startProbed(spec, { files: FILES });
    await until(() => tasksIn(job.said.stderr, "attempt succeeded").length === 9, job.said);
    job.child.kill(signal);
    await job.done;
    await until(() => job.processes().length === 0, job.said);

    const { stderr, stdout, out } = await succeed(spec, { folder: job.folder, ...VERBOSE });
    expect(tasksIn(stderr).sort()).toEqual(["map-0", "reduce-0", "reduce-1"]);
    expect(stdout).toContain(
      "Reused 9 of 10 map tasks. For the others, they had not finished, or what they read is new: input, counters or their task's number.",
    );
    expect(out.lines().sort()).toEqual(countWords(TEXTS));
    expect(out.names()).toEqual(["_SUCCESS", "_commits", "_history", "part-00000", "part-00001"]);
  });

  it("with a codeVersion keeps its finished tasks although its bug is mended", async () => {
    const spec = { ...COUNT, checkpoint: { codeVersion: "1" }, reduce: { tasks: 1, maxAttempts: 1 } };
    const module = `${WORD_COUNT} export function reduce() { throw new Error("a bug"); }`;
    const { code, folder } = await runJob({ ...spec, module }, { files: FILES });
    expect(code).toBe(1);
    const { counters, out } = await succeed(spec, { folder });
    expect(counters).toMatchObject({ "Launched map tasks": 0, "Reused map tasks": 10 });
    expect(out.lines().sort()).toEqual(countWords(TEXTS));
  });

  it("after all of its workers were lost runs no stored map again", async () => {
    const job = await startProbed({ ...COUNT, module: GATED }, { files: FILES });
    await until(() => records(job.out).length === 9, job.said);
    for (const { pid, kind } of job.processes()) if (kind === "worker") process.kill(pid, "SIGKILL");
    job.open("last");
    const { stderr, counters, out } = await job.done;
    const maps = tasksIn(stderr).filter((task) => task.startsWith("map") && task !== "map-0");
    expect([maps.length, counters["Reused map tasks"]]).toEqual([9, 9]);
    expect(out.lines().sort()).toEqual(countWords(TEXTS));
  });

  it("does not reuse a task that skipped a record because code threw, or whose input has no version", async () => {
    const throwing = `export function map(line, ctx) { if (ctx.input.path.endsWith("/3") && !ctx.input.offset) throw new Error("503"); }`;
    const ownFormat = `export const inputFormat = { read: () => ["a"] }; ${WORD_COUNT}`;
    for (const [module, launched] of [
      [throwing, 1],
      [ownFormat, 10],
    ]) {
      const spec = { ...COUNT, module, map: { ...COUNT.map, maxBadRecords: 1 } };
      const { folder } = await succeed(spec, { files: FILES });
      expect((await succeed(spec, { folder })).counters).toMatchObject({
        "Launched map tasks": launched,
        "Launched reduce tasks": 0,
      });
    }
  });
});

describe.concurrent("with keep", () => {
  it("other content of the same size and time is new input", async () => {
    const folder = Folder.temporary();
    for (const word of ["old", "new"]) {
      folder.write({ in: `${word}\n` });
      utimesSync(folder.at("in"), 0, 0);
      expect((await succeed(COUNT, { folder })).out.lines()).toEqual([`${word}\t1`]);
    }
  });

  it("the bad records of reused tasks are said to be where they are", async () => {
    const spec = { ...COUNT, module: undefined, input: [{ path: "in", format: "jsonl" }] };
    const files = { in: "1\n{\n" };
    const { folder, stderr: first } = await succeed({ ...spec, map: { maxBadRecords: 1 } }, { files });
    const { stderr: second } = await runJob({ ...spec, map: {} }, { folder });
    const foldersIn = (text) => new Set(text.match(/_history\/[\w-]+\/bad-records/g));
    expect(second).toContain("More than map.maxBadRecords (0)");
    expect([...foldersIn(second)]).toEqual([[...foldersIn(first)][0]]);
  });

  it("a file is refused as the checkpoint's path", async () => {
    const { stderr } = await runJob(
      { ...COUNT, checkpoint: { path: "file" } },
      { files: { ...FILES, file: "" } },
    );
    expect(stderr).toMatch(/checkpoint.path \S+ is a file/);
  });

  it("a new file costs its own map, and what is no longer used goes", async () => {
    const { folder, out } = await succeed(COUNT, { files: FILES });
    const stranger = `${RESULTS}/map-${"0".repeat(16)}-${"0".repeat(64)}.json`;
    out.write({ [stranger]: "of a job that was cancelled", "_checkpoint/notes": "mine" });
    rmSync(folder.at("in/9"));
    const added = prose(99, 20);
    const { counters } = await succeed(COUNT, { folder, files: { "in/00": added } });
    expect(counters).toMatchObject({
      "Launched map tasks": 1,
      "Reused map tasks": 9,
      "Map input records": 200,
    });
    expect(out.lines().sort()).toEqual(countWords([added, ...TEXTS.slice(0, 9)]));
    expect(records(out)).toHaveLength(10 + 2 + 1);

    await succeed({ ...COUNT, checkpoint: {} }, { folder });
    expect(
      out
        .sub("_checkpoint")
        .files()
        .filter((name) => !name.includes("kept-")),
    ).toEqual([stranger.slice(12), "notes"]);
  });

  it("the command and the report say that the code has changed", async () => {
    const { folder, out } = await succeed(COUNT, { files: FILES });
    const { stdout } = await succeed(
      { ...COUNT, module: `${WORD_COUNT} export const setup = () => {};` },
      { folder },
    );
    const said = "0 of 10 map tasks, since the code or the settings have changed.";
    expect(stdout).toContain(said);
    expect((await mapreduce(["status", out.path])).stdout).toContain(said);
  });

  it("parts are named by the number that their task has now", async () => {
    const spec = {
      ...COUNT,
      module: undefined,
      output: { ...COUNT.output, compression: "gzip" },
      reduce: { tasks: 0 },
    };
    const { folder, out } = await succeed(spec, { files: FILES });
    const before = Object.values(out.parts("latin1"));
    const { counters } = await succeed(spec, { folder, files: { "in/-1": prose(99, 20) } });
    expect(counters["Reused map tasks"]).toBe(10);
    expect(Object.values(out.parts("latin1")).slice(1)).toEqual(before);
  });

  const STEPS = {
    ...COUNT,
    module: `export const words = { map: (line, ctx) => line.split(" ").forEach((word) => ctx.emit(word, 1)), combine: (a, b) => a + b };
      export const counts = { map: ({ value }, ctx) => ctx.emit(value, 1), combine: (a, b) => a + b };`,
    steps: [{ name: "words", sort: { total: true } }, { name: "counts" }],
  };

  it("a step whose whole result is stored needs nothing before it", async () => {
    const { folder, out } = await succeed(STEPS, { files: FILES });
    const expected = out.parts();
    const isPage = (name) => !name.endsWith(".json") && !name.startsWith("counts.reduce");
    for (const name of out.sub(RESULTS).names().filter(isPage)) rmSync(out.at(RESULTS, name));
    const { stderr } = await succeed(STEPS, { folder, ...VERBOSE });
    expect(tasksIn(stderr)).toEqual([]);
    expect(tasksIn(stderr, "restore started").sort()).toEqual(["counts.reduce-0", "counts.reduce-1"]);
    expect(out.parts()).toEqual(expected);
  });

  it.each([
    ["a flipped bit in each page", (name) => !name.endsWith(".json"), flip],
    ["a flipped bit in each record", (name) => name.endsWith(".json"), flip],
    ["pages that are gone", (name) => !name.endsWith(".json"), rmSync],
    [
      "records of a newer release",
      (name) => name.endsWith(".json"),
      (path) => writeFileSync(path, '{"version":2}'),
    ],
  ])("%s costs the tasks, and not the job", async (_, isVictim, harm) => {
    const spec = {
      ...STEPS,
      map: { ...COUNT.map, maxAttempts: 1 },
      reduce: { ...COUNT.reduce, maxAttempts: 1 },
    };
    const { folder, out } = await succeed(spec, { files: FILES });
    const expected = out.parts();
    for (const name of out.sub(RESULTS).names().filter(isVictim)) harm(out.at(RESULTS, name));
    const { stderr, counters } = await succeed(spec, { folder });
    expect(out.parts()).toEqual(expected);
    expect(counters).toMatchObject({
      "Reused map tasks": 0,
      "Reused reduce tasks": 0,
      "Failed map tasks": 0,
    });
    expect(stderr).toContain("missing or damaged");
    expect((await succeed(spec, { folder })).counters["Launched map tasks"]).toBe(0);
  });

  it("mapreduce clean names the checkpoint, and removes it on request", async () => {
    const { folder, out } = await succeed(
      { ...COUNT, checkpoint: { keep: true, path: "saved" } },
      { files: FILES },
    );
    await succeed(COUNT, { folder });
    folder.write({ "saved/mine": "x" });
    const clean = async (...flags) => (await mapreduce(["clean", folder.path, ...flags])).stdout;
    expect(await clean()).toMatch(
      /^Kept .*out\/_checkpoint\/_results: it is a checkpoint of .*--checkpoint-older-than\nKept .*saved/,
    );
    expect(await clean("--checkpoint-older-than", "1d")).not.toContain("Removed");
    await clean("--checkpoint-older-than", "0s");
    expect([out.has("_checkpoint"), folder.sub("saved").names()]).toEqual([false, ["mine"]]);
    expect(out.lines().sort()).toEqual(countWords(TEXTS));
  });
});

it("a commit that a second AppMaster finishes still empties the checkpoint", async () => {
  const faults = [{ after: "publish part-00000", how: "SIGKILL" }];
  const job = await startProbed({ ...COUNT, checkpoint: {} }, { files: FILES, faults });
  const { code, out } = await job.done;
  expect([code, job.pods("appmaster").length, out.has("_checkpoint")]).toEqual([0, 2, false]);
});

it("a checkpoint among the output's parts is refused", async () => {
  const folder = Folder.temporary(FILES);
  const { stderr } = await runJob({ ...COUNT, checkpoint: { path: "out/saved" } }, { folder });
  expect([stderr, folder.has("out")]).toEqual([
    expect.stringContaining("would lie among the output's parts"),
    false,
  ]);
});

function flip(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
}
