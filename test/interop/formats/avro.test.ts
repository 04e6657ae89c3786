import { beforeAll, expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { readFormat } from "../../harness/read-format.ts";
import { duck } from "./duck.ts";
import { runScript } from "./python.ts";

const AVRO = { format: "avro" };
const ID = "00112233-4455-6677-8899-aabbccddeeff";
/** Each column's name, the value that a module gets, and its type in DuckDB after a copy. */
const COLUMNS = [
  ["long", -(2n ** 63n), "BIGINT"],
  ["int", -7, "INTEGER"],
  ["float", 0.5, "FLOAT"],
  ["double", 0.1, "DOUBLE"],
  ["yes", true, "BOOLEAN"],
  ["note", "é😀", "VARCHAR"],
  ["absent", null, "VARCHAR"],
  ["bytes", Buffer.from("ab"), "BLOB"],
  ["fixed", Buffer.from("cd"), "BLOB"],
  ["again", Buffer.from("ef"), "BLOB"],
  ["suit", "B", "VARCHAR"],
  ["day", "1969-12-31", "DATE"],
  ["ms", "01:02:03.004", "TIME"],
  ["us", "01:02:03.000004", "TIME"],
  ["utc", "1969-12-31T23:59:58.123456Z", "TIMESTAMP WITH TIME ZONE"],
  ["local", "1970-01-01T00:00:01.500", "TIMESTAMP"],
  ["nanos", "2023-11-14T22:13:20.123456789", "TIMESTAMP_NS"],
  ["price", "-12345678901234567890.10", "DECIMAL(30,2)"],
  ["cents", "-0.05", "DECIMAL(9,2)"],
  ["id", ID, "UUID"],
  ["rawId", ID, "UUID"],
  ["span", { months: 1, days: 2, milliseconds: 3 }, "INTERVAL"],
  ["list", [1, null], "BIGINT[]"],
  ["map", { b: "1970-01-01", 1: "1970-01-02" }, "MAP(VARCHAR, DATE)"],
  ["inner", { x: 1, next: { x: 2, next: null } }, 'STRUCT(x INTEGER, "next" JSON)'],
  ["either", "a", "JSON"],
];
const ROW = Object.fromEntries(COLUMNS);
const folder = Folder.temporary();

beforeAll(() => runScript("write_avro.py", folder));

it.each(["null", "deflate", "snappy", "zstandard", "bzip2", "xz"])(
  "reads each record of fastavro's %s file once, whole and split",
  async (codec) => {
    const content = folder.bytes(codec);
    const rows = Array.from({ length: 200 }, (_, n) => ({ n, text: `${n},`.repeat(n === 20 ? 200_000 : n) }));
    for (const pieces of [1, 3, 50])
      expect(await readFormat(content, AVRO, Math.ceil(content.length / pieces))).toEqual(rows);
  },
);

it.each(["snappy", "bzip2", "xz"])("finds a changed byte by the checksum of %s", async (codec) => {
  const content = folder.bytes(codec);
  await expect(readFormat(content.with(-40, content.at(-40) ^ 1), AVRO)).rejects.toThrow(
    "Avro file is damaged",
  );
});

it("gives every type as the Parquet reader would", async () => {
  expect(await readFormat(folder.bytes("types"), AVRO)).toEqual([ROW]);
});

it("keeps every type in a copy to Parquet, through a sort", async () => {
  const spec = {
    input: [{ path: "types", ...AVRO }],
    output: { path: "out", format: "parquet" },
    reduce: { tasks: 1 },
  };
  const { out } = await succeed(spec, { folder });
  expect(await readFormat(out.bytes("part-00000"), { format: "parquet" })).toEqual([ROW]);
  expect(
    await duck(folder, "SELECT column_name, column_type FROM (DESCRIBE FROM read_parquet('out/part-*'))"),
  ).toEqual(COLUMNS.map(([name, , type]) => [name, type]));
});
