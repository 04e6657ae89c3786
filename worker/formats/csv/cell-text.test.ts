import { expect, it } from "vitest";
import { readFormat } from "../../../test/harness/read-format.ts";
import { cellText } from "./cell-text.ts";
import { dialectOf } from "./dialect.ts";

const CELLS = ["plain", "a,b;c", '"quoted"', "it's", "back\\slash\\", "two\nlines", "$&"];

it.each([{}, { delimiter: ";", quote: "'" }, { escape: "\\" }, { quote: "", escape: "\\" }])(
  "writes cells that are read back under %j",
  async (csv) => {
    const dialect = dialectOf(csv);
    const line = CELLS.map((cell) => cellText(cell, dialect)).join(dialect.delimiter);
    expect(await readFormat(Buffer.from(line), { format: "csv", csv: { ...csv, header: false } })).toEqual([
      CELLS,
    ]);
  },
);

it("refuses a cell that a file without quotes cannot hold", () => {
  expect(() => cellText("a,b", dialectOf({ quote: "" }))).toThrow("csv.quote or csv.escape");
});
