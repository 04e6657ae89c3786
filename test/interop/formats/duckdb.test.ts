/** DuckDB reads what we write, we read what it writes, and jobs give its answers. */
import { describe, expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { readFormat, writeFormat } from "../../harness/read-format.ts";
import { compared, duck } from "./duck.ts";

/** A value in SQL, and as a module gets it. */
const READ = [
  ["true", true],
  ["-5::TINYINT", -5],
  ["4294967295::UINTEGER", 4294967295],
  ["42::BIGINT", 42],
  ["-9223372036854775807::BIGINT", -9223372036854775807n],
  ["18446744073709551615::UBIGINT", 18446744073709551615n],
  ["0.1::FLOAT", Math.fround(0.1)],
  ["'nan'::DOUBLE", Number.NaN],
  ["-0.05::DECIMAL(4, 2)", "-0.05"],
  ["1234567890123456.70::DECIMAL(18, 2)", "1234567890123456.70"],
  ["'-1234567890123456789012345678.0123456789'::DECIMAL(38, 10)", "-1234567890123456789012345678.0123456789"],
  ["'é😀'", "é😀"],
  ["'b'::ENUM('a', 'b')", "b"],
  ["'\\xFF\\x00'::BLOB", Buffer.of(255, 0)],
  ["'00112233-4455-6677-8899-aabbccddeeff'::UUID", "00112233-4455-6677-8899-aabbccddeeff"],
  [`'{"id":12345678901234567890}'::JSON`, { id: 12345678901234567890n }],
  ["DATE '1969-12-31'", "1969-12-31"],
  ["DATE 'infinity'", "infinity"],
  ["TIME '23:59:59.000001'", "23:59:59.000001"],
  ["TIMESTAMP '1969-12-31 23:59:59.999999'", "1969-12-31T23:59:59.999999"],
  ["TIMESTAMP '-infinity'", "-infinity"],
  ["TIMESTAMP_MS '2024-02-29 01:02:03.004'", "2024-02-29T01:02:03.004"],
  ["TIMESTAMP_NS '2024-02-29 01:02:03.000000004'", "2024-02-29T01:02:03.000000004"],
  ["TIMESTAMPTZ '2024-01-01 00:00:00+02'", "2023-12-31T22:00:00.000000Z"],
  ["INTERVAL '1 month 2 days 3 seconds'", { months: 1, days: 2, milliseconds: 3000 }],
  ["[[1, NULL], [], NULL, [2]]", [[1, null], [], null, [2]]],
  ["[{a: 1.5, b: ['x']}, NULL, {a: NULL, b: []}]", [{ a: "1.5", b: ["x"] }, null, { a: null, b: [] }]],
  ["{lone: {one: 1}}", { lone: { one: 1 } }],
  ["MAP {'k': [1], '__proto__': NULL}", { k: [1], ["__proto__"]: null }],
  ["MAP {1: 'one'}", [{ key: 1, value: "one" }]],
];

/** A column, a value that a module writes, and the same in SQL. */
const WRITTEN = [
  [{ type: "string" }, "é😀", "'é😀'"],
  [{ type: "boolean" }, false, "false"],
  [{ type: "int32" }, -7, "-7"],
  [{ type: "int64" }, 2n ** 63n - 1n, "9223372036854775807"],
  [{ type: "float" }, 0.1, "0.1::FLOAT"],
  [{ type: "localTimestamp" }, "2026-03-02T10:00:00.5", "TIMESTAMP '2026-03-02 10:00:00.5'"],
  [{ type: "double" }, 0.1, "0.1::DOUBLE"],
  [{ type: "decimal", scale: 2 }, "-12345678901234567890.1", "'-12345678901234567890.10'::DECIMAL(38, 2)"],
  [{ type: "bytes" }, Buffer.of(255, 0), "'\\xFF\\x00'::BLOB"],
  [{ type: "date" }, "1969-12-31", "DATE '1969-12-31'"],
  [{ type: "timestamp" }, "2024-01-01T00:00:00.000001+02:00", "TIMESTAMPTZ '2023-12-31 22:00:00.000001+00'"],
  [{ type: "json" }, { id: 2n ** 64n }, `'{"id":18446744073709551616}'::JSON`],
  [{ type: "string", list: true }, ["a", null], "['a', NULL]"],
];

const TEXTS = ["plain", 'a "quote", a comma', "two\r\nlines\n", " é😀 ", "back\\slash"];
const TEXTS_SQL = `SELECT 9223372036854775800 + i AS id, [${TEXTS.map((text) => `'${text}'`)}][i] AS text FROM range(1, 6) t(i)`;
const TEXT_ROWS = TEXTS.map((text, i) => ({ id: 9223372036854775801n + BigInt(i), text }));

describe.concurrent("DuckDB", () => {
  it("writes Parquet of every type and codec, which we read", async () => {
    const folder = Folder.temporary();
    const options = [
      ...["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"].map(
        (codec) => `COMPRESSION ${codec}`,
      ),
      "PARQUET_VERSION v2",
    ];
    const cells = READ.map(([sql], i) => `CASE WHEN i % 3 > 0 THEN ${sql} END AS c${i}`);
    const table = `CREATE TABLE t AS SELECT i, ${cells} FROM range(60) t(i);`;
    await duck(
      folder,
      table + options.map((option, i) => `COPY t TO '${i}' (FORMAT parquet, ${option});`).join(""),
    );
    const rows = Array.from({ length: 60 }, (_, i) => ({
      i,
      ...Object.fromEntries(READ.map(([, value], c) => [`c${c}`, i % 3 ? value : null])),
    }));
    for (const [i, option] of options.entries()) {
      expect(await readFormat(folder.bytes(String(i)), { format: "parquet" }), option).toEqual(rows);
    }
  });

  it("finds every type and value in a copy of its Parquet, by the folder's name alone", async () => {
    const folder = Folder.temporary();
    const cells = READ.map(([sql], i) => `CASE WHEN i % 3 > 0 THEN ${sql} END AS c${i}`);
    await duck(folder, `COPY (SELECT i, ${cells} FROM range(60) t(i)) TO 'in' (FORMAT parquet)`);
    const output = { path: "out", format: "parquet", suffix: ".parquet" };
    await succeed({ input: [{ path: "in", format: "parquet" }], output, reduce: { tasks: 2 } }, { folder });
    const typed = (path) => `SELECT *, typeof(COLUMNS(*)) FROM read_parquet('${path}')`;
    expect(await duck(folder, compared(typed("out"), typed("in")))).toEqual([[60, 0]]);
    // It skips row groups by their bounds, so a wrong bound would lose these.
    const counts = READ.map(
      ([sql], i) => `(SELECT count(*) FROM read_parquet('out') WHERE c${i} = (${sql}))`,
    );
    expect(await duck(folder, `SELECT ${counts}`)).toEqual([READ.map(() => 40)]);
  });

  it("reads our Parquet of every type, beside an empty part", async () => {
    const columns = WRITTEN.map(([column], i) => ({ name: `c${i}`, ...column }));
    const partOf = (compression, rows) =>
      writeFormat({ format: "parquet", compression, parquet: { columns } }, (writer) =>
        rows.map((row) => writer.write(row)),
      );
    const rows = [WRITTEN.map(([, value]) => value), {}];
    const folder = Folder.temporary({
      "part-0": await partOf("none", []),
      "part-1": await partOf("none", rows),
      "part-2": await partOf("snappy", rows),
      "part-3": await partOf("gzip", rows),
    });
    const theirs = `SELECT ${WRITTEN.map(([, , sql]) => `CASE WHEN i % 2 = 0 THEN ${sql} END`)} FROM range(6) t(i)`;
    const typed = (rowsSql) => `SELECT *, typeof(COLUMNS(*)) FROM (${rowsSql})`;
    expect(await duck(folder, compared(typed("FROM read_parquet('part-*')"), typed(theirs)))).toEqual([
      [6, 0],
    ]);
  });

  it.each([
    ["csv", "read_csv('ours')", "csv", String],
    ["jsonl", "read_json('ours')", "json", BigInt],
  ])("reads our %s, and we read its", async (format, source, theirFormat, idOf) => {
    const ours = await writeFormat({ format }, (writer) => TEXT_ROWS.map((row) => writer.write(row)));
    const folder = Folder.temporary({ ours });
    const copy = `COPY (${TEXTS_SQL}) TO 'theirs' (FORMAT ${theirFormat});`;
    expect(await duck(folder, copy + compared(`FROM ${source}`, TEXTS_SQL))).toEqual([[5, 0]]);
    expect(await readFormat(folder.bytes("theirs"), { format })).toEqual(
      TEXT_ROWS.map(({ id, text }) => ({ id: idOf(id), text })),
    );
  });

  const ORDERS = `SELECT i AS id, (hash(i) % 50000)::INT AS customer, (hash(i, 1) % 100000)::INT AS cents FROM range(1000000) t(i)`;

  it("gives the answer of our group-by over a million rows", async () => {
    const folder = Folder.temporary();
    await duck(folder, `COPY (${ORDERS}) TO 'orders.csv'`);
    const module = `
      export const map = (row, ctx) => ctx.emit(Number(row.customer), [1, Number(row.cents)]);
      export const combine = (a, b) => [a[0] + b[0], a[1] + b[1]];
      export const reduce = (customer, [[orders, cents]], ctx) => ctx.write({ customer, orders, cents });`;
    const input = [{ path: "orders.csv", format: "csv" }];
    const output = { path: "out", format: "parquet" };
    await succeed({ input, output, module, map: { splitSize: "5Mi" }, reduce: { tasks: 2 } }, { folder });
    const theirs = "SELECT customer, count(*), sum(cents) FROM 'orders.csv' GROUP BY customer";
    expect(await duck(folder, compared("FROM read_parquet('out/part-*')", theirs))).toEqual([[50_000, 0]]);
  });

  it("gives the answer of our join over a million rows", async () => {
    const folder = Folder.temporary();
    await duck(
      folder,
      `COPY (${ORDERS}) TO 'orders.snappy.parquet';
       COPY (SELECT i AS id, 'name ' || i AS name FROM range(60000) t(i)) TO 'customers.jsonl' (FORMAT json)`,
    );
    const module = `
      export function map(row, ctx) {
        if (ctx.input.name === "customers") ctx.emit(row.id, row.name);
        else ctx.emit(row.customer, [row.id, row.cents]);
      }
      export function reduce(_, values, ctx) {
        let name;
        for (const value of values) {
          if (typeof value === "string") name = value;
          else ctx.write({ id: value[0], name, cents: value[1] });
        }
      }`;
    const input = [
      { name: "customers", path: "customers.jsonl", format: "jsonl" },
      { name: "orders", path: "orders.snappy.parquet", format: "parquet" },
    ];
    const columns = Object.entries({ id: "int64", name: "string", cents: "int32" }).map(([name, type]) => ({
      name,
      type,
    }));
    const output = { path: "out", format: "parquet", parquet: { columns } };
    await succeed({ input, output, module, map: { splitSize: "3Mi" }, reduce: { tasks: 2 } }, { folder });
    const theirs =
      "SELECT o.id, name, cents FROM 'orders.snappy.parquet' o JOIN 'customers.jsonl' c ON o.customer = c.id";
    expect(await duck(folder, compared("FROM read_parquet('out/part-*')", theirs))).toEqual([[1_000_000, 0]]);
  });
});
