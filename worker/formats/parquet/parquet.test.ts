import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, it } from "vitest";
import { readFormat, sentBy } from "../../../test/harness/read-format.ts";
import { ParquetPart } from "./write/writer.ts";

const PARQUET = { format: "parquet" };

function fileOf(rows, { columns, compression, groupRows } = {}) {
  const open = (send) => new ParquetPart(send, { parquet: { columns }, compression }, groupRows);
  return sentBy(open, (writer) => rows.map((row) => writer.write(row)));
}

it("yields each row once, and unchanged, at any split size", async () => {
  const cells = {
    string: fc.string({ unit: "grapheme" }),
    boolean: fc.boolean(),
    int32: fc.integer(),
    int64: fc.oneof(fc.maxSafeInteger(), fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n - 1n })),
    double: fc.double(),
    bytes: fc.uint8Array().map(Buffer.from),
    json: fc.tuple(fc.string(), fc.constant(2n ** 70n)),
    list: fc.array(fc.option(fc.string())),
  };
  const columns = Object.keys(cells).map((name) =>
    name === "list" ? { name, type: "string", list: true } : { name, type: name },
  );
  const row = fc.record(
    Object.fromEntries(Object.entries(cells).map(([name, cell]) => [name, fc.option(cell)])),
  );
  const property = fc.asyncProperty(
    fc.array(row, { maxLength: 8 }),
    fc.constantFrom(undefined, "none", "gzip"),
    fc.integer({ min: 1, max: 4 }),
    fc.integer({ min: 20, max: 900 }),
    async (rows, compression, groupRows, split) => {
      const content = fileOf(rows, { columns, compression, groupRows });
      expect(await readFormat(content, { ...PARQUET, path: "a.parquet.gz" }, split)).toEqual(rows);
    },
  );
  await fc.assert(property, { numRuns: 40 });
  const small = [{ n: 1 }, { n: 2 }, { n: 3 }];
  expect(await readFormat(fileOf(small, { groupRows: 1 }), PARQUET, 1)).toEqual(small);
});

it("infers types, and keeps what a double or a dictionary would lose", async () => {
  const rows = Array.from({ length: 50 }, (_, i) => ({
    id: i < 49 ? i : 2n ** 60n + 1n,
    zero: i % 2 ? 0 : -0,
    late: i ? true : null,
    ["__proto__"]: { deep: [i] },
  }));
  expect(await readFormat(fileOf(rows), PARQUET)).toEqual(rows);
});

it("reads lists that run over many pages, and only the columns that are asked for", async () => {
  const lists = Array.from({ length: 200 }, (_, i) => Array.from({ length: i % 5 }, (_, j) => i + j));
  const schema = [
    { name: "root", num_children: 2 },
    { name: "text", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
    { name: "list", repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", type: "INT32", repetition_type: "REQUIRED" },
  ];
  const columnData = [
    { name: "text", data: lists.map(() => Buffer.of(0xe9)) },
    { name: "list", data: lists },
  ];
  const content = Buffer.from(parquetWriteBuffer({ columnData, schema, pageSize: 64 }));
  const read = (columns) => readFormat(content, { ...PARQUET, parquet: { columns } });
  expect(await read(["list"])).toEqual(lists.map((list) => ({ list })));
  await expect(read(["text"])).rejects.toThrow('the column "text" cannot be read: its text is not UTF-8');
  await expect(read(["List"])).rejects.toThrow(`names "List", but the file's columns are "text", "list"`);
});

it("writes long columns in pages, with a dictionary until that is full, as the library reads them too", async () => {
  const columns = [
    { name: "id", type: "int64" },
    { name: "few", type: "string" },
    { name: "list", type: "int32", list: true },
    { name: "flag", type: "boolean" },
  ];
  const rows = Array.from({ length: 25_000 }, (_, i) => ({
    id: -i * 2 ** 30 - 1,
    few: i % 7 ? `é${i % 300}` : null,
    list: [i, null, 1].slice(i % 4),
    flag: i % 3 === 0,
  }));
  const content = fileOf(rows, { columns });
  const file = content.buffer.slice(content.byteOffset, content.byteOffset + content.length);
  const theirs = await parquetReadObjects({ file });
  expect(JSON.stringify(theirs, (_, value) => (typeof value === "bigint" ? Number(value) : value))).toBe(
    JSON.stringify(rows),
  );
  expect(JSON.stringify(await readFormat(content, PARQUET))).toBe(JSON.stringify(rows));
  const chunks = parquetMetadata(file).row_groups[0].columns;
  expect(
    chunks.map(({ meta_data: { statistics } }) => [statistics.min_value, statistics.null_count]),
  ).toEqual([
    [-24_999n * 2n ** 30n - 1n, 0n],
    ["é0", 3572n],
    [0, 18_750n],
    [false, 0n],
  ]);
});

it("reads binary as text if it is told to", async () => {
  const content = fileOf([{ name: Buffer.from("Zoë") }]);
  expect(await readFormat(content, { ...PARQUET, parquet: { binaryAsString: true } })).toEqual([
    { name: "Zoë" },
  ]);
});

it("sends a row group when its cells fill their memory", () => {
  const content = fileOf(Array(30).fill({ text: "x".repeat(2 ** 20) }));
  expect(parquetMetadata(content).row_groups.map(({ num_rows }) => num_rows)).toEqual([24n, 6n]);
});

it.each([
  [[{ a: 1 }, { a: "1" }], '"1" does not fit the column "a", which holds doubles'],
  [[{ a: 0.5 }, { a: 2n ** 60n }], "which holds doubles"],
  [[{ a: 1 }, { a: 2 }, { a: 2n ** 60n }], "which holds doubles"],
  [[{ a: null }, { a: null }, { a: 1 }], "which holds strings"],
  [[{ a: 2n ** 63n }], "whole numbers of 64 bits"],
  [[{ a: [Number.NaN] }], "which has no bytes, NaN or infinity"],
  [[{ a: 1 }, { b: 1 }], 'the output has no column "b"'],
  [["text"], "must be an object"],
])("refuses rows that do not fit the inferred types, case %#", (rows, message) => {
  expect(() => fileOf(rows, { groupRows: 2 })).toThrow(message);
});

it.each([
  ["int32", -(2 ** 31), -(2 ** 31), [2 ** 31, 1.5, "1"]],
  ["decimal", "-0.5", "-0.50", [0.125, "1e3", "1".repeat(37)]],
  ["float", 0.1, Math.fround(0.1), [1e39, "1"]],
  [
    "localTimestamp",
    "2026-03-02 10:00:00",
    "2026-03-02T10:00:00.000000",
    ["2026-03-02T10:00:00Z", new Date()],
  ],
  ["date", "1969-12-31", "1969-12-31", ["2023-02-30", "2023-13-01", new Date()]],
  [
    "timestamp",
    "1970-01-01T00:59:59.999999+01:00",
    "1969-12-31T23:59:59.999999Z",
    ["2024-01-01T00:00:00", "2024-01-01T00:00:00.0000001Z"],
  ],
])("stores a %s exactly, or leaves no trace of its row", async (type, given, read, misfits) => {
  const columns = [
    { name: "n", type: "int32" },
    { name: "a", type, scale: type === "decimal" ? 2 : undefined },
  ];
  const content = sentBy(
    (send) => new ParquetPart(send, { parquet: { columns } }),
    (writer) => {
      for (const misfit of misfits)
        expect(() => writer.emit(0, misfit)).toThrow('does not fit the column "a"');
      writer.emit(1, given);
    },
  );
  expect(await readFormat(content, PARQUET)).toEqual([{ n: 1, a: read }]);
});

const WHOLE = fileOf([{ a: "text" }], { compression: "gzip" });

it.each([
  ["a,b\n1,2\n", "this is not a Parquet file"],
  ["a", "this is not a Parquet file"],
  [gzipSync(WHOLE), "unpack it first"],
  [WHOLE.subarray(0, -1), "damaged (its end is missing)"],
  [WHOLE.with(-5, 1), "damaged (its footer is too long)"],
  [Buffer.from(WHOLE).fill(7, 4, 40), "the Parquet file is damaged"],
  [Buffer.from(WHOLE).fill(7, 80, WHOLE.length - 8), "the Parquet file is damaged"],
])("names the fault in file %#", async (content, message) => {
  await expect(readFormat(content, PARQUET)).rejects.toThrow(message);
});
