/** Which files a job reads, what their folders add to its rows, and what the command says of them. */
import { parquetMetadata } from "hyparquet";
import { describe, expect, it } from "vitest";
import { ENTRY, manifestOf, mapreduce, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { writeFormat } from "../harness/read-format.ts";

const NO_REDUCERS = { reduce: { tasks: 0 } };
const TO_JSON = { output: { path: "out", format: "jsonl" } };
const rowIn = (output, row) => writeFormat(output, (writer) => writer.write(row));

/** The command with both of its streams in one, as a terminal shows them. */
const MERGED = ["sh", "-c", 'exec "$0" "$@" 2>&1', process.execPath, ENTRY];

describe.concurrent("partitions", async () => {
  const FOLDERS = "7=a%2Cb/_day=__HIVE_DEFAULT_PARTITION__";
  const files = {
    [`csv/${FOLDERS}/f`]: "n\n1\n",
    [`jsonl/${FOLDERS}/f`]: '{"n":2.0}\n',
    [`parquet/${FOLDERS}/f`]: await rowIn({ format: "parquet" }, { n: 3 }),
    [`records/${FOLDERS}/f`]: await rowIn({ format: "records" }, { n: 4 }),
  };
  const input = ["csv", "jsonl", "parquet", "records"].map((format) => ({
    path: format,
    format,
    partitions: true,
  }));
  const ADDED = '"7":"a,b","_day":null}';

  it.for([0, 1])("end the rows of a copy with %i reducers, which keep their digits", async (tasks) => {
    const { out, stderr } = await succeed({ input, ...TO_JSON, reduce: { tasks } }, { files });
    expect(out.lines()).toEqual(['"1"', "2.0", "3", "4"].map((n) => `{"n":${n},${ADDED}`));
    expect(stderr).not.toContain("Warning");
  });

  it("end a command's lines", async () => {
    const { out } = await succeed({ input, map: { command: ["cat"] }, ...NO_REDUCERS }, { files });
    const lines = out.lines().map((line) => line.trimEnd());
    expect(lines).toEqual(['1,"a,b",', ...["2.0", "3", "4"].map((n) => `{"n":${n},${ADDED}`)]);
  });

  it("reach a module's rows, its broadcasts and ctx.input", async () => {
    const module = `export const join = { async map(record, ctx) {
      for await (const side of ctx.read("side")) ctx.write([record, ctx.input.partition, side]);
    } };`;
    const spec = {
      input: [
        { path: "text", partitions: true },
        { path: "jsonl", format: "jsonl", partitions: false, hidden: true },
        { path: "csv", format: "csv", partitions: true, csv: { header: false, skipRows: 1 } },
        { path: "parquet", format: "parquet", partitions: true, name: "side" },
      ],
      steps: [{ name: "join", broadcast: ["side"], ...NO_REDUCERS }],
    };
    const { out, stderr } = await succeed(
      { ...spec, ...TO_JSON, module },
      { files: { ...files, "text/a=1/f": "x" } },
    );
    const partition = { 7: "a,b", _day: null };
    const side = { n: 3, ...partition };
    expect(out.lines().map((line) => JSON.parse(line))).toEqual([
      ["x", { a: "1" }, side],
      [{ n: 2 }, partition, side],
      [["1", "a,b", null], partition, side],
    ]);
    expect(stderr).not.toContain("Warning");
  });

  it("are those of a split's path under a module's own format", async () => {
    const module = `export const inputFormat = { read: () => [{ n: 1 }] };
      export const map = (row, ctx) => ctx.write([row, ctx.input.partition]);`;
    const spec = { input: [{ path: "in/a=1", partitions: true }], module, ...TO_JSON, ...NO_REDUCERS };
    const { out } = await succeed(spec, { files: { "in/a=1/b=2/f": "x" } });
    expect(out.lines()).toEqual(['[{"n":1,"b":"2"},{"b":"2"}]']);
  });

  it("are columns of text in a typed copy, even where all are null", async () => {
    const spec = { input: [input[2]], output: { path: "out", format: "parquet" }, ...NO_REDUCERS };
    const { out } = await succeed(spec, { files });
    const { schema } = parquetMetadata(new Uint8Array(out.bytes("part-00000")).buffer);
    expect(schema.slice(2).map(({ name, converted_type }) => [name, converted_type])).toEqual([
      ["7", "UTF8"],
      ["_day", "UTF8"],
    ]);
  });

  it("warn where they replace another value, or find no room", async () => {
    const spec = { input: [{ path: "in", format: "jsonl", partitions: true }], ...TO_JSON };
    const rows = '{"a":1,"n":1}\n{"a":2,"n":2}\n{"a":null,"n":3}\n[4]\n';
    const { out, stderr, counters } = await succeed(spec, { files: { "in/a=1/f": rows } });
    expect(out.lines()).toEqual(["[4]", ...[1, 2, 3].map((n) => `{"a":"1","n":${n}}`)]);
    expect(counters).toMatchObject({
      "Fields replaced by a partition's value": 1,
      "Records that could not take their partition": 1,
    });
    expect(stderr).toMatch(/Warning: .*folder's value replaced it.*\nWarning: .*could add nothing/);
  });
});

describe.concurrent("the command", () => {
  it("keeps an entry's format under --input, and starts each path where it was written", async () => {
    const input = ["a", "b"].map((name) => ({ name, path: `${name}.csv`, format: "csv" }));
    const module = { inline: "export const map = (row, ctx) => ctx.emit(ctx.input.name, row.n);" };
    const folder = Folder.temporary({
      "job/job.yaml": manifestOf({ input, output: { path: "out" }, module }),
      "job/a.csv": "n\n1\n",
      "later.csv": "n\n2\n",
    });
    const { stderr } = await mapreduce(["run", "job/job.yaml", "--input", "b=later.csv"], {
      cwd: folder.path,
    });
    expect(folder.sub("job/out").lines(), stderr).toEqual(["a\t1", "b\t2"]);
  });

  it("ends with its warnings, as does status", async () => {
    const module = `export const a = new (class { map(line, ctx) { ctx.emit(line); } reducer() {} })();`;
    const spec = { input: [{ path: "x", format: "csv" }, { path: "y" }], steps: [{ name: "a" }], module };
    const folder = Folder.temporary({ "in/a": "a\n", "in/_b": "b\n" });
    const args = ["--input", folder.at("in")];
    const { stdout, counters, out } = await succeed(spec, { folder, args, program: MERGED });
    expect(stdout).toMatch(
      /Output: .*\nWarning: --input .* format\. .*\nWarning: The step a has reducer.*\n$/,
    );
    expect(counters["Hidden files skipped"]).toBe(1);
    expect((await mapreduce(["status", out.path])).stdout).toMatch(
      /Counters:.*\nWarnings: +The step a [^\n]*\n$/s,
    );
  });

  it("runs a Streaming job of 1,500 inputs, and ends its log with the warnings", async () => {
    const names = Array.from({ length: 1500 }, (_, number) => `in/${number}`);
    const folder = Folder.temporary({
      ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
      "late/_a": "",
    });
    const inputs = [...names, "late"].flatMap((name) => ["-input", name]);
    const format = ["-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat"];
    const args = [
      "streaming",
      ...inputs,
      ...format,
      "-output",
      "out",
      "-mapper",
      "cut -f2",
      "-reducer",
      "NONE",
    ];
    const { stderr } = await mapreduce(args, { cwd: folder.path });
    expect(stderr).toMatch(/Output directory: .*\n.* WARN .*late holds no file.*\n$/);
    expect(
      folder
        .sub("out")
        .lines()
        .map((line) => line.trimEnd()),
    ).toEqual(names);
  });
});
