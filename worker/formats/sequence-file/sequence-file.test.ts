/** These files are made by hand, to have markers anywhere. test/interop reads those that Hadoop writes. */
import { deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readFormat } from "../../../test/harness/read-format.ts";

const SEQUENCE = { format: "sequencefile" };
const MARKER = Buffer.from("ffffffff0123456789abcdef01234567", "hex");
const SYNC = Buffer.concat([Buffer.alloc(4, 0xff), MARKER]);
const NOTHING = Buffer.alloc(0);

const int = (n) => Buffer.from(n.toString(16).padStart(8, "0"), "hex");
const vint = (n) => (n < 128 ? Buffer.of(n) : Buffer.of(0x8e, n >> 8, n));
const sized = (bytes) => Buffer.concat([vint(Buffer.byteLength(bytes)), Buffer.from(bytes)]);
/** One zstd frame of one block that is stored as it is. */
const zstd = (bytes) =>
  Buffer.concat([
    Buffer.from("28b52ffd0000", "hex"),
    int(8 * bytes.length + 1)
      .reverse()
      .subarray(0, 3),
    bytes,
  ]);
const PACKERS = { DefaultCodec: deflateSync, GzipCodec: gzipSync, ZStandardCodec: zstd };

/** `groups` are the runs of records between markers. */
function fileOf(groups, { codec, hasBlocks = false, valueClass = "org.apache.hadoop.io.Text" } = {}) {
  const pack = PACKERS[codec] ?? ((bytes) => bytes);
  const record = ([key, value]) => [int(4 + pack(value).length), int(4), key, pack(value)];
  const items = (all) =>
    [all.map(({ length }) => vint(length)), all].map((part) => sized(pack(Buffer.concat(part))));
  const block = (pairs) => [
    vint(pairs.length),
    ...[0, 1].flatMap((side) => items(pairs.map((pair) => pair[side]))),
  ];
  const stored = groups.map((pairs) => pairs.map(([key, value]) => [int(key), sized(value)]));
  return Buffer.concat([
    ...[Buffer.from("SEQ\x06"), sized("org.apache.hadoop.io.IntWritable"), sized(valueClass)],
    ...[
      Buffer.of(codec ? 1 : 0, hasBlocks ? 1 : 0),
      codec ? sized(`org.apache.hadoop.io.compress.${codec}`) : NOTHING,
    ],
    ...[int(1), sized("by"), sized("hand"), MARKER],
    ...stored.flatMap((pairs, i) =>
      hasBlocks ? [SYNC, ...block(pairs)] : [i > 0 ? SYNC : NOTHING, ...pairs.flatMap(record)],
    ),
  ]);
}

it("yields each record once at any split size", async () => {
  const pair = fc.tuple(fc.nat(), fc.string({ unit: "grapheme" }));
  const layout = fc.oneof(
    fc.constant({}),
    fc.record({ codec: fc.constantFrom(...Object.keys(PACKERS)), hasBlocks: fc.boolean() }),
  );
  const groups = fc.array(fc.array(pair, { maxLength: 3 }), { maxLength: 5 });
  const property = fc.asyncProperty(
    groups,
    layout,
    fc.integer({ min: 1, max: 150 }),
    async (given, how, split) => {
      expect(await readFormat(fileOf(given, how), { ...SEQUENCE, path: "a.snappy" }, split)).toEqual(
        given.flat().map(([key, value]) => ({ key, value })),
      );
    },
  );
  await fc.assert(property, { numRuns: 80 });
});

it("gives a module the bytes of a class that it does not know", async () => {
  const content = fileOf([[[1, "a"]]], { valueClass: "com.example.Point" });
  expect(await readFormat(content, SEQUENCE)).toEqual([{ key: 1, value: Buffer.from("\x01a") }]);
});

const PLAIN = fileOf([[[1, "a"]], [[2, "b"]]]);
const BLOCKS = fileOf([[[1, "a"]]], { codec: "GzipCodec", hasBlocks: true });

it.each([
  ["SEQUENCE,NAME\n", "this is not a SequenceFile"],
  ["PAR1", "set the input's format to parquet"],
  ["SEQ\x04", "has version 4"],
  [fileOf([], { codec: "LzoCodec" }), "codec org.apache.hadoop.io.compress.LzoCodec is not supported"],
  [PLAIN.subarray(0, -1), "damaged (it ends early)"],
  [PLAIN.with(-15, 0), "damaged (a sync marker is wrong)"],
  [PLAIN.with(-2, 9), "wrong length for its class"],
  [BLOCKS.with(-6, 0), "the SequenceFile is damaged"],
])("names the fault in file %#", async (content, message) => {
  await expect(readFormat(content, SEQUENCE)).rejects.toThrow(message);
});
