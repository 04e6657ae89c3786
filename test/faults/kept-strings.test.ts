/** V8 makes a part of a string a view of the whole. A reader that cut its strings from a chunk would let a module pin it. */
import { describe, expect, it } from "vitest";
import { KIB } from "../../api/limits.ts";
import { succeed } from "../harness/command.ts";
import { writeFormat } from "../harness/read-format.ts";

const RECORDS = 100_000;
const KEPT_EVERY = 100;
const KEPT = RECORDS / KEPT_EVERY;
/** A string may hold its own record, which has some 150 bytes. With their chunks, the strings would hold the whole input. */
const MOST_BYTES_EACH = KIB;

/** V8 copies a part of under 13 characters, and the readers have one way for short strings and another for longer ones. */
const rows = Array.from({ length: RECORDS }, (_, number) => {
  const fate = number % KEPT_EVERY === 0 ? "kept" : "dropped";
  const length = number % (2 * KEPT_EVERY) === 0 ? 20 : 40;
  return { name: `${fate} ${number}`.padEnd(length, "."), rest: `rest ${number}`.padEnd(100, ".") };
});

/** It counts the memory that is freed when it lets go of its strings, which leaves out all that the task holds anyway. */
function keeping(expression) {
  return `
    import { setFlagsFromString } from "node:v8";
    import { runInNewContext } from "node:vm";
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("gc");
    const kept = [];

    function usedBytes() {
      // Memory outside the heap is given back one collection later.
      collect();
      collect();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    export function map(record) {
      const text = ${expression};
      if (text.startsWith("kept")) kept.push(text);
    }
    export function cleanup(ctx) {
      ctx.count("kept strings", kept.length);
      usedBytes();
      const before = usedBytes();
      kept.length = 0;
      ctx.count("held bytes", Math.max(before - usedBytes(), 0));
    }`;
}

async function bytesHeldByEach(input, content, expression) {
  const spec = { input: [{ path: "in", ...input }], module: keeping(expression), reduce: { tasks: 0 } };
  const { counters } = await succeed(spec, { files: { in: content }, args: ["--workers", "1"] });
  expect(counters["kept strings"]).toBe(KEPT);
  return (counters["held bytes"] ?? 0) / KEPT;
}

function linesOf(toLine) {
  return rows.map(toLine).join("\n");
}

function parquetFile() {
  return writeFormat({ format: "parquet" }, (writer) => {
    for (const row of rows) writer.write(row);
  });
}

const csv = { format: "csv", csv: { columns: ["name", "rest"] } };
const escapedCsv = { format: "csv", csv: { ...csv.csv, escape: "\\" } };

describe.concurrent("a string that a module keeps holds no chunk of the input", () => {
  it.each([
    ["a line", {}, () => linesOf(({ name, rest }) => name + rest), "record"],
    ["a part of a line", {}, () => linesOf(({ name, rest }) => name + rest), "record.slice(0, 20)"],
    ["a cell of CSV", csv, () => linesOf(({ name, rest }) => `${name},${rest}`), "record.name"],
    [
      "a cell of CSV with escapes",
      escapedCsv,
      () => linesOf(({ name, rest }) => `${name},${rest}`),
      "record.name",
    ],
    [
      "a cell of CSV beside one of two lines",
      csv,
      () => linesOf(({ name, rest }) => `"${name}","\n${rest}"`),
      "record.name",
    ],
    [
      "a field of JSON Lines",
      { format: "jsonl" },
      () => linesOf((row) => JSON.stringify(row)),
      "record.name",
    ],
    ["a cell of Parquet", { format: "parquet" }, parquetFile, "record.name"],
  ])("if it is %s", async (_, input, content, expression) => {
    expect(await bytesHeldByEach(input, await content(), expression)).toBeLessThan(MOST_BYTES_EACH);
  });
});

it("that measure notices a string that is cut from a chunk", async () => {
  const cutFromChunk = `record.startsWith("kept") ? record.padEnd(${16 * KIB}).slice(0, 20) : ""`;
  const content = linesOf(({ name }) => name);
  expect(await bytesHeldByEach({}, content, cutFromChunk)).toBeGreaterThan(10 * MOST_BYTES_EACH);
});
