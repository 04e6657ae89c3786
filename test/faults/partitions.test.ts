/** `output.partitionBy` and `output.overwritePartitions`, in whole jobs. */
import { describe, expect, it } from "vitest";
import { mapreduce, runJob, succeed } from "../harness/command.ts";

const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const tableOf = (output = {}, more = {}) => ({
  input: [{ path: "in", format: "jsonl" }],
  output: { path: "out", format: "jsonl", partitionBy: ["day"], ...output },
  reduce: { tasks: 0 },
  ...more,
});

describe.concurrent("partitionBy", () => {
  it("escapes as Hive does, and a job reads the values back", async () => {
    const days = ["a/b", "50%", "x=1:2", "é ü", "..", "_a", "line\nend", "%41", 7, true, null];
    const files = { in: lines(days.map((day, n) => ({ day, n }))) };
    const { out, folder } = await succeed(tableOf(), { files });
    expect(Object.keys(out.parts()).map((name) => name.slice("day=".length, -"/part-00000".length))).toEqual([
      "%2541",
      "..",
      "50%25",
      "7",
      "__HIVE_DEFAULT_PARTITION__",
      "_a",
      "a%2Fb",
      "line%0Aend",
      "true",
      "x%3D1%3A2",
      "é ü",
    ]);
    expect(out.text("day=7/part-00000")).toBe('{"n":8}\n');
    const input = [{ path: "out", format: "jsonl", partitions: true }];
    await succeed({ input, output: { path: "back", format: "jsonl" }, reduce: { tasks: 0 } }, { folder });
    const back = folder
      .sub("back")
      .lines()
      .map((line) => JSON.parse(line));
    expect(back.sort((a, b) => a.n - b.n).map(({ day }) => day)).toEqual(
      days.map((day) => day && String(day)),
    );
  });

  it.each([0, 1])("a copy with %i reducers keeps digits and order", async (tasks) => {
    const files = { in: '{"b":1.10,"day":2.0,"2021":12345678901234567890.5}\n' };
    const { out } = await succeed(tableOf({}, { reduce: { tasks } }), { files });
    expect(out.parts()).toEqual({ "day=2.0/part-00000": '{"b":1.10,"2021":12345678901234567890.5}\n' });
  });

  it("works below write's folder, and for a command's rows", async () => {
    const files = { in: lines([{ day: 1, hour: 2, n: 3 }]) };
    const module = 'export const map = (row, ctx) => ctx.write(row, { folder: "eu" });';
    const { out } = await succeed(tableOf({ partitionBy: ["day", "hour"] }, { module }), { files });
    expect(out.parts()).toEqual({ "eu/day=1/hour=2/part-00000": '{"n":3}\n' });
    const piped = await succeed(
      tableOf({}, { map: { command: ["cat"] }, streaming: { map: { output: "jsonl" } } }),
      { files },
    );
    expect(piped.out.parts()).toEqual({ "day=1/part-00000": '{"hour":2,"n":3}\n' });
  });

  it("warns that an empty string becomes null", async () => {
    const { stderr, out } = await succeed(tableOf(), { files: { in: lines([{ day: "", n: 1 }]) } });
    expect(Object.keys(out.parts())).toEqual(["day=__HIVE_DEFAULT_PARTITION__/part-00000"]);
    expect(stderr).toContain("are read back as null");
  });

  it.each([
    ["a row without the field", { date: 1, n: 1 }, {}, "names day, but a row has only date, n"],
    ["a value that is no name", { day: [1], n: 1 }, {}, "names day, which holds"],
    ["a row of nothing else", { day: 1 }, {}, "would leave nothing of a row"],
    ["a name that is too long", { day: "x".repeat(300), n: 1 }, {}, "has over 255 bytes"],
    ["a pair", {}, { module: "export const map = (row, ctx) => ctx.emit(1, row);" }, "needs rows"],
  ])("refuses %s", async (_, row, more, message) => {
    const { stderr, out } = await runJob(tableOf({}, more), { files: { in: lines([row]) } });
    expect([stderr, out.parts()]).toEqual([expect.stringContaining(message), {}]);
  });
});

describe.concurrent("overwritePartitions", () => {
  const DAYS = { in: lines([1, 2].map((day) => ({ day, n: "old" }))) };

  it("is what the refusal offers, replaces one day, and leaves a table that cat reads", async () => {
    const { folder, out } = await succeed(tableOf({ format: "csv" }), { files: DAYS });
    const files = { in: lines([{ day: 2, n: "new" }]) };
    const { stderr } = await runJob(tableOf({ format: "csv" }), { folder, files });
    expect(stderr).toMatch(
      /overwrite, which removes every part .* all of its 2 folders, from day=1 to day=2.*overwritePartitions/,
    );
    await succeed(tableOf({ format: "csv", overwritePartitions: true }), { folder });
    expect(out.parts()).toEqual({ "day=1/part-00000": "n\nold\n", "day=2/part-00000": "n\nnew\n" });
    expect((await mapreduce(["cat", out.path, "-o", "jsonl"])).stdout).toBe(
      lines([
        { n: "old", day: "1" },
        { n: "new", day: "2" },
      ]),
    );
  });

  it("knows the files of earlier days, whatever their names", async () => {
    const script =
      'read -r day; cd "$mapreduce_task_output_dir"; mkdir day=$day; echo $day >day=$day/data.csv';
    const write = (day, output, folder?) =>
      succeed(
        { map: { command: ["sh", "-c", script] }, reduce: { tasks: 0 }, output: { path: "out", ...output } },
        { folder, files: { in: `${day}\n` } },
      );
    const { folder, out } = await write(1, { overwritePartitions: true });
    for (const day of [2, 1]) await write(day, { overwritePartitions: true }, folder);
    await write(3, { overwrite: true }, folder);
    expect(out.names().filter((name) => name.startsWith("day="))).toEqual(["day=3"]);
  });

  it.for([
    [["day"], ["day", "hour"]],
    [["day", "hour"], ["day"]],
    [
      ["day", "hour"],
      ["day", "n"],
    ],
  ])("refuses a new day for a table by %j, if that is by %j", async ([before, after]) => {
    const rowOf = (day) => ({ in: lines([{ day, hour: 1, n: 1, more: 1 }]) });
    const { folder } = await succeed(tableOf({ partitionBy: before }), { files: rowOf(1) });
    const spec = tableOf({ partitionBy: after, overwritePartitions: true });
    const { stderr } = await runJob(spec, { folder, files: rowOf(2) });
    expect(stderr).toMatch(/day=1.*part-00000 is not partitioned as/);
  });

  it.for([
    ["day=1/hour=1/data_0.json", ["day"]],
    ["day=1/000000_0", ["day", "hour"]],
    ["day=2/000000_0", ["day", "hour"]],
  ])("refuses a new day beside another program's %s, if that is by %j", async ([theirs, partitionBy]) => {
    const files = { in: lines([{ day: 2, hour: 1, n: 1 }]), [`out/${theirs}`]: lines([{ n: 1 }]) };
    const { stderr } = await runJob(tableOf({ partitionBy, overwritePartitions: true }), { files });
    expect(stderr).toContain(`${theirs} is not partitioned as`);
  });

  it("never replaces an input", async () => {
    const { folder, out } = await succeed(tableOf(), { files: DAYS });
    const before = out.parts();
    const input = [{ path: "out", format: "jsonl", partitions: true }];
    const { stderr } = await runJob(tableOf({ overwritePartitions: true }, { input }), { folder });
    expect([stderr, out.parts()]).toEqual([expect.stringContaining("is an input"), before]);
  });

  it("refuses a row for no folder", async () => {
    const { stderr } = await runJob(tableOf({ partitionBy: undefined, overwritePartitions: true }), {
      files: DAYS,
    });
    expect(stderr).toContain("the job gave a record for none");
  });
});
