import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { avroOf, long, sized } from "../../../test/harness/avro.ts";
import { readFormat } from "../../../test/harness/read-format.ts";
import { describeColumnType } from "../../engine/encoding/column.ts";
import { toJson } from "../../engine/encoding/json.ts";
import { wholeNumber } from "../whole-number.ts";

const AVRO = { format: "avro" };
const COPY = { ...AVRO, isCopy: true };
const recordOf = (name, fields) => ({
  type: "record",
  name,
  fields: fields.map(([name, type]) => ({ name, type })),
});
const oneRecord = (schema, ...parts) => avroOf(schema, [[Buffer.concat(parts)]]);

it("yields each record once at any split size, with all digits of a long", async () => {
  const number = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-(2n ** 50n), 2n ** 50n));
  const blocks = fc.array(fc.array(number, { maxLength: 3 }), { maxLength: 5 });
  const property = fc.asyncProperty(blocks, fc.integer({ min: 5, max: 90 }), async (given, splitBytes) => {
    const content = avroOf(
      "long",
      given.map((block) => block.map(long)),
    );
    expect(await readFormat(content, AVRO, splitBytes)).toEqual(given.flat().map(wholeNumber));
  });
  await fc.assert(property, { numRuns: 30 });
});

it("reads runs that state their size, and any name as a field's or a key's", async () => {
  const schema = recordOf("R", [
    ["__proto__", "int"],
    ["7", { type: "map", values: "null" }],
  ]);
  const map = [long(-1), long(2), sized("b"), long(2), sized("1"), sized("__proto__"), long(0)];
  const content = oneRecord(schema, long(5), ...map);
  expect(toJson(await readFormat(content, COPY))).toBe(
    '[{"__proto__":5,"7":{"b":null,"1":null,"__proto__":null}}]',
  );
});

it("gives a copy a column for every type", async () => {
  const schema = recordOf("a.R", [
    ["wide", ["null", "int", "long"]],
    ["mixed", ["null", "int", "string"]],
    ["next", ["null", "R"]],
    ["unknown", { type: "int", logicalType: "timestamp-millis" }],
  ]);
  const [{ columns }] = await readFormat(oneRecord(schema, Buffer.alloc(4)), COPY);
  expect(columns.map(({ type }) => describeColumnType(type))).toEqual(["int64", "json", "json", "int32"]);
});

it("reads a file that is packed as a whole only if the input says so", async () => {
  const content = oneRecord("int", long(1));
  expect(await readFormat(content, { ...AVRO, path: "a.avro.gz" })).toEqual([1]);
  expect(await readFormat(gzipSync(content), { ...AVRO, compression: "gzip" })).toEqual([1]);
  await expect(readFormat(gzipSync(content), AVRO)).rejects.toThrow("compression to gzip");
});

const TWO_BLOCKS = avroOf("string", [[sized("a")], [sized("b")]]);
const BLOCK_BYTES = 20;

it("fails wherever the header or a block is cut, whole or split", async () => {
  for (let end = 4; end < TWO_BLOCKS.length; end++) {
    const isBetweenBlocks = [BLOCK_BYTES, 2 * BLOCK_BYTES].includes(TWO_BLOCKS.length - end);
    if (isBetweenBlocks) continue;
    const reading = readFormat(TWO_BLOCKS.subarray(0, end), AVRO, end % 2 ? 25 : undefined);
    await expect(reading).rejects.toThrow("the Avro file is damaged (it ends early)");
  }
});

it.each([
  [TWO_BLOCKS.with(-BLOCK_BYTES - 1, 0), "a sync marker is wrong"],
  [TWO_BLOCKS.with(-BLOCK_BYTES, 0), "a block holds more than its records"],
  [TWO_BLOCKS.with(-BLOCK_BYTES, 4), "past the end of its block"],
  [Buffer.concat([TWO_BLOCKS, TWO_BLOCKS]), "the Avro file is damaged"],
  [Buffer.concat([TWO_BLOCKS, long(1), long(2 ** 28)]), "larger than 256 MiB"],
  [oneRecord(["null", "int"], long(2)), "not one that its type allows"],
  [oneRecord({ type: "array", items: "null" }, long(2 ** 40), long(0)), "longer than its block"],
  [oneRecord("long", Buffer.alloc(11, 0xff)), "more than 64 bits"],
  [oneRecord("string", sized(Buffer.of(0xff))), "a string is not UTF-8"],
  [avroOf("Missing", []), '"Missing" is not valid in a schema'],
  [avroOf("int", [], "lzo"), "codec lzo is not supported"],
  ["a,b\n", "this is not an Avro file"],
])("names the fault in file %#", async (content, message) => {
  await expect(readFormat(content, AVRO, 30)).rejects.toThrow(message);
});
