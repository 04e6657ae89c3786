import fc from "fast-check";
import { expect, it } from "vitest";
import { readFormat, sentBy, writeFormat } from "../../../test/harness/read-format.ts";
import { JsonLiteral } from "../../engine/encoding/exact.ts";
import { RecordsWriter } from "./writer.ts";

const RECORDS = { format: "records" };

/** Never edit these: files like them lie in users' storage. */
const VERSION_1 = {
  none: "4d5252454353000102006b020076020100000f0a070234320680000000000000000c02010100320b0a02030405ac0206bff8000000000000071431383434363734343037333730393535313631360802c3a90901ff0c01610c0000005100000051cb88a90b000000010000000010147c014d52524543530001",
  deflate:
    "4d52524543530001789c6362c866622863626460e0e762673231626b6080001e26464606236e2e266616d6354c6cfb7f4084d9450c2d4c4ccccc4d4c0ccc8dcd0d2c4d4d0dcd0ccd38980eafe464fccfc398c8030072690bf30000005100000051ab9c6f9600000001000000011f154c594d52524543530001",
  zstd: "4d5252454353000128b52ffd245189020002006b020076020100000f0a070234320680000000000000000c02010100320b0a02030405ac0206bff8000000000000071431383434363734343037333730393535313631360802c3a90901ff0c01610cf9bc23940000005e00000051181ee43a00000001000000027016aa724d52524543530001",
};
const GOLDEN_ROW = { a: [null, false, true, 300, -1.5, 2n ** 64n, "é", Buffer.of(255)] };
const GOLDEN_PAIRS = [
  { key: "k", value: "v" },
  { key: Buffer.of(0), value: undefined },
  { key: [42n, -0], value: Buffer.of(1) },
];

function writeGolden(writer) {
  for (const { key, value } of GOLDEN_PAIRS) writer.emit(key, value);
  writer.write(GOLDEN_ROW);
}

it("writes version 1 as it always has", async () => {
  expect((await writeFormat(RECORDS, writeGolden)).toString("hex")).toBe(VERSION_1.none);
});

it.each(Object.entries(VERSION_1))("reads version 1 with the codec %s", async (_, hex) => {
  expect(await readFormat(Buffer.from(hex, "hex"), RECORDS)).toEqual([...GOLDEN_PAIRS, GOLDEN_ROW]);
});

it("yields each record once, and unchanged, at any split size", async () => {
  // A whole file as a value must not pass for part of the file around it.
  const bytes = fc.oneof(fc.uint8Array(), fc.constant(Buffer.from(VERSION_1.none, "hex"))).map(Buffer.from);
  const scalar = fc.oneof(
    fc.constant(null),
    fc.boolean(),
    fc.double({ noNaN: true }),
    fc.bigInt(),
    fc.string(),
    bytes,
  );
  const key = fc.oneof(scalar, fc.array(scalar, { maxLength: 3 }));
  const value = fc.oneof(
    key,
    key.map((field) => ({ field })),
  );
  const record = fc.oneof(fc.tuple(key, fc.option(value, { nil: undefined })), fc.tuple(value));
  const property = fc.asyncProperty(
    fc.array(record, { maxLength: 12 }),
    fc.constantFrom("none", "gzip"),
    fc.integer({ min: 1, max: 120 }),
    fc.integer({ min: 1, max: 200 }),
    async (given, compression, blockBytes, split) => {
      const content = sentBy(
        (send) => new RecordsWriter(send, { compression, blockBytes }),
        (writer) =>
          given.map((parts) => (parts.length === 2 ? writer.emit(...parts) : writer.write(...parts))),
      );
      expect(await readFormat(content, { ...RECORDS, path: "part.gz" }, split)).toEqual(
        given.map((parts) => (parts.length === 2 ? { key: parts[0], value: parts[1] } : parts[0])),
      );
    },
  );
  await fc.assert(property, { numRuns: 60 });
});

it("notices any changed byte, any cut and joined files", async () => {
  const whole = Buffer.from(VERSION_1.none, "hex");
  const spoilt = [...whole.keys()].flatMap((at) => [
    whole.with(at, whole[at] ^ 4),
    whole.subarray(0, at || 1),
  ]);
  for (const content of [...spoilt, Buffer.concat([whole, whole])]) {
    await expect(readFormat(content, RECORDS)).rejects.toThrow(
      /is damaged|is not a records file|Use a newer one/,
    );
  }
});

it("leaves no trace of a refused record", async () => {
  const content = await writeFormat(RECORDS, (writer) => {
    expect(() => writer.emit("a", [1, new Map()])).toThrow("a Map cannot be a value");
    writer.emit("b", 2);
  });
  expect(await readFormat(content, RECORDS)).toEqual([{ key: "b", value: 2 }]);
});

it("has version 2 only from the block on that needs it", async () => {
  const versionsOf = async (rows, read) => {
    const open = (send) => new RecordsWriter(send, { isCopy: true, blockBytes: 1 });
    const content = sentBy(open, (writer) => rows.map((row) => writer.write(row)));
    expect(await readFormat(content, { format: "records" })).toEqual(read);
    return [content[7], content.at(-1)];
  };
  const exact = { a: [new JsonLiteral("1.0")] };
  expect(await versionsOf([], [])).toEqual([1, 1]);
  expect(await versionsOf([{ a: 1 }], [{ a: 1 }])).toEqual([1, 1]);
  expect(await versionsOf([exact], [{ a: [1] }])).toEqual([2, 2]);
  expect(await versionsOf([1, exact], [1, { a: [1] }])).toEqual([1, 2]);
});
