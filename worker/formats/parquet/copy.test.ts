import fc from "fast-check";
import { parquetMetadata } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, it } from "vitest";
import { readFormat, writeFormat } from "../../../test/harness/read-format.ts";
import { ExactObject, JsonLiteral } from "../../engine/encoding/exact.ts";
import { toJson } from "../../engine/encoding/json.ts";

const COPY = { format: "parquet", isCopy: true };
const fileOf = (rows) => writeFormat({ format: "parquet" }, (writer) => rows.map((row) => writer.write(row)));

/** Each type with some of its values, as the reader gives them. */
const LEAVES = [
  ["int8", -128, 127],
  ["uint16", 0, 65_535],
  ["uint32", 2 ** 32 - 1],
  ["uint64", 1, 2n ** 64n - 1n],
  ["float", Math.fround(0.1), -0, 0],
  ["float16", 0.5, -2],
  ["string", "", "é"],
  ["json", new JsonLiteral("1.10"), new JsonLiteral("null"), [1]],
  ["uuid", "00112233-4455-6677-8899-aabbccddeeff"],
  ["date", "-000001-01-01", "+010000-12-31", "infinity"],
  ["int96", "0001-01-01T00:00:00.000000001", "9999-12-31T23:59:59.999999999"],
  ["interval", { months: 1, days: 2, milliseconds: 3 }],
  [{ kind: "decimal", precision: 4, scale: 2 }, "-99.99", "0.00"],
  [{ kind: "decimal", precision: 76, scale: 0 }, `-${"9".repeat(76)}`],
  [{ kind: "timestamp", unit: "NANOS", isUtc: true }, "1969-12-31T23:59:59.999999999Z"],
  [{ kind: "timestamp", unit: "MILLIS", isUtc: false }, "2026-03-02T10:00:00.001", "-infinity"],
  [{ kind: "time", unit: "MILLIS", isUtc: true }, "00:00:00.000Z", "24:00:00.000Z"],
  [{ kind: "fixed", length: 2 }, Buffer.of(0, 255)],
  [{ kind: "marked", mark: { type: "BSON" } }, Buffer.of(5, 0, 0, 0, 0)],
];

const named = (name, { column }) => ({ name, ...column });
const few = (values) => fc.array(values, { maxLength: 3 });
const { field } = fc.letrec((tie) => ({
  field: fc
    .tuple(tie("typed"), fc.boolean())
    .map(([{ type, values }, isRequired]) =>
      isRequired
        ? { column: { type, isRequired }, values }
        : { column: { type }, values: fc.option(values, { freq: 3 }) },
    ),
  typed: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...LEAVES).map(([type, ...values]) => ({ type, values: fc.constantFrom(...values) })),
    tie("field").map((inner) => ({
      type: { kind: "list", element: named("element", inner) },
      values: few(inner.values),
    })),
    tie("field").map((inner) => ({
      type: {
        kind: "map",
        key: { name: "key", type: "int32", isRequired: true },
        value: named("value", inner),
      },
      values: few(fc.record({ key: fc.nat(), value: inner.values })),
    })),
    fc.tuple(tie("field"), tie("field")).map(([first, second]) => ({
      type: { kind: "struct", fields: [named("__proto__", first), named("b", second)] },
      values: fc.tuple(first.values, second.values).map(([a, b]) => ({ ["__proto__"]: a, b })),
    })),
  ),
}));

it("keeps every type at every depth, with its nulls", async () => {
  const table = field.chain((one) => fc.tuple(fc.constant(one), fc.array(one.values, { minLength: 1 })));
  const property = fc.asyncProperty(table, async ([one, cells]) => {
    const columns = [named("name", one), { name: "2021", type: "boolean" }];
    const rows = cells.map((name) => new ExactObject({ name, 2021: true }, columns));
    expect(await readFormat(await fileOf(rows), COPY)).toEqual(rows);
  });
  await fc.assert(property, { numRuns: 150 });
});

it("keeps the order of a map's keys and a struct's fields", async () => {
  const text = (name) => ({ name, type: "string" });
  const columns = [
    { name: "map", type: { kind: "map", key: text("key"), value: text("value") } },
    { name: "struct", type: { kind: "struct", fields: [text("b"), text("1")] } },
  ];
  const cell = new ExactObject({ b: "x", 1: "y" }, [{ name: "b" }, { name: "1" }]);
  const [row] = await readFormat(await fileOf([new ExactObject({ map: cell, struct: cell }, columns)]), COPY);
  expect(toJson(row)).toBe('{"map":{"b":"x","1":"y"},"struct":{"b":"x","1":"y"}}');
});

it("passes Arrow's schema on with all of a file's columns, and not with some", async () => {
  const kvMetadata = [{ key: "ARROW:schema", value: "AAAA" }];
  const content = Buffer.from(parquetWriteBuffer({ columnData: [{ name: "a", data: [1] }], kvMetadata }));
  const noteAfter = async (parquet) =>
    parquetMetadata(await fileOf(await readFormat(content, { ...COPY, parquet }))).key_value_metadata;
  expect(await noteAfter(undefined)).toEqual(kvMetadata);
  expect(await noteAfter({ columns: ["a"] })).toBeUndefined();
});

it("joins files that differ only in their nulls, and refuses those whose types differ", async () => {
  const row = (a, column) => new ExactObject({ a }, [{ name: "a", ...column }]);
  const joined = await fileOf([row(1, { type: "int32", isRequired: true }), row(null, { type: "int32" })]);
  expect(await readFormat(joined, { format: "parquet" })).toEqual([{ a: 1 }, { a: null }]);
  await expect(
    fileOf([row("2026-03-02", { type: "date" }), row("2026-03-02", { type: "string" })]),
  ).rejects.toThrow('"a" is string here, and date in an earlier file');
});

it("takes a number of JSON for a double only if no digit is lost", async () => {
  const rowsOf = (...texts) => texts.map((text) => ({ a: new JsonLiteral(text) }));
  const read = await readFormat(await fileOf(rowsOf("1.50", "1E3", "0.10000000000000001")), {
    format: "parquet",
  });
  expect(read).toEqual([{ a: 1.5 }, { a: 1000 }, { a: 0.1 }]);
  for (const text of ["12345678901234567.89", "1e400", "1e-400"])
    await expect(fileOf(rowsOf(text))).rejects.toThrow(`${text} does not fit the column "a"`);
});
