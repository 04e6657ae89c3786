import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  INVALID_UTF8,
  joinedFrom,
  place,
  placeEither,
  room,
  surroundings,
} from "../../test/harness/kernels.ts";
import { dialectOf } from "../formats/csv/dialect.ts";
import { RegularRow } from "../formats/csv/regular-row.ts";
import { kernels } from "./kernels.ts";

const around = surroundings(...Buffer.from(`",';a`));
const dialects = fc.constantFrom({}, { delimiter: ";", quote: "'" }).map(dialectOf);

/** What each state becomes on a delimiter, on a quote and on any other character. */
const NEXT_STATE = {
  start: { delimiter: "start", quote: "open", other: "bare" },
  bare: { delimiter: "start", quote: "bare", other: "bare" },
  open: { delimiter: "open", quote: "closed", other: "open" },
  closed: { delimiter: "start", quote: "open", other: "bare" },
};

/** Reads a line one character at a time. */
function parse(text, { delimiter, quote }, startsOpen = false) {
  const kinds = { [delimiter]: "delimiter", [quote]: "quote" };
  const cells = [{ text: "", isQuoted: false }];
  let state = startsOpen ? "open" : "start";
  let isMalformed = false;
  for (const character of text) {
    const next = NEXT_STATE[state][kinds[character] ?? "other"];
    if (next === "start") cells.push({ text: "", isQuoted: false });
    else if (state === "start" && next === "open") cells.at(-1).isQuoted = true;
    else if (next !== "closed") cells.at(-1).text += character;
    isMalformed ||= state === "closed" && next === "bare";
    state = next;
  }
  return { cells, isMalformed, isOpen: state === "open" };
}

function piecesOf({ delimiter, quote }) {
  const marks = [delimiter, quote, quote + quote, delimiter + quote, quote + delimiter];
  return [...marks, " ", "\\", "é", "😀"].filter((piece) => piece !== "");
}

/** A row as a writer would make it. */
function writtenRow(dialect) {
  const { delimiter, quote } = dialect;
  const cell = fc
    .tuple(joinedFrom(piecesOf(dialect), 4).map(String), fc.boolean())
    .map(([text, isQuoted]) => {
      const needsQuotes = isQuoted || text.includes(delimiter) || text.startsWith(quote);
      return needsQuotes ? quote + text.replaceAll(quote, quote + quote) + quote : text;
    });
  return fc.array(cell, { minLength: 1, maxLength: 5 }).map((cells) => Buffer.from(cells.join(delimiter)));
}

function linesIn(chosenDialects) {
  return chosenDialects.chain((dialect) => {
    const pieces = piecesOf(dialect);
    const line = fc.oneof(writtenRow(dialect), joinedFrom(pieces), joinedFrom([...pieces, INVALID_UTF8[2]]));
    return fc.record({ dialect: fc.constant(dialect), line: line.filter((bytes) => bytes.length > 0) });
  });
}

it("finds the cells of each whole row in UTF-8, and takes no other line", () => {
  const lines = linesIn(fc.oneof(dialects, fc.constant(dialectOf({ delimiter: "\t", quote: "" }))));
  const property = fc.property(lines, around, fc.boolean(), ({ dialect, line }, filling, isInside) => {
    const { cells, isMalformed, isOpen } = parse(String(line), dialect);
    const isRegular = isUtf8(line) && !isMalformed && !isOpen;
    const row = RegularRow.of(dialect);
    expect(row.split(placeEither(line, filling, isInside))).toBe(isRegular);
    if (!isRegular) return;
    expect(row.cells().map((text, number) => ({ text, isQuoted: row.isQuoted(number) }))).toEqual(cells);
  });
  fc.assert(property, { numRuns: 2000 });
});

it("tells whether a line ends inside quotes, from either start", () => {
  const property = fc.property(
    linesIn(dialects),
    around,
    fc.boolean(),
    ({ dialect, line }, filling, isInside) => {
      const placed = placeEither(line, filling, isInside);
      for (const startsOpen of [false, true]) {
        const { isOpen } = parse(String(line), dialect, startsOpen);
        expect(RegularRow.of(dialect).endsOpen(placed, startsOpen)).toBe(isOpen);
      }
    },
  );
  fc.assert(property, { numRuns: 1500 });
});

it("gives up on a row with more cells than its list holds, and writes nothing past the list", () => {
  const cellBytes = 12;
  const count = fc.integer({ min: 1, max: 6 });
  const property = fc.property(count, count, around, (width, most, filling) => {
    const { from, to } = place(Buffer.from(Array(width).fill("a").join()), filling);
    const cells = room(1, cellBytes * (most + 1));
    cells.bytes.fill(0xff);
    expect(kernels.splitCsv(from, to, 0x2c, 0x22, cells.address, most)).toBe(width <= most ? width : 0);
    expect(cells.bytes.subarray(cellBytes * most).every((byte) => byte === 0xff)).toBe(true);
  });
  fc.assert(property);
});
