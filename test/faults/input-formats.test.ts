/** Whole jobs over JSON, Avro and WARC, over a stated compression, and over files that are not what the input says. */
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { avroOf, sized } from "../harness/avro.ts";
import { runJob, succeed } from "../harness/command.ts";

const NO_REDUCERS = { reduce: { tasks: 0 } };
const SMALL_SPLITS = { splitSize: 16 };
const WARC = "WARC/1.1\r\nContent-Length: 2\r\n\r\nhi\r\n\r\n";
const ROW = { type: "record", name: "Row", fields: [{ name: "a", type: "string" }] };
const FILES = {
  json: '[{\n\t"a": "j\\n"\n},\n{"a": 1.50}]',
  avro: avroOf(ROW, [[sized("v\n")], [sized("w")]]),
  warc: WARC,
};
const INPUTS = Object.keys(FILES).map((format) => ({ path: format, format, name: format }));
const textOf = (out) =>
  out
    .names()
    .filter((name) => name.startsWith("part-"))
    .map((name) => out.text(name))
    .join("");

describe.concurrent("JSON, Avro and WARC", () => {
  it("reach a command as one line for each record, however small the splits", async () => {
    const map = { command: ["cat"], ...SMALL_SPLITS };
    const { out } = await succeed({ input: INPUTS, map, ...NO_REDUCERS }, { files: FILES });
    expect(
      textOf(out)
        .split("\n")
        .map((line) => line.trim())
        .sort(),
    ).toEqual([
      "",
      '{"a": "j\\n"}',
      '{"a": 1.50}',
      '{"a":"v\\n"}',
      '{"a":"w"}',
      '{"type":null,"uri":null,"date":null,"headers":{"Content-Length":"2"},"content":"aGk="}',
    ]);
  });

  const broadcasting = {
    input: [{ path: "in", name: "in" }, ...INPUTS],
    steps: [{ name: "join", from: ["in"], broadcast: Object.keys(FILES), ...NO_REDUCERS }],
    module: `export const join = { async map(name, ctx) {
      for await (const row of ctx.read(name)) ctx.emit(name, String(row.a ?? row.content).trim());
    } };`,
  };

  it("can be broadcast", async () => {
    const { out } = await succeed(broadcasting, { files: { ...FILES, in: "json\navro\nwarc\n" } });
    expect(textOf(out)).toBe("json\tj\njson\t1.5\navro\tv\navro\tw\nwarc\thi\n");
  });

  it("name a broadcast's file that does not open", async () => {
    const { stderr, folder } = await runJob(broadcasting, { files: { ...FILES, avro: WARC, in: "avro\n" } });
    expect(stderr).toContain(`${folder.at("avro")}: this is not an Avro file`);
  });

  it("skip and save bad records", async () => {
    const files = {
      json: '[{"a": x},\n{"a": "j"}]',
      avro: avroOf(ROW, [[sized(Buffer.of(0xff)), sized("v")]]),
    };
    const spec = {
      input: INPUTS.slice(0, 2),
      map: { maxBadRecords: 2 },
      output: { path: "out", format: "jsonl" },
    };
    const { out, counters } = await succeed({ ...spec, ...NO_REDUCERS }, { files });
    expect(textOf(out).split("\n").sort()).toEqual(["", '{"a":"j"}', '{"a":"v"}']);
    expect(counters["Bad records skipped"]).toBe(2);
  });

  it.each(INPUTS)("fail by name on $format that is cut, though bad records may be skipped", async (input) => {
    const files = { [input.path]: Buffer.from(FILES[input.path]).subarray(0, -5) };
    const map = { maxBadRecords: 100, maxAttempts: 1 };
    const { code, stderr, folder } = await runJob({ input: [input], map, ...NO_REDUCERS }, { files });
    expect(code).toBe(1);
    expect(stderr).toContain(folder.at(input.path));
    expect(stderr).toMatch(/ends (early|inside)/);
  });
});

describe.concurrent("the input's compression", () => {
  const LINES = "alder\nbirch\ncedar\n".repeat(3);
  const files = { in: gzipSync(LINES), "plain.gz": LINES };

  it("decides whether a file is split", async () => {
    const input = [
      { path: "in", compression: "gzip" },
      { path: "plain.gz", compression: "none", linesPerSplit: 3 },
    ];
    const { out } = await succeed({ input, map: SMALL_SPLITS, ...NO_REDUCERS }, { files });
    expect(textOf(out)).toBe(LINES + LINES);
    expect(out.names().filter((name) => name.startsWith("part-"))).toHaveLength(4);
  });

  it("is refused with linesPerSplit", async () => {
    const { stderr } = await runJob(
      { input: [{ path: "in", compression: "gzip", linesPerSplit: 1 }] },
      { files },
    );
    expect(stderr).toContain("linesPerSplit needs uncompressed files");
  });

  it("is asked for by every split of a packed file", async () => {
    const { code, stderr } = await runJob(
      { map: { ...SMALL_SPLITS, maxFailedTasks: 1 }, ...NO_REDUCERS },
      { files },
    );
    expect(code).toBe(1);
    expect(stderr).toContain("set the input's compression to gzip");
  });

  it("is not asked of a command that takes rawbytes", async () => {
    const spec = {
      map: { command: ["wc", "-c"] },
      streaming: { map: { input: "rawbytes" } },
      ...NO_REDUCERS,
    };
    const { counters } = await succeed(spec, { files: { in: Buffer.from("\x1f\x8b\x08\0\nb\n", "latin1") } });
    expect(counters["Map input records"]).toBe(2);
  });
});
