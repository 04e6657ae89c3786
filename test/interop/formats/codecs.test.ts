import { createCipheriv } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import zlib from "node:zlib";
import { beforeAll, expect, it } from "vitest";
import { codecOf, requireCodec } from "../../../platform/compression.ts";
import { decompress } from "../../../worker/formats/compression/decompress.ts";
import { Folder } from "../../harness/folder.ts";
import { prose } from "../../harness/words.ts";
import { runScript } from "./python.ts";

const NOISE = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(3e5));
/** Text, bytes that do not pack, a run that is longer than a chunk, and matches from far back. */
const PLAIN = Buffer.concat([
  Buffer.from(prose(1, 8000)),
  NOISE,
  Buffer.alloc(5e6),
  NOISE,
  Buffer.from(prose(2, 8000)),
]);
const XZ = ["default.xz", "small-dictionary.xz", "properties.xz", "joined.xz"];
const LZ4 = ["linked.lz4", "large-blocks.lz4", "joined.lz4"];
const folder = Folder.temporary({ plain: PLAIN });

const unpack = (name, codec = codecOf(name)) => decompress(codec, Readable.from([folder.bytes(name)]));

beforeAll(() => runScript("write_packed.py", folder));

it.each([...XZ, ...LZ4])("reads %s, while another such file is open", async (name) => {
  const other = unpack(name);
  const first = await other.next();
  expect((await buffer(unpack(name))).equals(PLAIN)).toBe(true);
  expect(Buffer.concat([first.value, await buffer(other)]).equals(PLAIN)).toBe(true);
});

it("reads zstd with a window of 2 GiB, or says that this Node has no zstd", async () => {
  if ("createZstdDecompress" in zlib) expect((await buffer(unpack("long.zst"))).equals(PLAIN)).toBe(true);
  else expect(() => requireCodec("zstd", "long.zst")).toThrow("needs Node 22.15");
});

it("refuses an xz filter by name", async () => {
  await expect(buffer(unpack("filter", "xz"))).rejects.toThrow("a filter, such as --x86");
});
