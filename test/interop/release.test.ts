/** The released commit, built from git history, against this one. */
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { mapreduce, runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { typeErrors } from "../harness/tsc.ts";
import { builtRelease } from "../release/release.ts";

const release = new Folder(builtRelease());
const released = { program: [process.execPath, release.at("dist/mapreduce.mjs")] };
const examples = release
  .sub("examples")
  .names()
  .filter((name) => name !== "README.md");

it.concurrent.for(examples)("its example %s gives the same bytes", async (name, { expect }) => {
  const partsUnder = async (options: object) => {
    const out = Folder.temporary().sub("out");
    const manifest = release.at("examples", name, "job.yaml");
    const { code, stderr } = await mapreduce(["run", manifest, "--output", out.path], options);
    expect(code, stderr).toBe(0);
    return out.parts("latin1");
  };
  const before = await partsUnder(released);
  expect(Object.values(before).join("")).not.toBe("");
  expect(await partsUnder({})).toEqual(before);
});

it("modules that pass tsc against its types pass against these", async () => {
  const modules = release
    .sub("examples")
    .files()
    .filter((name) => name.endsWith(".ts"));
  const files = {
    ...Object.fromEntries(modules.map((name) => [name, release.text(`examples/${name}`)])),
    "typed-module.ts": readFileSync("test/release/typed-module.ts"),
  };
  expect(await typeErrors(files, release.at("dist/index.d.ts"))).toEqual([]);
  expect(await typeErrors(files)).toEqual([]);
});

describe("what it stored", () => {
  const folder = Folder.temporary({ in: "b\na\nc\na\n" });
  const module = `
    export function setup(ctx) {
      console.log("hello from " + ctx.role);
      if (ctx.role === "reduce" && ctx.task.index === 0 && ctx.task.attempt === 0) throw new Error("only once");
    }
    export const map = (line, ctx) => ctx.emit([line, 2n ** 70n], { bytes: Uint8Array.of(1, 255), half: 0.5 });
    export function reduce(key, values, ctx) {
      for (const value of values) ctx.emit(key, value);
      ctx.write({ row: key[0] });
    }`;
  const spec = { module, sort: { total: true }, reduce: { tasks: 2 } };

  beforeAll(async () => {
    await succeed({ ...spec, output: { path: "stored", format: "records" } }, { ...released, folder });
    await succeed({ ...spec, output: { path: "text" } }, { ...released, folder });
  });

  it("is read as an input, and written again, byte for byte", async () => {
    const describing = `
      import { inspect } from "node:util";
      export const map = (record, ctx) => ctx.write(inspect(record, { depth: 9, breakLength: Infinity, compact: true }));`;
    const reading = {
      input: [{ path: folder.at("stored"), format: "records" }],
      module: describing,
      reduce: { tasks: 0 },
    };
    const before = await succeed(reading, released);
    expect(before.out.lines()).toHaveLength(7);
    expect((await succeed(reading)).out.lines()).toEqual(before.out.lines());

    await succeed({ ...spec, output: { path: "again", format: "records" } }, { folder });
    expect(folder.sub("again").parts("latin1")).toEqual(folder.sub("stored").parts("latin1"));
  });

  it.each([
    [["status"], [], /Succeeded[\s\S]*reduce-0 attempt 0: .*only once/],
    [["status", "-o", "json"], [], /"phase": "Succeeded"/],
    [["logs"], [], /\[map-0 attempt 0\] hello from map/],
    [["logs", "--attempt", "0"], ["reduce-0"], /Failed: .*only once/],
    [["cat"], [], /"row":"c"/],
  ])("is shown by %j %j as it was", async (command, task, telltale) => {
    const args = [...command, folder.at("text"), ...task];
    const { stdout } = await mapreduce(args);
    expect(stdout).toMatch(telltale);
    expect(stdout).toBe((await mapreduce(args, released)).stdout);
  });

  it("is refused as an output, and replaced under overwrite, which spares a file that no job wrote", async () => {
    const { folder: own, out } = await succeed(
      { reduce: { tasks: 3 } },
      { ...released, files: { in: "old\n" } },
    );
    own.write({ in: "new\n" });
    const refused = await runJob({}, { folder: own });
    expect(refused.code).toBe(1);
    expect(out.lines()).toEqual(["old"]);

    out.write({ _notes: "mine" });
    await succeed({ output: { path: "out", overwrite: true } }, { folder: own });
    expect(out.parts()).toEqual({ "part-00000": "new\n" });
    expect(out.text("_notes")).toBe("mine");
  });
});
