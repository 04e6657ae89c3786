import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { GIB, MIB } from "../../../api/limits.ts";
import { withinMemory } from "./large-window.ts";
import { windowBytesIn } from "./zstd.ts";

const unpack = (mebibytes, windowBytes, limitBytes) => {
  const chunks = Readable.from(Array(mebibytes).fill(Buffer.alloc(MIB)));
  return Readable.from(withinMemory(chunks, "zstd", () => windowBytes, limitBytes)).toArray();
};

it("names the memory that a window needs, once a file fills more of it than there is room for", async () => {
  await expect(unpack(600, 2 * GIB, GIB)).rejects.toThrow("map.resources to 2560Mi");
  expect(await unpack(500, 2 * GIB, GIB)).toHaveLength(500);
  expect(await unpack(2100, 2 * GIB, 2560 * MIB)).toHaveLength(2100);
  expect(await unpack(600, 128 * MIB, 256 * MIB)).toHaveLength(600);
});

it.each([
  ["04a8", 2 * GIB],
  ["0458", 2 * MIB],
  ["a400000040", GIB],
])("finds the window in the zstd header %s", (header, windowBytes) => {
  expect(windowBytesIn(Buffer.from(`28b52ffd${header}`.padEnd(40, "0"), "hex"))).toBe(windowBytes);
});
