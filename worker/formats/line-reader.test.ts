import fc from "fast-check";
import { expect, it } from "vitest";
import { Block } from "../engine/encoding/block.ts";
import { firstByteFor, LineReader } from "./line-reader.ts";

async function readRange(file, start, end, readBytes, delimiter) {
  let position = firstByteFor(start, delimiter);
  const read = async (target) => {
    const count = file.copy(
      target,
      0,
      Math.min(position, file.length),
      Math.min(position + readBytes, file.length),
    );
    position += count;
    return count;
  };
  const reader = new LineReader({ read }, { start, end }, Block.allocate(4), { delimiter });
  const lines = [];
  while (await reader.fill()) {
    while (reader.next())
      lines.push([reader.offset, reader.block.bytes.toString("utf8", reader.start, reader.end)]);
  }
  return lines;
}

async function readAll(text, splitBytes, readBytes, delimiter) {
  const file = Buffer.from(text);
  const lines = [];
  for (let start = 0; start < file.length; start += splitBytes) {
    lines.push(
      ...(await readRange(file, start, Math.min(start + splitBytes, file.length), readBytes, delimiter)),
    );
  }
  return lines;
}

it("reads each line once, with its offset, wherever splits and reads fall", async () => {
  const body = fc.string({
    unit: fc.constantFrom("a", "é", "\n", "\r", "\r\n", "long line "),
    maxLength: 30,
  });
  const size = fc.integer({ min: 1, max: 40 });
  const property = fc.asyncProperty(
    fc.constantFrom("", "\ufeff"),
    body,
    size,
    size,
    async (mark, text, split, read) => {
      const expected = [...text.matchAll(/(?!$)([^\r\n]*)(?:\r\n|\r|\n|$)/g)].map((match) => [
        match.index === 0 ? 0 : Buffer.byteLength(mark + text.slice(0, match.index)),
        match[1],
      ]);
      expect(await readAll(mark + text, split, read)).toEqual(expected);
    },
  );
  await fc.assert(property, { numRuns: 3000 });
});

it("reads each record once when a delimiter of several bytes ends them", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "#", ";", "##;", "\n"), maxLength: 30 });
  const size = fc.integer({ min: 1, max: 20 });
  const property = fc.asyncProperty(text, size, size, async (content, split, read) => {
    const records = content.split("##;");
    const found = await readAll(content, split, read, Buffer.from("##;"));
    expect(found.map(([, record]) => record)).toEqual(records.at(-1) === "" ? records.slice(0, -1) : records);
  });
  await fc.assert(property, { numRuns: 2000 });
});

it("keeps a byte order mark that is not at the start", async () => {
  expect(await readAll("a\n\ufeffb", 2, 9)).toEqual([
    [0, "a"],
    [2, "\ufeffb"],
  ]);
});
