import { Readable } from "node:stream";
import zlib from "node:zlib";
import fc from "fast-check";
import { compress as snappy } from "snappyjs";
import { describe, expect, it } from "vitest";
import { prose } from "../../../test/harness/words.ts";
import { compressorFor } from "./compress.ts";
import { decompress } from "./decompress.ts";

const TEXT = Buffer.from("one\ntwo\n".repeat(20));
/** TEXT, as the bzip2 program packs it. */
const BZIP2 = Buffer.from(
  "QlpoOTFBWSZTWYSBs1UAADvBgAAQAgGEgCAAMMAClRpphOkwnSaTwmk+LuSKcKEhCQNmqg==",
  "base64",
);

/** The same, from `xz -0 -T2 --block-size=100` and from `lz4 -BX`. */
const XZ = Buffer.from(
  "/Td6WFoAAATm1rRGAsAXZCEBDABRSYIs4ABjAA9dADebiMz2xmAx2Y4zmnQAAAAA7ty0VFwEdbwCwBc8IQEMAFvN4STgADsAD10AOh3KG5wfr4i3YdzmjAAAAADjjVtOC8IOqgACK2QrPAAA894mqbHEZ/sCAAAAAARZWg==",
  "base64",
);
const LZ4 = Buffer.from("BCJNGHRAvRIAAACPb25lCnR3bwoIAIBQCnR3bwrZ/w7/AAAAAPxyzyA=", "base64");

function hadoopSnappy(bytes) {
  const size = ({ length }) => Buffer.from(length.toString(16).padStart(8, "0"), "hex");
  const pieces = [bytes.subarray(0, 50), bytes.subarray(50)].map(snappy);
  return Buffer.concat([size(bytes), ...pieces.flatMap((piece) => [size(piece), piece])]);
}

// Node 20 has no zstd, and a job that asks for it there is refused.
const HAS_ZSTD = "zstdCompressSync" in zlib;
const MEMBERS = {
  gzip: zlib.gzipSync(TEXT),
  deflate: zlib.deflateSync(TEXT),
  bzip2: BZIP2,
  xz: XZ,
  lz4: LZ4,
  snappy: hadoopSnappy(TEXT),
  ...(HAS_ZSTD && { zstd: zlib.zstdCompressSync(TEXT) }),
};

async function unpack(codec, packed, chunkBytes = 1 << 16) {
  async function* chunks() {
    for (let at = 0; at < packed.length; at += chunkBytes) yield packed.subarray(at, at + chunkBytes);
  }
  const pieces = [];
  for await (const piece of decompress(codec, chunks())) pieces.push(piece);
  return Buffer.concat(pieces);
}

describe.each(Object.entries(MEMBERS))("%s input", (codec, member) => {
  it("gives every member, wherever its chunks fall", async () => {
    const property = fc.asyncProperty(
      fc.nat(3),
      fc.integer({ min: 1, max: 2 * member.length }),
      async (count, size) => {
        const times = (bytes) => Buffer.concat(Array(count).fill(bytes));
        expect(await unpack(codec, times(member), size)).toEqual(times(TEXT));
      },
    );
    await fc.assert(property, { numRuns: 40, examples: [[3, member.length]] });
  });

  it("is called damaged wherever it is cut, and when it is plain text", async () => {
    const damaged = `the ${codec} data is damaged`;
    for (let end = 1; end < member.length; end++) {
      await expect(unpack(codec, Buffer.concat([member, member.subarray(0, end)]))).rejects.toThrow(damaged);
    }
    await expect(unpack(codec, TEXT)).rejects.toThrow(damaged);
  });
});

it.each(["gzip", "deflate", "bzip2", "xz"])("takes zeros after a member of %s for padding", async (codec) => {
  const padded = Buffer.concat([MEMBERS[codec], Buffer.alloc(100)]);
  expect(await unpack(codec, Buffer.concat([padded, padded]))).toEqual(Buffer.concat([TEXT, TEXT]));
});

it("calls bzip2 damaged, or reads it right, whichever bit is flipped", async () => {
  for (let bit = 0; bit < 8 * BZIP2.length; bit++) {
    const flipped = BZIP2.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    const result = await unpack("bzip2", flipped).catch((error) => error.message);
    expect(result).toEqual(Buffer.isBuffer(result) ? TEXT : expect.stringContaining("bzip2 data is damaged"));
  }
});

it.each(["xz", "lz4"])("calls %s damaged, whichever byte is changed", async (codec) => {
  const member = MEMBERS[codec];
  for (const [at, byte] of member.entries()) {
    const changed = member.with(at, byte ^ (1 << (at % 8)));
    await expect(unpack(codec, changed)).rejects.toThrow(`the ${codec} data is damaged`);
  }
});

it.each([
  ["\x02!L\x18", "legacy layout"],
  ["LZ4Block", "LZ4BlockOutputStream"],
])("names the layout of lz4 that starts with %j", async (start, name) => {
  await expect(unpack("lz4", Buffer.from(start))).rejects.toThrow(name);
});

it("gives a block of bzip2 that is mostly runs in small pieces", async () => {
  const packed = Buffer.from(
    "QlpoOTFBWSZTWaT0YlcAMAxBAcAQOAAAgAAIIACSBSoNAUqGhgJVYCVWwSq8CpUwEqugKlTAVKngSq8CpUwEqvAlVsFSpgCVWgSq+LuSKcKEhSejErg=",
    "base64",
  );
  const pieces = await Readable.from(decompress("bzip2", Readable.from([packed]))).toArray();
  const text = Buffer.from(`${"a".repeat(1000)}bbbb${"c".repeat(259)}\n`.repeat(4000));
  expect(Buffer.concat(pieces).equals(text)).toBe(true);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(1.1e6);
});

it("reads members that are far larger than its buffers", async () => {
  const text = Buffer.from(prose(1, 30_000).repeat(3));
  const packed = Buffer.concat([zlib.deflateSync(text), zlib.deflateSync(text)]);
  expect((await unpack("deflate", packed)).equals(Buffer.concat([text, text]))).toBe(true);
});

it.each([
  ["gzip", zlib.gunzipSync],
  ["deflate", zlib.inflateSync],
  ...(HAS_ZSTD ? [["zstd", (packed) => unpack("zstd", packed)]] : []),
])("writes %s in blocks that unpack as one", async (compression, unpackAll) => {
  const block = fc.oneof(fc.uint8Array(), fc.constant(Buffer.alloc(20_000, 0xff)));
  const property = fc.asyncProperty(fc.array(block), async (blocks) => {
    const compressor = compressorFor(compression);
    const packed = Buffer.concat([...blocks.map(compressor.pack), compressor.end()]);
    expect((await unpackAll(packed)).equals(Buffer.concat(blocks))).toBe(true);
  });
  await fc.assert(property, { numRuns: 30 });
});
