import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readFormat, writeFormat } from "../../../test/harness/read-format.ts";
import { swallowsRows } from "./swallowed-rows.ts";

const read = (content, csv = {}, more = {}) => readFormat(content, { format: "csv", csv, ...more });
const write = async (rows, csv = {}) =>
  String(await writeFormat({ format: "csv", csv }, (writer) => rows.map((row) => writer.write(row))));

const cell = fc.string({
  unit: fc.constantFrom("a", "é", '"', ",", ";", "|", " ", "\n", "\r\n", "\r"),
  maxLength: 5,
});
const rows = fc.array(fc.record({ x: cell, y: cell }, { noNullPrototype: true }), { maxLength: 6 });

it("yields each row once at any split size, with line ends and quotes in its cells", async () => {
  const delimiters = fc.constantFrom(",", "\t", "||");
  const property = fc.asyncProperty(
    rows,
    delimiters,
    fc.integer({ min: 1, max: 40 }),
    async (given, delimiter, split) => {
      const text = await write(given, { delimiter });
      expect(await readFormat(text, { format: "csv", csv: { delimiter } }, split)).toEqual(given);
    },
  );
  await fc.assert(property, { numRuns: 300 });
});

it("splits a file whose quotes stand in the middle of cells", async () => {
  const text = 'size,note\n5" disk,"two\nlines"\n3" nail,x\n"a ""b""",7"\n';
  const whole = await read(text);
  expect(whole.map(({ size }) => size)).toEqual(['5" disk', '3" nail', 'a "b"']);
  for (let split = 1; split < text.length; split++)
    expect(await readFormat(text, { format: "csv" }, split)).toEqual(whole);
});

const hard = fc.string({ unit: fc.constantFrom("a", "n", '"', "'", "\\", ",", "#", "\n"), maxLength: 5 });

it.each([
  [
    "backslashes, as Spark's",
    { escape: "\\" },
    (text) => (/^[an\\]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`),
  ],
  ["single quotes", { quote: "'" }, (text) => `'${text.replaceAll("'", "''")}'`],
  ["escapes in place of quotes", { quote: "", escape: "\\" }, (text) => text.replace(/[\\,#\n]/g, "\\$&")],
])("reads %s among comments, at any split size", async (_, dialect, written) => {
  const row = fc.record({ x: hard.map((text) => `${text}a`), y: hard }, { noNullPrototype: true });
  const comment = hard.map((text) => `#${text.replaceAll("\n", "")}\n`);
  const lines = fc.array(fc.tuple(row, fc.option(comment, { nil: "", freq: 2 })), { maxLength: 6 });
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 30 }), async (given, split) => {
    const body = given.map(([{ x, y }, note]) => `${written(x)},${written(y)}\n${note}`).join("");
    const input = { format: "csv", csv: { ...dialect, comment: "#" } };
    expect(await readFormat(`# it's "open\nx,y\n${body}`, input, split)).toEqual(
      given.map(([cells]) => cells),
    );
  });
  await fc.assert(property, { numRuns: 100 });
});

it.each([
  [{ quote: "" }, '"a,b"', ['"a', 'b"']],
  [{ escape: "\\" }, 'C:\\dir\\,say \\"hi\\","a\\b""c"', ["C:\\dir\\", 'say "hi"', 'a\\b"c']],
  [{ escape: '"' }, '"a""b"', ['a"b']],
  [{ quote: "$", escape: "^" }, "$a^$,$$^^$,^$", ["a$,$^", "$"]],
  [{ quote: "", escape: "\\" }, "a\\tb\\\\n,\\N", ["a\tb\\n", "\\N"]],
  [{ quote: "", escape: "\\" }, "a\\bb\\fc\\vd", ["a\bb\fc\vd"]],
])("with %j reads %s", async (dialect, line, cells) => {
  expect(await read(line, { ...dialect, header: false })).toEqual([cells]);
});

it.each([
  ['1\t"Open\n2\tPlain\n3\t12"', "\t", true],
  ['1\t"Open\r\n\r\n3\t12"', "\t", true],
  ['1\t"two\nlines"', "\t", false],
  ['1,"Open\n2,Plain\n3,12"', ",", true],
  ['1,"Dear all\nhello, again"', ",", false],
])("knows whether %j swallows rows", (text, delimiter, expected) => {
  expect(swallowsRows(text, 2, delimiter)).toBe(expected);
});

it("copies an empty cell with its quotes or without, and gives other formats an empty string", async () => {
  const text = 'a,2021,c\n,"",x\n';
  const copied = await read(text, {}, { isCopy: true });
  const fileOf = (format) => writeFormat({ format }, (writer) => writer.write(copied[0]));
  expect(await write(copied)).toBe(text);
  for (const format of ["jsonl", "parquet", "records"])
    expect(await readFormat(await fileOf(format), { format })).toEqual([{ a: "", 2021: "", c: "x" }]);
});

describe("a file as people save it", () => {
  const clean = [
    { id: "007", name: "Zoë €" },
    { id: "1e3", name: "" },
  ];
  const text = "id,name\n007,Zoë €\n1e3,\n";
  it.each([
    ["a byte order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["blank rows and no last line end", "\nid,name\n\n007,Zoë €\n,\n  \n1e3,"],
    ["empty columns at the end", "id, name,,\n007,Zoë €,,\n1e3,,,\n"],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "utf-16"],
    ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16(), "utf-16"],
    ["Windows-1252", Buffer.from(text.replace("€", "\x80"), "latin1"), "windows-1252"],
  ])("with %s reads as a clean one", async (_, content, encoding) => {
    expect(await read(content, {}, { encoding })).toEqual(clean);
  });

  it.each([
    ["semicolons", "id;name\n1;a\n", 'Set csv.delimiter to ";"'],
    ["tabs", "id\tname\n1\ta\n", 'Set csv.delimiter to "\\t"'],
    ["a title", "Sales of 2024\nid,name\n1,a\n", "set csv.skipRows"],
    ["a title from a spreadsheet", "Sales,,\nid,name,sum\n1,a,2\n", "set csv.skipRows"],
    ["lines of notes", "# Exported\n# By us\nid,name\n1,a\n", "rows above the header, such as 2"],
    ["a stray comma in its one column", "name\na\nb, c\nd\n", "Quote a cell that holds the delimiter"],
    ["Excel's sep line", "sep=;\nid;name\n", "csv.skipRows to 1"],
    ["a column named twice", "id,id\n1,2\n", 'two columns named "id"'],
    ["a short row", "id,name\n1\n", "the row has 1 cells, and there are 2 columns"],
    ["backslashes before quotes", 'id\n"a \\"b\\""\n', "set csv.escape"],
    ["a comment", "# Exported\nid,name\n1,a\n", 'set csv.comment to "#"'],
    ["an open quote", 'id,name\n1,"a\n2,b\n', "never closed"],
    ["Windows-1252", Buffer.from("id\ncaf\xe9\n", "latin1"), "Set the input's encoding"],
    ["UTF-16", Buffer.from("\ufeffid\n1\n", "utf16le"), "encoding to utf-16"],
    ["UTF-16 without a mark", Buffer.from("id\n1\n", "utf16le"), "encoding to utf-16"],
  ])("with %s is refused with the way out", async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

it("takes named columns, rows to skip, or neither names nor header", async () => {
  expect(await read("Title\n\n1,2\n", { columns: ["a", "b"], skipRows: 1 })).toEqual([{ a: "1", b: "2" }]);
  expect(await read("x,y\n1,2\n", { columns: ["a", "b"], header: true })).toEqual([{ a: "1", b: "2" }]);
  expect(await read("1,2\n3\n", { header: false })).toEqual([["1", "2"], ["3"]]);
  expect(Object.keys((await read("__proto__\n1\n"))[0])).toEqual(["__proto__"]);
});

it("writes a formula as text when asked to, and leaves numbers alone", async () => {
  const row = ["=1+1", "-5", -5, "@x", null, { a: 1 }];
  expect(await write([row])).toBe('=1+1,-5,-5,@x,,"{""a"":1}"\n');
  expect(await write([row], { escapeFormulas: true })).toBe(`'=1+1,'-5,-5,'@x,,"{""a"":1}"\n`);
});

it("quotes a tab, but in a copy only before a formula", async () => {
  const row = ["a\tb", "a\t=1"];
  expect(await write([row])).toBe('"a\tb","a\t=1"\n');
  expect(String(await writeFormat({ format: "csv", isCopy: true }, (writer) => writer.write(row)))).toBe(
    'a\tb,"a\t=1"\n',
  );
});

it("refuses a field that has no column, and does not drop it", async () => {
  await expect(write([{ a: 1 }, { a: 2, b: 3 }])).rejects.toThrow('the output has no column "b"');
  expect(await write([{ b: 3 }], { columns: ["a", "b"] })).toBe("a,b\n,3\n");
});
