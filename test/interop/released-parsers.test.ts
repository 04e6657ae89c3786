/**
 * The released readers of lines, CSV and JSON Lines against these, on random files that are whole or damaged. The readers get
 * the bytes directly. So the refusal of known binary files, which came after the release and precedes them, plays no part.
 */
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Block } from "../../worker/engine/encoding/block.ts";
import { room } from "../harness/kernels.ts";
import { Random } from "../harness/random.ts";
import { csvFile, damage, jsonLinesFile, textFile, usedFields } from "../harness/random-files.ts";
import { builtRelease } from "../release/release.ts";

const FILES = 2000;
const FIRST_SEED = fc.readConfigureGlobal().seed * 2 * FILES;

async function readersIn(folder) {
  const paths = [
    "formats/formats.ts",
    "formats/csv/reader.ts",
    "engine/counts.ts",
    "engine/encoding/block.ts",
  ];
  const modules = await Promise.all(paths.map((path) => import(resolve(folder, "worker", path))));
  return Object.assign({}, ...modules);
}

const released = await readersIn(builtRelease());
const current = await readersIn(".");

/** A message's first sentence says what is wrong. The advice after it names options that the release lacked. */
function problemOf(error) {
  if (error instanceof TypeError || error instanceof RangeError) throw error;
  const problem = error.message.split(/\. (?=[A-Z])/)[0];
  return { problem, isSkippable: error.constructor.name === "BadRecordError" };
}

function entryOf(reader) {
  const where = { offset: reader.offset, lineNumber: reader.lineNumber };
  try {
    // The record comes first, since asking for the text makes the reader of CSV leave its kernel's cells.
    return { ...where, record: reader.record(), text: reader.verbatim() };
  } catch (error) {
    return { ...where, ...problemOf(error), text: reader.verbatim() };
  }
}

function sourceOf(bytes, start, readBytes) {
  let position = start;
  const read = async (target) => {
    const count = bytes.subarray(position, position + readBytes).copy(target);
    position += count;
    return count;
  };
  return { read };
}

/** All that the map tasks of a job would see of a file, one split after another. */
async function readAll(readers, { bytes, input, splitBytes, readBytes }, block, used) {
  const counts = readers.zeroCounts();
  const open = async (position) => sourceOf(bytes, position, readBytes);
  const entries = [];
  let inQuotes = false;
  let failure: object | undefined;
  try {
    for (let start = 0; start < bytes.length; start += splitBytes) {
      const end = Math.min(start + splitBytes, bytes.length);
      const piece = { path: "data", sizeBytes: bytes.length, start, end, inQuotes };
      const stored = { piece, input, block, counts, open, usedFields: used };
      const reader = await readers.INPUT_FORMATS[input.format](stored);
      while (await reader.fill()) while (reader.next()) entries.push(entryOf(reader));
      if (input.format === "csv") inQuotes = (await readers.followQuotes(stored, () => {}))[Number(inQuotes)];
    }
  } catch (error) {
    failure = problemOf(error);
  }
  return { entries, failure, blankRows: counts.BLANK_ROWS, alteredLines: counts.NON_UTF8_LINES };
}

/** A reader may leave out the fields that are not used, and need not. So both sides are cut down to the used ones. */
function project(value, used) {
  if (!used || typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const kept = Object.entries(value).filter(([name]) => used.has(name));
  return Object.fromEntries(kept.map(([name, member]) => [name, project(member, used.get(name))]));
}

/** Equality does not see the order of fields, which code does. */
function namesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, member]) => [name, ...namesIn(member)]);
}

function comparable(reading, used) {
  const entries = reading.entries.map((entry) => {
    const record = project(entry.record, used);
    return { ...entry, record, names: namesIn(record) };
  });
  return { ...reading, entries };
}

/** Mostly small blocks, reads and splits, so that their ends fall everywhere in a record. */
function planFor(random, { bytes, input }) {
  const smallest = Math.ceil(bytes.length / 12) || 1;
  const size = () => (random.chance(0.5) ? random.between(smallest, 6 * smallest) : 256 * 1024);
  return { bytes, input, splitBytes: size(), readBytes: size(), blockBytes: size() };
}

/** Returns the entries that both agree on. */
async function compare(seed, makeFile, isDamaged) {
  const random = new Random(seed);
  const { bytes, input } = makeFile(random);
  const plan = planFor(random, { bytes: isDamaged ? damage(random, bytes) : bytes, input });
  const before = await readAll(released, plan, released.Block.allocate(plan.blockBytes));
  for (const used of [undefined, usedFields(random)]) {
    const block = random.chance(0.8) ? room(0, plan.blockBytes) : Block.allocate(plan.blockBytes);
    // What an earlier file left behind the data must not count.
    block.bytes.fill(random.pick(["\n", "\r", '"', ",", "1", "}", Buffer.of(0x80)]));
    const now = comparable(await readAll(current, plan, block, used), used);
    const expected = comparable(before, used);
    if (isDeepStrictEqual(now, expected)) continue;
    const file = JSON.stringify({ seed, ...plan, bytes: plan.bytes.toString("latin1", 0, 2000) });
    expect(now, file).toEqual(expected);
    expect.unreachable(`the types of the records differ in ${file}`);
  }
  return before.entries;
}

describe.each([
  ["lines", textFile],
  ["CSV", csvFile],
  ["JSON Lines", jsonLinesFile],
])("the reader of %s gives what the released one does", (_, makeFile) => {
  async function compareMany(firstSeed, isDamaged) {
    const seen = { records: 0, badRecords: 0 };
    for (let seed = firstSeed; seed < firstSeed + FILES; seed++) {
      for (const entry of await compare(seed, makeFile, isDamaged))
        seen[entry.problem ? "badRecords" : "records"]++;
    }
    return seen;
  }

  it("for whole files", async () => {
    const { records, badRecords } = await compareMany(FIRST_SEED, false);
    expect(records).toBeGreaterThan(2 * FILES);
    expect(badRecords).toBe(0);
  });

  it("for damaged files", async () => {
    const { records, badRecords } = await compareMany(FIRST_SEED + FILES, true);
    expect(records).toBeGreaterThan(FILES);
    expect(badRecords).toBeGreaterThan(FILES / 20);
  });
});

describe("on purpose, this reader of JSON Lines differs from the released one", () => {
  it.each([
    ["NaN", Number.NaN],
    ["Infinity", Number.POSITIVE_INFINITY],
    ["-Infinity", Number.NEGATIVE_INFINITY],
  ])("in taking %s for a number, since Python writes it so", async (word, number) => {
    const bytes = Buffer.from(`{"a":${word}}`);
    const plan = { bytes, input: { format: "jsonl" }, splitBytes: bytes.length, readBytes: bytes.length };
    const before = await readAll(released, plan, released.Block.allocate(64));
    const now = await readAll(current, plan, room());
    expect(before.entries).toMatchObject([{ problem: expect.stringContaining("the line is not JSON") }]);
    expect(now.entries).toMatchObject([{ record: { a: number } }]);
  });
});
