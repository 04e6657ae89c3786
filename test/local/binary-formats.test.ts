import { describe, expect, it } from "vitest";
import { succeed } from "../harness/command.ts";
import { readFormat, writeFormat } from "../harness/read-format.ts";

const RECORDS = { format: "records" };
const STRAY = Buffer.from("caf\xe9", "latin1");

describe.concurrent("binary formats", () => {
  it("feeds one job to the next through records, without loss", async () => {
    const pairs = [null, true, 42n, "text", Buffer.of(1), [1.5, "a"]].map((key) => ({ key, value: { key } }));
    const typed = await writeFormat(RECORDS, (writer) => {
      for (const { key, value } of pairs.toReversed()) writer.emit(key, value);
      writer.write({ row: 1n });
    });
    const output = { path: "first", ...RECORDS, compression: "gzip" };
    const first = await succeed(
      { input: [{ path: "typed", ...RECORDS }, { path: "lines" }], output },
      { files: { typed, lines: STRAY } },
    );
    expect(first.stderr).not.toContain("UTF-8");
    expect(await readFormat(first.folder.bytes("first/part-00000"), RECORDS)).toEqual([
      ...pairs.slice(0, 3),
      { key: "caf\ufffd", value: undefined },
      pairs[3],
      { row: 1n },
      ...pairs.slice(4),
    ]);

    const input = [{ path: "first", ...RECORDS }];
    const { out } = await succeed({ input, reduce: { tasks: 0 } }, { folder: first.folder });
    expect(out.parts("latin1")["part-00000"]).toContain(
      '42\t{"key":42}\ncaf\xe9\ntext\t{"key":"text"}\n{"row":1}\n',
    );
  });

  it("gives a command the pairs of records, and writes no Parquet part that has no schema", async () => {
    const content = await writeFormat(RECORDS, (writer) => writer.emit("k", [1]));
    const spec = {
      input: [{ path: "in", ...RECORDS }],
      output: { path: "out", format: "parquet", compression: "gzip" },
      map: { command: ["cat"] },
      reduce: { tasks: 2 },
    };
    const { out } = await succeed(spec, { files: { in: content } });
    const names = Object.keys(out.parts());
    expect(names).toEqual([expect.stringMatching(/^part-\d+$/)]);
    expect(await readFormat(out.bytes(names[0]), { format: "parquet" })).toEqual([
      { key: "k", value: "[1]" },
    ]);
  });
});
