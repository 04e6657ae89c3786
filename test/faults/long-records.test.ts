/** A reader that went over a record again for each read would need hours for these, and so meet the timeout. */
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { MIB } from "../../api/limits.ts";
import { zeroCounts } from "../../worker/engine/counts.ts";
import { Block } from "../../worker/engine/encoding/block.ts";
import { INPUT_FORMATS } from "../../worker/formats/formats.ts";
import { openPiece } from "../../worker/formats/open-piece.ts";

const READ_BYTES = 256;
const LONG = "x".repeat(12 * MIB);
const MANY_LINES = 'a ""b"" c\r\n'.repeat(MIB / 8);

async function readInTrickles(content, input) {
  const file = Buffer.from(content);
  const openAt = async (start) => {
    let position = start;
    const read = async (target) => {
      const count = file.subarray(position, position + READ_BYTES).copy(target);
      position += count;
      return count;
    };
    return { read, close: async () => {} };
  };
  const piece = { path: input.path ?? "data", start: 0, end: file.length, sizeBytes: file.length };
  const open = openPiece(openAt, { piece, input, block: Block.allocate(MIB / 2), counts: zeroCounts() });
  const reader = await INPUT_FORMATS[input.format ?? "text"](open);
  const records = [];
  while (await reader.fill()) while (reader.next()) records.push(reader.record());
  return records;
}

it.each([
  ["a line", () => `a\n${LONG}\r\nb`, {}, ["a", LONG, "b"]],
  ["a record with a delimiter", () => `a#;${LONG}#;b`, { recordDelimiter: "#;" }, ["a", LONG, "b"]],
  ["a line of gzip", () => gzipSync(`${LONG}\nb`, { level: 0 }), { path: "a.gz" }, [LONG, "b"]],
  ["a line of UTF-16", () => Buffer.from(`${LONG}\nb`, "utf16le"), { encoding: "utf-16" }, [LONG, "b"]],
  ["a line of JSON", () => `"${LONG}"\n1`, { format: "jsonl" }, [LONG, 1]],
  ["a whole file", () => LONG, { format: "file", encoding: "utf-8" }, [LONG]],
  [
    "a cell of many lines",
    () => `a\n"${MANY_LINES}${LONG}"\nb`,
    { format: "csv" },
    [{ a: MANY_LINES.replaceAll('""', '"') + LONG }, { a: "b" }],
  ],
])("reads %s of 12 MiB from a source that gives 256 bytes at a time", async (_, content, input, records) => {
  // Not `toEqual`, which would print both if they differed.
  expect(JSON.stringify(await readInTrickles(content(), input)) === JSON.stringify(records)).toBe(true);
});
