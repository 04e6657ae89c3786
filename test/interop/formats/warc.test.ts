import { beforeAll, expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { compared, duck } from "./duck.ts";
import { runScript } from "./python.ts";

const folder = Folder.temporary();
const copy = (path, format) =>
  succeed(
    {
      input: [{ path, format: "warc" }],
      output: { path: format, format },
      map: { splitSize: "64Ki" },
      reduce: { tasks: 0 },
    },
    { folder },
  );

beforeAll(() => runScript("write_warc.py", folder));

it("finds the records that warcio does", async () => {
  await copy("a.warc", "jsonl");
  expect(folder.text("jsonl/part-00000") === folder.text("a.warc.expected")).toBe(true);
});

it("copies a file with a gzip member for each record to Parquet", async () => {
  await copy("a.warc.gz", "parquet");
  const ours = "SELECT * REPLACE (base64(content) AS content) FROM read_parquet('parquet/part-*')";
  const columns = "{type: 'TEXT', uri: 'TEXT', date: 'TEXT', headers: 'MAP(TEXT, TEXT)', content: 'TEXT'}";
  expect(
    await duck(folder, compared(ours, `FROM read_json('a.warc.gz.expected', columns = ${columns})`)),
  ).toEqual([[7, 0]]);
});
