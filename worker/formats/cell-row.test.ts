import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { visitFormat, writeFormat } from "../../test/harness/read-format.ts";
import { parseExactJson } from "./parse-json.ts";

const text = fc.string({
  unit: fc.constantFrom(
    "a",
    "b",
    "7",
    "é",
    "😀",
    "\u00a0",
    " ",
    '"',
    "\\",
    ",",
    ";",
    "|",
    "\t",
    "\n",
    "=",
    "\x01",
  ),
  maxLength: 3,
});
const numeral = fc.constantFrom("1", "-0", "1.0", "1.50", "0.25", "0.0000001", "1e3", "12345678901234567890");
const someRows = (row) => fc.array(row, { minLength: 1, maxLength: 12 });

const csvCell = fc.oneof(
  text.map((cell) => `"${cell.replaceAll('"', '""')}"`),
  text.map((cell) => cell.replace(/[",\n]/g, "")),
);
const jsonText = text.map((cell) => JSON.stringify(cell));
const jsonRow = fc.oneof(
  {
    arbitrary: fc
      .tuple(jsonText, fc.constantFrom("1", "1.0", "0.25", "null"), numeral, jsonText)
      .map(([a, b, c, d]) => `{"a": ${a}, "2021":${b},"c":[${c},{"b":${d},"1":${c}}]}`),
    weight: 8,
  },
  {
    arbitrary: fc.constantFrom('{"c":[],"a":"x","2021":1}', '{"a":"x"}', '{"a":"x","a":"y","c":[]}', "{}"),
    weight: 1,
  },
);
const tableRow = fc.record(
  { a: fc.option(text), b: fc.option(fc.double()), c: fc.array(text, { maxLength: 2 }) },
  { noNullPrototype: true },
);

const FILES = {
  csv: someRows(fc.tuple(csvCell, csvCell, csvCell)).map((rows) => ["a,2021,c", ...rows].join("\n")),
  jsonl: someRows(jsonRow).map((rows) => rows.join("\n")),
  parquet: someRows(tableRow).map((rows) => {
    const columns = [
      { name: "a", type: "string" },
      { name: "b", type: "double" },
      { name: "c", type: "string", list: true },
    ];
    return writeFormat({ format: "parquet", parquet: { columns } }, (writer) =>
      rows.map((row) => writer.write(row)),
    );
  }),
};

const OUTPUTS = [
  { format: "csv" },
  { format: "csv", csv: { delimiter: "|7", escapeFormulas: true } },
  { format: "jsonl" },
  { format: "parquet" },
];

/** The bytes of the copy or else its error, and how many rows went as cells. */
async function copy(content, format, output, usesCells) {
  let asCells = 0;
  const pass = (reader, writer) => {
    const row = usesCells ? reader.cells() : undefined;
    if (row && writer.writeCells(row)) asCells++;
    else writer.write(reader.record());
  };
  const result = await writeFormat({ ...output, isCopy: true }, (writer) =>
    visitFormat(content, { format, isCopy: true }, (reader) => pass(reader, writer)),
  ).catch(({ message }) => message);
  return { result, asCells };
}

describe.each(Object.keys(FILES))("a copy of %s", (format) => {
  it.each(OUTPUTS)("into %j is the same by cells as by objects", async (output) => {
    let rowsAsCells = 0;
    const property = fc.asyncProperty(FILES[format], async (file) => {
      const content = await file;
      const { result, asCells } = await copy(content, format, output, true);
      expect(result).toEqual((await copy(content, format, output, false)).result);
      rowsAsCells += asCells;
    });
    await fc.assert(property, { numRuns: 40 });
    expect(rowsAsCells).toBeGreaterThan(20);
  });
});

it("reads JSON for a copy as the full parser does", async () => {
  const number = fc.oneof(numeral, fc.stringMatching(/^-?(0|[1-9]\d{0,8})(\.0{0,7}\d{1,7})?$/));
  const line = fc.oneof(
    jsonRow,
    number.map((each) => `[${each}]`),
  );
  const property = fc.asyncProperty(fc.array(line, { size: "medium" }), async (lines) => {
    const read = [];
    await visitFormat(lines.join("\n"), { format: "jsonl", isCopy: true }, (reader) =>
      read.push(reader.record()),
    );
    expect(read).toStrictEqual(lines.map(parseExactJson));
  });
  await fc.assert(property, { numRuns: 30 });
});
