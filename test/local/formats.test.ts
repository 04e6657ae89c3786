import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { runJob, succeed } from "../harness/command.ts";

const range = (length) => Array.from({ length }, (_, i) => i);

function badRecordsOf(out) {
  const pages = out.files().filter((name) => name.includes("/bad-records/"));
  return pages.flatMap((name) =>
    out
      .text(name)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
}

describe.concurrent("formats", () => {
  it("splits CSV with quoted line ends, and writes folders of compressed CSV", async () => {
    const note = (i) => `first\n${i},"looks like a row"\n`;
    const rows = range(40).map((i) => `${i},"${note(i).replaceAll('"', '""')}"\r\n`);
    const module = `
      export const map = (row, ctx) => ctx.emit(Number(row.id), row.note);
      export const reduce = (id, [note], ctx) => ctx.write({ id, note }, { folder: "kind=" + (id % 2) + "/a b" });`;
    const spec = {
      input: [{ path: "in", format: "csv" }],
      output: { path: "out", format: "csv", compression: "gzip", omitEmptyParts: true },
      module,
      map: { splitSize: 150 },
    };
    const { out, counters } = await succeed(spec, { files: { in: `id,note\r\n${rows.join("")}` } });
    const expected = (kind) =>
      `id,note\n${rows
        .filter((_, i) => i % 2 === kind)
        .join("")
        .replaceAll("\r", "")}`;
    const parts = Object.keys(out.parts()).map((name) => [name, String(gunzipSync(out.bytes(name)))]);
    expect(parts).toEqual([0, 1].map((kind) => [`kind=${kind}/a b/part-00000.gz`, expected(kind)]));
    expect(counters["Launched map tasks"]).toBeGreaterThan(5);
  });

  it("converts and sorts rows in a job with no code, and warns of text that a format alters", async () => {
    const input = [{ path: "a.csv.GZ", format: "csv" }, { path: "b", format: "jsonl" }, { path: "c" }];
    const files = {
      "a.csv.GZ": gzipSync("n\n2\n1\n"),
      b: '{"id":12345678901234567890}',
      c: Buffer.of(0x7e, 0xe9),
    };
    const { out, stderr, counters } = await succeed(
      { input, output: { path: "out", format: "jsonl" } },
      { files },
    );
    expect(out.lines()).toEqual([
      '{"n":"1"}',
      '{"n":"2"}',
      '{"id":12345678901234567890}',
      '{"key":"~\ufffd"}',
    ]);
    expect([counters["Lines that are not UTF-8"], stderr]).toEqual([1, expect.stringContaining("not UTF-8")]);
  });

  it("gives map each whole file, an empty one too", async () => {
    const module = `export const map = (bytes, ctx) => ctx.emit(ctx.input.path.at(-1), bytes.length);`;
    const spec = { input: [{ path: "in", format: "file" }], module, map: { splitSize: 2 } };
    const { out } = await succeed(spec, { files: { "in/a": "1\n2\n3\n", "in/b": "" } });
    expect(out.lines()).toEqual(["a\t6", "b\t0"]);
  });

  it("runs a module's own formats", async () => {
    const module = `
      export const inputFormat = {
        splits: ({ files, inputs }) => [{ count: Number(inputs[1].path.split("://")[1]) }, { path: files[0].path }],
        async *read(split, ctx) {
          for (let i = 0; i < split.count; i++) yield "n" + i;
          if (split.path) for await (const chunk of ctx.open(split.path, { start: 1, end: 3 })) yield String(chunk);
        },
      };
      export const map = (record, ctx) => ctx.emit(record, ctx.input.offset);
      export const outputFormat = {
        open(sink, ctx) {
          sink.write("<" + ctx.task.index + ">");
          const write = async (key, value) => sink.write(await Promise.resolve(key + "=" + value + ";"));
          return { write, close: () => sink.write(Buffer.from("end")) };
        },
      };`;
    const spec = {
      input: [{ path: "in" }, { path: "numbers://2" }],
      module,
      sort: { total: true },
      reduce: { tasks: 2 },
    };
    const { out } = await succeed(spec, { files: { in: "abcd" } });
    expect(Object.values(out.parts())).toEqual(["<0>bc=0;n0=0;end", "<1>n1=1;end"]);
  });

  it("commits the files that a command leaves in its output folder", async () => {
    const command = [
      "sh",
      "-c",
      'mkdir "$mapreduce_task_output_dir/logs"; tee "$mapreduce_task_output_dir/logs/seen"',
    ];
    const { out } = await succeed({ map: { command } }, { files: { in: "b\na\n" } });
    expect(out.parts()).toEqual({ "logs/seen": "b\na\n", "part-00000": "a\t\nb\t\n" });
  });
});

describe.concurrent("bad records", () => {
  const input = [{ path: "in", format: "jsonl" }];
  const module = `export async function map(n, ctx) {
    ctx.write(n);
    await new Promise((resolve) => setTimeout(resolve, 10 - n));
    if (n === 3) throw new Error("no threes");
    ctx.write(ctx.input.offset, { folder: n === 5 ? "../up" : undefined });
  }`;

  it("skips, counts and saves them, and keeps the order of calls that overlap", async () => {
    const spec = { input, module, map: { maxBadRecords: 3, concurrency: 4 }, reduce: { tasks: 0 } };
    const { out, counters, stderr, folder } = await succeed(spec, { files: { in: "1\n2\n3\n{\n5\n6\n" } });
    expect(out.lines()).toEqual(["1", "0", "2", "2", "6", "10"]);
    expect([counters["Bad records skipped"], stderr]).toEqual([3, expect.stringContaining("bad-records")]);
    const saved = (line, record, cause) => {
      const place = { path: folder.at("in"), offset: 2 * line - 2, line };
      return { version: 1, ...place, record, cause: expect.stringContaining(cause) };
    };
    expect(badRecordsOf(out).sort((a, b) => a.line - b.line)).toEqual([
      saved(3, "3", "no threes"),
      saved(4, "{", "not JSON"),
      saved(5, "5", '"../up" cannot be a folder'),
    ]);
  });

  it("overlaps calls, or these two would wait for each other for ever", async () => {
    const waiting = `
      let release;
      export const map = (line, ctx) => (line === "a" ? new Promise((resolve) => (release = resolve)) : Promise.resolve(release())).then(() => ctx.write(line));`;
    const { out } = await succeed(
      { module: waiting, map: { concurrency: 2 }, reduce: { tasks: 0 } },
      { files: { in: "a\nb" } },
    );
    expect(out.lines()).toEqual(["a", "b"]);
  });

  it("holds the limit for the whole job, though no task passes it", async () => {
    const job = await runJob(
      { input, map: { maxBadRecords: 1, splitSize: 2 } },
      { files: { "in/a": "x\n", "in/b": "y\n" } },
    );
    expect(job.stderr).toMatch(/More than map.maxBadRecords \(1\).*not JSON.*in\/[ab], offset 0 \(line 1\)/s);
    expect([job.code, job.out.names(), badRecordsOf(job.out).length]).toEqual([1, ["_history"], 2]);
  });

  it("fails by default, and names the record whose call failed", async () => {
    const spec = { input, module, map: { concurrency: 4, maxAttempts: 1 }, reduce: { tasks: 0 } };
    const job = await runJob(spec, { files: { in: "1\n2\n3\n4\n6\n7\n" } });
    expect([job.code, job.stderr]).toEqual([1, expect.stringMatching(/no threes.*in, offset 4 \(line 3\)/s)]);
  });
});
